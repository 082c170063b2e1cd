/* Checking that all ranks make the same calls.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each rank sends a record of its steps to the next, which compares it
   with its own.  That happens every so many steps, at collective points,
   and when a rank has long had nothing to run.  */

#ifndef STARPU_GCC_RUNTIME_AGREEMENT_H
#define STARPU_GCC_RUNTIME_AGREEMENT_H

#include "ranks/messages.h"

#include <deque>
#include <list>
#include <optional>
#include <vector>

namespace starpu_gcc
{

/* The name of the step that a guard makes.  */
constexpr const char *automatic_wait = "an automatic wait";

/* A task call, a pragma, or an automatic wait.  */
struct program_step
{
  /* The task's name, or the pragma's in quotes.  The string must outlive the
     step.  */
  const char *name;
  bool is_call;
  site where;
  /* Hashes of the memory that the step concerns, and of its numeric
     arguments.  */
  uint64_t memory;
  uint64_t values;
};

class agreement
{
public:
  agreement (network &means, int rank, int ranks);

  void record (const program_step &step);

  /* The tag of the next transfer.  Ranks that have differed get different
     tags, and so never take one message for another.  */
  int64_t next_tag ();

  /* Return once all ranks have come this far by the same steps.  */
  void confirm ();

  /* Compare what can be compared without waiting.  */
  void look_for_difference ();

  /* Send BYTES to PEER, and go on.  */
  void send (int peer, int64_t tag, std::string bytes);

  /* Wait for SIZE bytes from PEER, unless the ranks prove to differ.  */
  std::string receive_from (int peer, int64_t tag, size_t size);

private:
  struct entry
  {
    uint32_t place;
    uint32_t name;
    uint32_t memory;
    uint32_t values;
  };

  /* A step's name and site, as the other rank is told them once.  */
  struct place
  {
    std::string description;
    std::string file;
    int line;
    uint32_t name_hash;
  };

  uint32_t place_of (const program_step &step);
  void flush ();
  bool receive (bool may_wait);
  void compare ();
  void synchronize ();

  network &m_means;
  int m_rank;
  int m_ranks;
  uint64_t m_hash = 0;

  std::vector<place> m_places;
  std::map<std::tuple<const char *, const char *, int>, uint32_t> m_place_ids;
  std::vector<std::string> m_their_places;
  size_t m_places_sent = 0;

  /* The steps of this rank and of the previous one that have not been compared
     yet, and this rank's that have not been sent.  */
  std::deque<entry> m_ours;
  std::deque<entry> m_theirs;
  std::vector<entry> m_unsent;
  uint64_t m_steps_compared = 0;

  std::list<message> m_outgoing;
  std::optional<message> m_incoming;
  int64_t m_records_sent = 0;
  int64_t m_records_received = 0;
  int64_t m_barriers = 0;
};

}

#endif
