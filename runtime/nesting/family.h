/* A running task, and the calls that it has made.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Only the task's own thread adds a child, waits for one or retires one.  Any
   thread may run a child, once the earlier ones that it conflicts with have
   ended; the family's lock guards those edges.  A result stays with its child
   until the task's thread retires that, so results are delivered in call order
   and by one thread.  */

#ifndef STARPU_GCC_RUNTIME_NESTING_FAMILY_H
#define STARPU_GCC_RUNTIME_NESTING_FAMILY_H

#include "cpu/executor.h"
#include "cpu/guard-cache.h"
#include "nesting/policy.h"
#include "process/entry.h"
#include "process/surroundings.h"
#include "tasks/footprint.h"
#include "tasks/frames.h"
#include "tasks/results.h"
#include "nesting/range-summary.h"

#include <deque>

namespace starpu_gcc
{

class family;

/* A call that has been offered, or only a result that must wait its turn.  */
struct child final : nested_job
{
  void run_stolen () override;

  /* Run the call on this thread.  IS_IDLE says that the thread had nothing else
     to do.  */
  void run (bool is_idle);

  family &owner () const;

  const starpu_gcc_implementation *implementation = nullptr;
  site where{};
  starpu_gcc_relay *relay = nullptr;
  /* ORDER is the call's position among its siblings, from 1.  LAST_OUTSIDE is
     the position of the last sibling before the enclosing `try' block.  */
  uint64_t order = 0;
  uint64_t last_outside = 0;

  argument_copy arguments;
  std::unique_ptr<kept_objects> objects;
  access_list accesses;
  std::vector<int64_t> native_sizes;
  surroundings of_caller{};

  result_storage result;
  /* Where the result goes.  The range is empty if the result is not wanted.  */
  delivery destination;

  /* The number of unfinished siblings that this child waits for, and the
     siblings that wait for it.  The family's lock guards both.  */
  int unmet = 0;
  std::vector<child *> successors;

  /* True if the call returned normally.  Valid once IS_DONE is set.  */
  bool has_succeeded = false;
  std::atomic<bool> is_done{ false };
};

/* What a thread keeps while any of its tasks has a family.  */
struct nesting_thread
{
  nested_queue *queue = nullptr;
  /* How many families it has open.  */
  size_t depth = 0;
  /* How many children those have.  */
  size_t children = 0;
  spawn_policy policy;
  guard_cache guards;

  /* Reused, to avoid allocating.  */
  std::vector<std::unique_ptr<family>> spare_families;
  std::vector<std::unique_ptr<child>> spare_children;
};

class family final : public task_children, public lineage
{
public:
  explicit family (executor &cores) : m_cores (cores) {}

  /* The family of this thread's innermost task, or null.  */
  static family *
  own ()
  {
    frame *running = own_thread.innermost;
    return running ? static_cast<family *> (running->children) : nullptr;
  }

  /* The family of this thread's innermost task, created if it has none.  */
  static family &open (executor &cores);

  failure close () override;

  /* This thread's task exits, so the calls that follow it are not to start.  */
  static void drop_later_calls ();

  nesting_thread &
  thread () const
  {
    return *m_thread;
  }

  /* Let any observer compare the call `current' with the one before it.  */
  void observe_current () const;

  /* Defer the call `current', whose OBJECTS have been kept, to run with
     IMPLEMENTATION, and through RELAY unless that is null.  */
  void offer (const starpu_gcc_implementation &implementation,
              std::unique_ptr<kept_objects> objects, starpu_gcc_relay *relay);

  /* Run a call at once, with the arguments of run_implementation.  Its failure
     is kept as a child's is, and the result is then false.  */
  bool run_here (const starpu_gcc_implementation &implementation, void *packed,
                 const int64_t *sizes, site where, starpu_gcc_order order);

  /* Deliver the result of the latest call as TO describes.  VALUE holds the
     result if that call ran at once.  */
  void deliver (const void *value, const delivery &to);

  bool
  has_pending () const
  {
    return !m_children.empty ();
  }

  /* True if USE must wait for a child, or for the delivery of a result.  */
  bool conflicts_with (const byte_access &use) const;
  /* True if RANGE has bytes that a failed child would have written.  */
  bool is_unwritten (byte_range range) const;

  /* Wait for the children that a call with ACCESSES would have to follow.  */
  void settle_for_call (const access_list &accesses);

  /* Wait for the children that conflict with the task's own USE.  */
  void settle (const byte_access &use);
  /* Wait for the children after number FIRST that can throw, or if WRITERS is
     set only for those of them that write memory.  */
  void settle_throwers (uint64_t first, bool writers);
  void settle_all ();

  /* Retire the children that have finished.  Clear the guards' flag if no child
     is left and none has failed.  */
  void retire_finished ();

  /* Whether a child has failed since the innermost `try' block began.  */
  bool
  can_rethrow () const
  {
    return failed.order () != earliest_failure::none
           && failed.order () > last_outside;
  }

  /* Wait for all, and take the failure of the earliest.  */
  failure take_failure ();

  /* The call that is being made.  */
  footprint current;

  /* The order of the latest call, and of the latest before the innermost `try'
     block or `noexcept' function.  */
  uint64_t last_call = 0;
  uint64_t last_outside = 0;

  /* Whether its latest call was offered.  */
  bool is_offering = false;

  earliest_failure failed;
  side_effects effects;

private:
  friend struct child;

  child &add_child (site where);
  void arm_guards ();
  void note_destination (child &made, const delivery &to);
  bool may_conflict (const byte_access &use) const;
  void forget_retired ();
  void settle_older_half ();
  void await (const child &awaited);
  void finish (child &ended);
  void retire (size_t index);
  template <typename Test> void settle_where (Test is_needed);

  executor &m_cores;
  nesting_thread *m_thread = nullptr;
  nested_queue *m_queue = nullptr;

  /* The task's position among its parent's calls, and the position of its
     outermost ancestor among the program's calls.  */
  uint64_t m_order = 0;
  uint64_t m_root_order = 0;

  /* The children that have not been retired, in call order.  */
  std::deque<std::unique_ptr<child>> m_children;
  /* Conservative summaries of the bytes that the children use, of those that
     they write, and of their results' destinations, in private variables and
     elsewhere.  */
  range_summary m_used;
  range_summary m_written;
  range_summary m_private_results;
  range_summary m_shared_results;
  /* The child whose result has not been given a destination yet, or null.  */
  child *m_undelivered = nullptr;
  /* The bytes that failed children would have written.  */
  access_list m_unwritten;

  spin_lock m_lock;
  /* The order of a child that is ending the program.  */
  std::atomic<uint64_t> m_exiting{ UINT64_MAX };
};

}

#endif
