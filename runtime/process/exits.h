/* Ending the program from where the usual wait for all tasks cannot be made.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A task may call exit, and so may a signal handler that has interrupted the
   runtime.  Neither can wait for pending calls as `wait' does, yet exit is
   about to destroy what they use.  So that thread halts the others: calls that
   come later in the program are dropped, it lets those that are running end,
   and the program's threads stop when they next return from the runtime.  */

#ifndef STARPU_GCC_RUNTIME_EXITS_H
#define STARPU_GCC_RUNTIME_EXITS_H

#include "base/biased-mutex.h"

#include <atomic>
#include <csignal>
#include <cstdint>

#include <unistd.h>

namespace starpu_gcc
{

/* Calls whose order, or position in the program, exceeds this are dropped.  The
   value only decreases.  */
inline std::atomic<uint64_t> last_order_to_run{ UINT64_MAX };

/* A task that calls exit runs this hook before it waits, so that other threads
   go on to run the earlier calls.  */
inline void (*before_halting) ();

/* Set in a process that has no workers, and no pending call.  */
inline std::atomic<bool> all_run_in_order;

/* True if this thread must not ask StarPU to wait: it is running a task or a
   callback, ours or the program's own, or has halted the others, or has no
   workers.  Calls made there do not enter the thread's graph, and the pragmas
   that manage memory do nothing.  */
bool inside_task ();

inline bool
is_halted ()
{
  return last_order_to_run.load (std::memory_order_relaxed) != UINT64_MAX;
}

/* Arrange to halt the other threads if this one calls exit from a task, or from
   a signal handler that has interrupted the runtime.  */
void watch_for_exit ();

/* If another thread is halting the program, never return, unless this one has a
   task to finish.  */
inline void
stop_if_halted ()
{
  while (is_halted () && !inside_task ())
    pause ();
}

/* Says that this thread runs the deferred call of some ORDER.  */
class running_call_mark
{
public:
  explicit running_call_mark (uint64_t order);
  running_call_mark (const running_call_mark &) = delete;
  running_call_mark &operator= (const running_call_mark &) = delete;
  ~running_call_mark ();

  /* The result is false if the call is to be dropped.  */
  bool may_run () const;

  /* The order of the call that this thread is running.  A call that runs in its
     caller counts as later than all deferred calls.  */
  static uint64_t own_order ();

  /* While one of these exists, the thread is waiting inside its call, and an
     exiting thread does not count that call as running.  */
  class pause
  {
  public:
    pause ();
    pause (const pause &) = delete;
    pause &operator= (const pause &) = delete;
    ~pause ();

  private:
    uint64_t m_order;
  };

private:
  uint64_t m_order;
};

/* The signals that our threads block: all but those that a thread's own code
   causes, and a profiler's.  */
sigset_t asynchronous_signals ();

/* True if this thread blocks exactly the asynchronous signals.  A thread that a
   task has started on a worker inherits that mask.  */
bool has_worker_signal_mask ();

/* The signals that the program blocked when it first needed us.  */
inline sigset_t program_signal_mask;

/* Called when the main thread ends by pthread_exit.  Ends the process once only
   the runtime's threads remain.  STARTING is the mutex that a thread holds
   while it starts StarPU.  */
void exit_after_last_thread (biased_mutex &starting);

}

#endif
