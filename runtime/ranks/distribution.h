/* Running one program on several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each rank walks every call, and posts the transfers that it takes part in.
   The rank that runs a call then submits it as it would on one machine.  On one
   rank none of this does anything.  Everything here needs the runtime's lock,
   which may be released meanwhile.  */

#ifndef STARPU_GCC_RUNTIME_RANKS_DISTRIBUTION_H
#define STARPU_GCC_RUNTIME_RANKS_DISTRIBUTION_H

#include "base/events.h"
#include "cpu/starpu-hooks.h"
#include "memory/segments.h"
#include "ranks/agreement.h"
#include "ranks/directory.h"

#include <thread>

namespace starpu_gcc
{

/* What a collective point does about a range's value.  */
enum class gathering
{
  /* Bring the values of unregistered memory to all ranks.  */
  wait,
  /* These three bring all the range's values to all ranks.  */
  read,
  read_and_write,
  unregister,
  /* The value is no longer needed, so nothing is sent.  */
  discard
};

class distribution
{
public:
  distribution (task_graph &graph, starpu_hooks &hooks, starpu_bridge &bridge,
                segment_map &segments, const registration_map &registrations)
      : m_graph (graph), m_hooks (hooks), m_bridge (bridge),
        m_segments (segments), m_registrations (registrations)
  {
  }

  /* IS_ACTIVE is true while calls are shared among several ranks.  RANK and
     RANKS keep their values afterwards.  These need no lock.  */
  std::atomic<bool> is_active{ false };
  std::atomic<int> rank{ 0 };
  std::atomic<int> ranks{ 1 };

  /* Begin sharing calls, for the pragma at WHERE.  StarPU must be running, with
     nothing pending.  */
  void begin (network &means, const job_place &place, site where);

  /* Post the last transfers, as WHAT at WHERE asks, which bring all values to
     all ranks; or if not WITH_OWNED, all but those that have a named owner.
     Once those are done, `end' follows.  */
  void gather_all (runtime_lock &lock, bool with_owned, site where,
                   const char *what);
  void end ();

  /* A tag that all ranks agree on.  The few after it are free too.  */
  int64_t
  next_tag ()
  {
    return m_steps->next_tag ();
  }

  /* Bring the buffers of CALL to the rank that runs it, and return true if that
     is this rank.  */
  bool begin_call (runtime_lock &lock, footprint &call);
  /* Every rank calls this after begin_call.  The rank that runs the call
     submits it in between.  */
  void end_call (runtime_lock &lock);

  /* RANGE is being registered, for OWNER or with -1 for none.  */
  void add_registration (runtime_lock &lock, byte_range range, int owner,
                         site where);

  /* Check that all ranks have come to WHAT at WHERE, and post the transfers. */
  void gather (runtime_lock &lock, byte_range range, gathering kind, site where,
               const char *what);

  /* As `gather', for the end of a local's life.  This is collective only if
     tasks have written the local or it has an owner.  */
  void gather_local (runtime_lock &lock, byte_range range, gathering kind,
                     site where, const char *what);

  /* The remaining functions are for guards.  Each is collective only if it
     finds bytes that some rank lacks.  is_watching tells whether this thread's
     guards must call them.  */
  bool
  is_watching () const
  {
    return is_active && std::this_thread::get_id () == m_thread
           && (m_checksums.size () > 0
               || m_places->has_piece_in (all_addresses));
  }

  /* Whether `prepare' would have nothing to do.  */
  bool is_ready_for (const byte_access &use) const;

  /* Post the transfers that the host's USE at WHERE needs.  */
  void prepare (runtime_lock &lock, const byte_access &use, site where);

  /* Likewise for code that may use any memory, or any that is not registered
     unless WITH_REGISTERED.  */
  void prepare_all (runtime_lock &lock, bool with_registered, site where);

  /* The life of RANGE ends at WHERE.  */
  void discard (byte_range range, site where);

  /* This thread has waited for a long time.  Perhaps ranks have differed.  */
  void check_while_waiting ();

private:
  struct transfer final : node
  {
    observation::step *observed = nullptr;
  };

  void record (const program_step &step,
               const starpu_gcc_task *called = nullptr);
  uint64_t describe (byte_range range);
  completion post (bool is_send, byte_range range, int peer, int64_t tag,
                   observation::step *observed);
  void move (const directory::piece &moved, int from, int to);
  void agree_on_pieces (const std::vector<directory::piece *> &pieces,
                        site where);
  void bring_to_hosts (runtime_lock &lock,
                       const std::vector<directory::piece *> &pieces,
                       site where);

  void forget_released ();
  void note_if_held (const access_list &accesses);

  /* inputs.cc */
  struct checksum
  {
    byte_range range{};
    uint64_t value = 0;
    /* On rank 0, the ranks that are known to have the same bytes.  */
    std::vector<int> agreeing;
  };

  checksum &checksum_of (byte_range range);
  void forget_checksums (byte_range range);
  void overwrite (runtime_lock &lock, byte_range range,
                  const std::string &bytes);
  void offer_input (byte_range range, int64_t tag);
  void accept_input (runtime_lock &lock, const shared_buffer &input,
                     int64_t tag);
  void find_inputs ();
  void share_structures (footprint &call);
  void share_inputs (runtime_lock &lock, footprint &call);
  void release_copies (runtime_lock &lock, std::vector<byte_range> ranges);
  void keep_pace (runtime_lock &lock);
  void broadcast (runtime_lock &lock,
                  const std::vector<directory::piece *> &pieces);

  task_graph &m_graph;
  starpu_hooks &m_hooks;
  starpu_bridge &m_bridge;
  segment_map &m_segments;
  const registration_map &m_registrations;
  node_pool<transfer> m_transfers;

  /* These are valid only while is_active is set.  */
  network *m_means = nullptr;
  std::optional<agreement> m_steps;
  std::optional<directory> m_places;
  std::thread::id m_thread;
  byte_range m_executable{};
  /* The transfers to this rank since the last pause, and before it.  */
  completion_list m_receipts;
  completion_list m_older_receipts;

  /* The latest step, and if it is a call, its task, buffers and rank.  */
  site m_where{};
  const starpu_gcc_task *m_called = nullptr;
  std::vector<shared_buffer> m_buffers;
  int m_runner = 0;
  /* The uses that acquires and the calls behind them make, each with where the
     acquired registration starts.  Only the rank that runs a call has its node,
     yet all must know that it cannot be waited for.  */
  std::vector<std::pair<byte_access, uintptr_t>> m_held;
  /* The parts of m_buffers that no task has written, and copies of rank 0's
     constants for the current call.  */
  std::vector<shared_buffer> m_inputs;
  std::vector<aligned_memory> m_constants;
  /* This rank's checksums of large inputs, each kept until the host may have
     changed its bytes.  */
  address_map<checksum> m_checksums;
};

}

#endif
