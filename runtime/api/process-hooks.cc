/* What the runtime does when the process exits or forks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

#include <pthread.h>

namespace starpu_gcc
{

namespace
{

/* exit may be called from a task, which must not wait for itself, or from a
   signal handler that has interrupted us.  */
bool
may_wait_at_exit ()
{
  return !state.is_forked && !inside_task () && !is_halted ()
         && own_thread.depth == 0;
}

/* The status of an exit from a signal handler that has interrupted us, or
   -1.  */
std::atomic<int> interrupting_status{ -1 };

/* A signal handler that exits may have interrupted malloc, and a library's
   destructor would then wait forever for malloc's lock.  So set an alarm that
   ends the process.  */
void
limit_interrupting_exit ()
{
  if (interrupting_status < 0)
    return;
  signal (SIGALRM, [] (int) { _exit (interrupting_status); });
  sigset_t alarms;
  sigemptyset (&alarms);
  sigaddset (&alarms, SIGALRM);
  pthread_sigmask (SIG_UNBLOCK, &alarms, nullptr);
  alarm (2);
  fflush (nullptr);
}

/* Waits for pending calls at the very start of exit.  exit destroys the main
   thread's thread-locals before any static object, even one that is younger
   than our exit handler.  Tasks may still be using those static objects, both
   the program's and the OpenCL compiler's.  */
struct early_exit_hook
{
  ~early_exit_hook ()
  {
    if (!may_wait_at_exit ())
      return;
    entry entered;
    runtime_lock lock = enter_runtime (state.first_use, "exit");
    if (state.is_attached)
      wait_for_unblocked (lock, state.first_use, "exit");
  }
};

/* True while this thread holds the runtime's lock across a fork.  */
thread_local bool has_fork_lock;
/* True if the child of that fork will find every value in its own memory.  */
thread_local bool child_has_all_values;

/* A child has no workers, so it needs the results of the calls so far.  */
void
prepare_for_fork ()
{
  if (!may_wait_at_exit ())
    return;
  entry entered;
  runtime_lock lock = enter_runtime (state.first_use, "'fork'");
  if (state.is_attached && !state.ranks.is_active)
    {
      wait_for_unblocked (lock, state.first_use, "'fork'");
      state.graph.this_caller ().effects.receive (true);
      state.blas.restore ();
      state.segments.bring_all_home ();
    }
  /* Other threads may have made calls since the wait.  The child loses those
     calls, just as it loses the threads.  */
  const completion_list &left = state.graph.unfinished (true);
  child_has_all_values
      = !state.ranks.is_active
        && std::none_of (left.begin (), left.end (), [] (completion each) {
             return each.subject->is_blocked ();
           });
  has_fork_lock = true;
  lock.release ();
}

void
end_fork (bool is_child)
{
  state.observing.note_fork (is_child);
  bool may_go_on = has_fork_lock && child_has_all_values;
  if (std::exchange (has_fork_lock, false))
    state.graph.mutex.unlock ();
  if (!is_child)
    return;
  starpu_gcc_pending = 0;
  starpu_gcc_admit_signals (true);
  state.is_forked = state.is_forked || starpu_is_initialized ();
  if (state.is_forked && may_go_on)
    all_run_in_order = true;
}

__attribute__ ((constructor)) void
install_process_hooks ()
{
  pthread_atfork (
      prepare_for_fork, [] { end_fork (false); }, [] { end_fork (true); });
  /* This comes after the program's own handlers, which may call tasks.  */
  atexit ([] {
    limit_interrupting_exit ();
    state.observing.finish ();
  });
  if (gettid () != getpid ())
    return;
  static thread_local early_exit_hook hook;
  /* Unlike exit, pthread_exit runs the destructors of keys.  */
  static pthread_key_t key;
  if (pthread_key_create (
          &key, [] (void *) { exit_after_last_thread (state.graph.mutex); })
      == 0)
    pthread_setspecific (key, &key);
}

}

void
stop_at_exit (int status, void *)
{
  if (own_thread.depth > 0 && !own_thread.innermost && !own_thread.is_worker)
    interrupting_status = status & 0xff;
  if (!may_wait_at_exit ())
    return;
  entry entered;
  runtime_lock lock = enter_runtime (state.first_use, "exit");
  state.is_exiting = true;
  stop_using_starpu (lock, state.first_use, "exit");
  state.has_exited = true;
  if (earliest_failure *found = find_failure (true))
    {
      failure pending = found->take ();
      fatal (pending.where,
             "task '%s' threw an exception (%s) that is still pending at exit; "
             "catch it around a '#pragma starpu wait' in the calling thread",
             pending.task, pending.describe ());
    }
}

/* A rank that has failed ends the job, even if the others never come to exit.
   It gives them a moment, as they may be failing too and have output to write.
 */
void
leave_job_at_exit (int status, void *)
{
  if (frame *task = own_thread.innermost;
      task && status == 0 && state.ranks.is_active && !state.is_forked)
    fatal (task->where,
           "task '%s' calls exit (0), which the other ranks cannot follow; let "
           "it set a flag in a buffer, and exit after the 'wait'",
           task->implementation.task->name);
  if (!may_wait_at_exit ())
    return state.joined_network->abandon (status);
  static std::atomic<bool> has_left;
  if (status != 0)
    std::thread ([status] {
      std::this_thread::sleep_for (std::chrono::seconds (3));
      if (!has_left)
        exit_at_once (status);
    }).detach ();
  fflush (nullptr);
  {
    entry entered;
    runtime_lock lock = enter_runtime (state.first_use, "exit");
    leave_ranks (lock, false, state.first_use, "exit");
  }
  state.joined_network->leave ();
  has_left = true;
}

}
