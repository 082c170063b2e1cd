/* When StarPU starts and stops, and what that means for our state.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lifecycle.h"

#include "batches.h"
#include "call.h"
#include "clock.h"
#include "devices.h"
#include "entry.h"
#include "exits.h"
#include "grain.h"
#include "distribution.h"
#include "generated.h"
#include "holds.h"
#include "idleness.h"
#include "segments.h"
#include "startup.h"
#include "surroundings.h"
#include "task-context.h"
#include "waits.h"
#include "workers.h"
#include "observation/calls.h"

#include <cstdlib>
#include <pthread.h>
#include <starpu-gcc-abi.h>
#include <thread>
#include <utility>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

/* Whether we are using a running StarPU, and whether we started it.  */
bool attached;
bool started_by_us;

/* Where we first needed it.  The name is a copy, as a library may be closed. */
site first_use;
std::string &first_file = *new std::string;

/* The user data of its first scheduling context.  A restart resets that, which
   is how we notice one.  */
void *instance_mark;

/* How many `initialize' pragmas have had no `shutdown'.  */
int nesting;

/* Once `initialize distributed' has been seen.  */
network *joined_network;
job_place &own_place = *new job_place;
bool is_distributed;

bool exit_handler_runs;
bool exit_has_begun;
std::atomic<bool> forked;
/* Whether a child of the fork in progress has the value of all memory.  */
bool child_has_all_values;

void
detach ()
{
  attached = false;
  end_grain_control ();
  end_placement ();
  abandon_batches ();
  abandon_segments ();
  /* A driver may have destroyed its own state by then.  */
  if (exit_handler_runs)
    return;
  forget_device_programs ();
  free_scratch_pools ();
}

void
notice_stop (runtime_lock &lock)
{
  if (!attached || starpu_still_runs ())
    return;
  if (distributing)
    fatal (first_use, "StarPU was stopped while it ran on several ranks; use "
                      "'#pragma starpu shutdown' first");
  stop_resting_workers ();
  std::vector<bound_arguments> never_run;
  for (ticket dropped : unfinished_work ())
    {
      if (auto *each = dynamic_cast<call *> (dropped.subject))
        never_run.push_back (std::exchange (each->arguments, {}));
      dropped.subject->finish ();
    }
  abandon_holds ();
  registrations.clear ();
  empty_registrations.clear ();
  nesting = 0;
  detach ();

  /* A destructor is the user's code, and may call tasks.  */
  lock.unlock ();
  for (bound_arguments &each : never_run)
    each.destroy_objects ();
  lock.lock ();
}

void
leave_ranks (runtime_lock &lock, bool with_owned, site where, const char *what)
{
  if (distributing)
    registrations.for_each_in (all_addresses, release_all);
  end_distribution (lock, with_owned, where, what);
  is_distributed = false;
}

/* Finish all tasks and put every value in place.  Registrations remain.  */
void
drain (runtime_lock &lock, site where, const char *what)
{
  leave_ranks (lock, true, where, what);
  registrations.for_each_in (all_addresses, release_all);
  wait_for_all (lock, where, what);
  receive_side_effects ();
  if (observation::on ())
    observation::note_pause (all_addresses, observation::awaited::users, where,
                             what);
  segments.for_each_in (all_addresses,
                        [] (segment &each) { each.bring_home (); });
}

void
stop (runtime_lock &lock, site where, const char *what)
{
  if (!attached)
    {
      abandon_holds ();
      abandon_segments ();
      return;
    }
  drain (lock, where, what);
  starpu_task_wait_for_all ();
  remove_segments (all_addresses, true);
  detach ();
  stop_resting_workers ();
  if (started_by_us)
    starpu_shutdown ();
}

/* exit may be called from a task, which must not wait for itself, or from a
   signal handler that has interrupted us.  */
bool
may_wait_at_exit ()
{
  return !forked && !inside_task () && !is_halted ()
         && !own_entry.is_at_work ();
}

void
stop_at_exit ()
{
  if (!may_wait_at_exit ())
    return;
  runtime_lock lock = enter_runtime (first_use, "exit");
  exit_handler_runs = true;
  stop (lock, first_use, "exit");
  exit_has_begun = true;
  refuse_pending_exception ();
}

/* A rank that has failed ends the job, even if the others never come to exit.
   It gives them a moment, as they may be failing too and have output to write.
 */
void
leave_job_at_exit (int status, void *)
{
  if (status == 0 && distributing && own_place.ranks > 1 && !forked)
    refuse_exit_from_task ();
  if (!may_wait_at_exit ())
    return;
  static std::atomic<bool> has_left;
  if (status != 0)
    std::thread ([status] {
      std::this_thread::sleep_for (std::chrono::seconds (3));
      if (!has_left)
        _exit (status);
    }).detach ();
  fflush (nullptr);
  {
    runtime_lock lock = enter_runtime (first_use, "exit");
    leave_ranks (lock, false, first_use, "exit");
  }
  joined_network->leave ();
  has_left = true;
}

/* exit destroys the main thread's own objects before any static one, even one
   that is younger than our exit handler.  Tasks may still be using those: the
   program's, and the OpenCL compiler's.  */
struct early_exit_hook
{
  ~early_exit_hook ()
  {
    if (!may_wait_at_exit ())
      return;
    runtime_lock lock = enter_runtime (first_use, "exit");
    if (attached)
      wait_for_unblocked (lock, first_use, "exit");
  }
};

/* The forking thread has this from before a fork until after it.  */
runtime_lock &fork_lock = *new runtime_lock;
thread_local bool has_fork_lock;

