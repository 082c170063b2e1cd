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

/* Calls of a higher order than this are dropped.  It only ever falls.  */
inline std::atomic<uint64_t> last_order_to_run{ UINT64_MAX };

/* What a task that exits calls first, so that others run the earlier calls.  */
inline void (*before_halting) ();

/* Set in a process that has no workers, and no pending call.  */
inline std::atomic<bool> all_run_in_order;

/* Whether this thread must not ask StarPU to wait: it is running a task or a
   callback, ours or the program's own, or has halted the others, or has no
   workers.  Calls run at once there, and the pragmas have nothing to do.  */
bool inside_task ();

inline bool
is_halted ()
{
  return last_order_to_run.load (std::memory_order_relaxed) != UINT64_MAX;
}

/* See that the others are halted if this thread exits in one of those ways.  */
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

  /* That of the call which this thread is running, where the latest is one that
     runs in its caller.  */
  static uint64_t own_order ();

  /* This thread only waits, inside its call, for as long as one of these
     exists.  */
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

/* Whether this thread blocks just those, as one does that a task has started on
   a worker.  */
bool has_worker_signal_mask ();

/* The signals that the program blocked when it first needed us.  */
inline sigset_t program_signal_mask;

/* The main thread ends by pthread_exit.  End the process once it has no thread
   left but ours.  A thread has STARTING while it starts StarPU.  */
void exit_after_last_thread (biased_mutex &starting);

}

#endif
