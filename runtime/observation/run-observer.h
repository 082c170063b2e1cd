/* The subscriber behind STARPU_GCC_REPORT, STARPU_GCC_TRACE and _GRAPH.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_RUN_OBSERVER_H
#define STARPU_GCC_RUNTIME_OBSERVATION_RUN_OBSERVER_H

#include "base/events.h"
#include "observation/recorder.h"
#include "ranks/network.h"

#include <deque>
#include <list>
#include <optional>
#include <unordered_map>

namespace starpu_gcc::observation
{

/* Whether any of those variables is set.  */
bool is_asked_for ();

/* A thread's latest call and its latest wait.  */
struct latest_steps
{
  step_pointer call;
  step_pointer pause;
};

class run_observer final : public observer
{
public:
  /* StarPU has started for WHERE, with workers for the targets AVAILABLE, of
     which one may be PREFERRED.  RANK is 0 unless it is known to be
     another.  */
  void activate (site where, int rank, uint32_t available, uint32_t preferred);

  /* All ranks call each of these with the same TAG, and use a few tags after it
     too.  Rank 0's environment decides whether all ranks observe.  Call
     collect_ranks only when nothing is pending.  */
  void join_ranks (network &means, const job_place &place, int64_t tag);
  void collect_ranks (network &means, int64_t tag);

  /* StarPU has been starting or stopping since START: for the line WHERE, or
     with none as the program ends.  */
  void note_overhead (moment start, std::optional<site> where);

  /* The process has forked, and this IS_CHILD or the parent.  */
  void note_fork (bool is_child);

  /* Write the outputs, as the program ends.  */
  void finish ();

  step *call_made (const footprint &call) override;
  step *unordered_call_made (const starpu_gcc_task &task, site where,
                             bool is_inner) override;
  step *nested_call_made (const starpu_gcc_task &task, site where,
                          bool is_idle) override;
  void sibling_made (const footprint &call, const starpu_gcc_task &earlier,
                     const access_list &uses) override;
  void task_idled (double nanoseconds) override;
  void fell_back (step &call, std::string_view reason) override;
  void used_on_device (step &call, const byte_access &used) override;
  void started (step &call, int target) override;
  void ended (step &call) override;
  void program_built () override;
  void still_waiting (site where, int seconds) override;
  void waited (byte_range range, awaited calls,
               const wait_reason &why) override;
  void guard_waited (const wait_reason &why, double nanoseconds) override;
  void result_deferred (byte_range place) override;
  void result_awaited (site where, double nanoseconds) override;
  void freed (byte_range block) override;
  void guards_lost (site where) override;
  void loop_ran (site where, double nanoseconds, bool in_task) override;
  void loop_helped (site where, double nanoseconds, bool in_task) override;
  void call_shared (const footprint &call, int runner) override;
  step *message_shared (const starpu_gcc_task *task, byte_range range, int from,
                        int to) override;

private:
  struct task_texts;
  class conversation;

  /* Some bytes that a task wrote on a device.  */
  struct device_result
  {
    byte_range range{};
    text_id task = 0;
    text_id definition = 0;
  };

  static int timed_copy (void *from, unsigned from_node, void *to,
                         unsigned to_node, void *channel);
  void send_log (conversation root);
  void receive_log (conversation peer, int rank);

  /* These need the recorder's mutex.  */
  void open_outputs (site where);
  void start_recording ();
  std::string standing_fallback (const linked_task &task) const;
  task_texts &texts_for (const starpu_gcc_task &definition);
  const step_pointer &begin_step (task_texts &texts, site where);
  const step_pointer &begin_ordered_call (const footprint &made);
  buffer_use describe_use (const starpu_gcc_task &task, const byte_access &use,
                           const footprint *made);
  void add_uses (const step_pointer &call, const footprint &made);
  const step_pointer &begin_instant ();
  const step_pointer &begin_pause ();
  latest_steps &own_steps ();
  event describe_task (const starpu_gcc_task &task);
  void number_step (const step_pointer &shared, int runner);
  text_id own_lane ();
  void add_loop (event_kind kind, site where, double nanoseconds, bool in_task);
  void watch_copies ();
  void flush_copies ();

  recorder m_records;
  std::list<output_file> m_files;
  bool m_has_read_variables = false;
  bool m_has_child = false;
  std::string m_machine_advice;
  uint32_t m_available = 0;
  uint32_t m_preferred = 0;

  std::vector<text_id> m_worker_lanes;
  unsigned m_caller_lanes = 0;
  /* One for each of the program's threads.  */
  std::deque<latest_steps> m_latest_steps;
  /* The sources of the uses of all tasks that have been called.  */
  std::deque<use_source> m_sources;
  /* What the call that is being made writes of each array, from the first byte
     to the last, by the array's name.  Reused, to avoid allocating.  */
  std::vector<std::pair<text_id, byte_range>> m_written;

  /* Copies to devices that no call has claimed yet, by host address.  StarPU
     may copy long before the call that needs the data starts.  */
  std::multimap<uintptr_t, event> m_unclaimed_copies;
  address_map<device_result> m_results;

  int m_rank = 0;
  int m_ranks = 1;
  uint64_t m_shared_steps = 0;
  /* The step of a call that all ranks have seen, and that this one is to
     run.  */
  step_pointer m_next_local_call;
  /* On rank 0, the steps that others carry out, by their shared number.  */
  std::unordered_map<uint64_t, step_pointer> m_remote_steps;
};

}

#endif