/* A child has no workers, so it needs the results of the calls so far.  */
void
prepare_for_fork ()
{
  if (!may_wait_at_exit ())
    return;
  entry entered;
  runtime_lock lock = enter_runtime (first_use, "'fork'");
  if (attached && !distributing)
    {
      wait_for_unblocked (lock, first_use, "'fork'");
      receive_side_effects ();
      segments.for_each_in (all_addresses,
                            [] (segment &each) { each.bring_home (); });
    }
  child_has_all_values = !distributing && unfinished_work ().empty ();
  fork_lock = std::move (lock);
  has_fork_lock = true;
}

void
end_fork ()
{
  if (std::exchange (has_fork_lock, false))
    runtime_lock released = std::move (fork_lock);
}

void
begin_child ()
{
  bool may_go_on = has_fork_lock && child_has_all_values;
  end_fork ();
  forked = forked || starpu_is_initialized ();
  end_grain_control ();
  if (forked && may_go_on)
    run_everything_in_order ();
}

__attribute__ ((constructor)) void
install_process_hooks ()
{
  pthread_atfork (prepare_for_fork, end_fork, begin_child);
  if (gettid () != getpid ())
    return;
  static thread_local early_exit_hook hook;
  /* Unlike exit, pthread_exit runs the destructors of keys.  */
  static pthread_key_t key;
  if (pthread_key_create (&key, [] (void *) { exit_after_last_thread (); })
      == 0)
    pthread_setspecific (key, &key);
}

}

runtime_lock
enter_runtime (site where, const char *what)
{
  if (forked)
    fatal (
        where,
        "%s in a forked child, which lacks what was pending or on other ranks "
        "at the fork; 'release' what is acquired before the fork, or exec",
        what);
  runtime_lock lock = lock_runtime ();
  notice_stop (lock);
  return lock;
}

bool
need_starpu (site where)
{
  if (attached)
    return true;
  if (exit_has_begun || inside_task ())
    return false;

  first_file = where.file;
  first_use = { first_file.c_str (), where.line };
  started_by_us = !starpu_is_initialized ();
  if (started_by_us && !start_starpu (where, own_place.variables))
    {
      run_everything_in_order ();
      return false;
    }
  starpu_wait_initialized ();
  calibrate_clock ();
  survey_workers (where);
  survey_devices (where);
  observation::activate (where, own_place.rank);
  begin_placement ();
  begin_grain_control (where);
  start_resting_workers ();
  claim_held_memory ();
  if (!starpu_sched_ctx_get_user_data (0))
    starpu_sched_ctx_set_user_data (0, &instance_mark);
  instance_mark = starpu_sched_ctx_get_user_data (0);
  attached = true;

  /* After the start, so as to run before the device libraries' handlers.  */
  static std::once_flag installed;
  std::call_once (installed, atexit, stop_at_exit);
  return true;
}

void
initialize_distributed (network &means, site where)
{
  if (inside_task ())
    return;
  const char *pragma = "'initialize distributed'";
  entry entered;
  runtime_lock lock = enter_runtime (where, pragma);
  nesting++;
  if (is_distributed || exiting ())
    return;
  /* With no mpirun, MPI forks a helper, and a fork takes the lock.  */
  lock.unlock ();
  job_place joined = means.join (where);
  lock.lock ();
  own_place = joined;
  need_starpu (where);
  if (!std::exchange (joined_network, &means))
    on_exit (leave_job_at_exit, nullptr);
  /* Until now every rank has run every call.  */
  wait_for_unblocked (lock, where, pragma);
  begin_distribution (means, own_place, where);
  is_distributed = true;
}

void
network_goes_down ()
{
  const char *what = "'MPI_Finalize'";
  runtime_lock lock = enter_runtime (first_use, what);
  leave_ranks (lock, true, first_use, what);
}

bool
using_starpu ()
{
  return attached;
}

bool
starpu_still_runs ()
{
  return starpu_is_initialized ()
         && starpu_sched_ctx_get_user_data (0) == instance_mark;
}

bool
exiting ()
{
  return exit_has_begun;
}

bool
in_forked_child ()
{
  return forked;
}

}

using namespace starpu_gcc;

void
starpu_gcc_initialize (const char *file, int line)
{
  if (inside_task ())
    return;
  entry entered;
  runtime_lock lock = enter_runtime ({ file, line }, "'initialize'");
  need_starpu ({ file, line });
  nesting++;
}

void
starpu_gcc_shutdown (const char *file, int line)
{
  if (inside_task ())
    return;
  site where{ file, line };
  const char *pragma = "'shutdown'";
  {
    entry entered;
    runtime_lock lock = enter_runtime (where, pragma);
    nesting = std::max (nesting - 1, 0);
    if (nesting > 0)
      return;
    stop (lock, where, pragma);
    registrations.clear ();
    empty_registrations.clear ();
  }
  rethrow_task_exception ();
}

void
starpu_gcc_stop_starpu (const char *file, int line)
{
  site where{ file, line };
  const char *what = "'starpu_shutdown'";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  if (attached)
    {
      /* StarPU counts its users, so this call may or may not stop it.  Handles
         that the program has must outlive it in case it does not.  */
      drain (lock, where, what);
      segments.for_each_in (all_addresses, [] (segment &each) {
        if (!each.exposed)
          each.drop_handle (true);
      });
    }
  stop_resting_workers ();
  lock.unlock ();
  starpu_shutdown ();
  lock.lock ();
  notice_stop (lock);
  if (attached)
    start_resting_workers ();
  else if (!starpu_is_initialized ())
    {
      stop (lock, where, what);
      registrations.clear ();
    }
}
