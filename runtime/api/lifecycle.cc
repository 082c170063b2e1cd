/* When StarPU starts and stops, and what that means for our state.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "devices/drivers.h"
#include "base/settings.h"
#include "devices/bounce-buffers.h"
#include "process/entry.h"
#include "process/process-state.h"

#pragma GCC visibility push(default)
#include <starpu-gcc.h>
#pragma GCC visibility pop

namespace starpu_gcc
{

runtime &state = *new runtime;

namespace
{

/* StarPU is started only for at least this much work.  Starting takes about
   half as long, which is what a second core would save.  */
constexpr float work_worth_starting = 5 * millisecond;

grain_setting
read_grain_setting (site where)
{
  const char *value = value_of ("STARPU_GCC_GRAIN");
  if (!value || strcmp (value, "1") == 0)
    return grain_setting::on;
  if (strcmp (value, "0") == 0)
    return grain_setting::off;
  if (strcmp (value, "random") == 0)
    return grain_setting::random;
  if (strcmp (value, "late") == 0)
    return grain_setting::late;
  fatal (where, "STARPU_GCC_GRAIN is '%s'; set it to 0 or 1", value);
}

void
attach (site where)
{
  starpu_wait_initialized ();
  calibrate_clock ();
  pthread_sigmask (SIG_BLOCK, nullptr, &program_signal_mask);
  device_set &devices = state.devices;
  devices.survey (where);
  use_bounce_buffers (state.cores);
  if (!devices.workers.empty ())
    watch_for_faults ();
  state.observing.activate (where, state.own_place.rank, devices.available,
                            devices.preferred);
  state.placer.begin (devices);
  state.grain = read_grain_setting (where);
  if (!(devices.available & STARPU_CPU))
    state.grain = grain_setting::off;
  state.workers_may_submit = !getenv ("STARPU_LIMIT_MAX_SUBMITTED_TASKS");
  state.has_threaded_blas = blas_threads::exist ();
  state.bridge.own_tasks = 0;
  state.hooks.install ();
  state.is_attached = true;
}

void
detach ()
{
  state.is_attached = false;
  state.hooks.remove ();
  state.placer.end ();
  state.segments.abandon ();
  /* At exit, leave the devices' resources alone: a driver may already have
     destroyed its own state.  */
  if (state.is_exiting)
    return;
  state.devices.forget_programs ();
  state.devices.free_pools ();
  free_bounce_buffers ();
}

/* Forget the registrations, and whatever their acquires still hold up.  */
void
forget_registrations (runtime_lock &lock)
{
  std::vector<std::unique_ptr<kept_objects>> never_run;
  state.graph.abandon ([&] (node &dropped) {
    if (auto *each = dynamic_cast<call *> (&dropped))
      {
        never_run.push_back (std::move (each->objects));
        each->in_starpu.reset ();
      }
  });
  state.registrations.clear ();
  state.registrations.empty_ones.clear ();
  state.registrations.holds_in_force = 0;
  state.nesting = 0;

  /* A destructor is the program's code, and may call tasks.  */
  lock.unlock ();
  never_run.clear ();
  lock.lock ();
}

/* If the program has stopped StarPU since our last look, forget what we had in
   it.  */
void
notice_stop (runtime_lock &lock)
{
  if (!state.is_attached || state.hooks.are_installed)
    return;
  if (state.ranks.is_active)
    fatal (state.first_use,
           "StarPU was stopped while it ran on several ranks; use "
           "'#pragma starpu shutdown' first");
  detach ();
  forget_registrations (lock);
}

/* Some thread is about to wait for StarPU's tasks.  */
void
note_starpu_wait ()
{

  /* Ignore waits that the runtime itself or StarPU-MPI makes.  */
  if (own_thread.depth > 0 || inside_task () || !state.workers_may_submit
      || (state.ranks.is_active && !task_graph::own_caller))
    return;
  entry entered;
  runtime_lock lock (state.graph.mutex);
  state.bridge.submit_fence ();
}

/* Finish all calls and put every value in place.  Registrations remain.  */
void
drain (runtime_lock &lock, site where, const char *what)
{
  leave_ranks (lock, true, where, what);
  state.registrations.for_each_in (all_addresses, release_all);
  wait_for_all (lock, where, what);
  note_wait (all_addresses, awaited::users, where, what);
  state.segments.bring_all_home ();
}

}

runtime::runtime ()
{
  hooks.on_wait = note_starpu_wait;
  graph.on_stall = [this] { ranks.check_while_waiting (); };
  graph.is_progress_likely = [this] {
    return starpu_task_nready () > 0 || cores.active_threads () > 0
           || ranks.is_active;
  };
  before_halting = [] {
    family::drop_later_calls ();
    state.cores.do_without_hosts ();
  };
}

runtime_lock
enter_runtime (site where, const char *what)
{
  if (state.is_forked)
    fatal (
        where,
        "%s in a forked child, which lacks what was pending or on other ranks "
        "at the fork; 'release' what is acquired before the fork, or exec",
        what);
  runtime_lock lock (state.graph.mutex);
  notice_stop (lock);
  return lock;
}

bool
need_starpu (site where)
{
  if (state.is_attached)
    return true;
  if (state.has_exited || inside_task ())
    return false;
  state.first_file = where.file;
  state.first_use = { state.first_file.c_str (), where.line };
  observation::moment start = observation::now ();
  state.is_started_by_us = !starpu_is_initialized ();
  if (state.is_started_by_us && !start_starpu (where))
    {
      all_run_in_order = true;
      return false;
    }
  attach (where);
  state.observing.note_overhead (start, where);

  /* Register the exit handler after StarPU has started, so that it runs before
     the device libraries' handlers.  */
  static std::once_flag installed;
  std::call_once (installed, on_exit, stop_at_exit, nullptr);
  return true;
}

bool
start_workers_for (float expected, site where)
{
  static const bool is_wanted
      = observation::is_asked_for () || value_of ("STARPU_GCC_SMALL_NEST");
  if (!is_wanted
      && expected + static_cast<float> (state.time_without_workers)
             < work_worth_starting)
    return false;
  if (state.is_forked || own_thread.depth > 0)
    return false;

  /* The loop may be inside a task.  No call is pending before StarPU starts, so
     it is safe to hide the task's frame and start StarPU from here.  */
  entry entered;
  frame *task = std::exchange (own_thread.innermost, nullptr);
  bool has_workers = false;
  if (!inside_task ())
    {
      runtime_lock lock = enter_runtime (where, "a parallel loop");
      has_workers = need_starpu (where);
    }
  own_thread.innermost = task;
  return has_workers;
}

void
note_time_without_workers (double time)
{
  state.time_without_workers += static_cast<int64_t> (time);
}

bool
can_put_off_start (site where)
{
  return static_cast<float> (state.time_without_workers) < work_worth_starting
         && !observation::is_asked_for () && !value_of ("STARPU_GCC_GRAIN")
         && !starpu_is_initialized () && state.registrations.size () == 0
         && wanted_devices (state.tasks, where) == 0;
}

void
leave_ranks (runtime_lock &lock, bool with_owned, site where, const char *what)
{
  state.is_distributed = false;
  if (!state.ranks.is_active)
    return;
  state.registrations.for_each_in (all_addresses, release_all);
  state.ranks.gather_all (lock, with_owned, where, what);
  wait_for_all (lock, where, what);
  state.observing.collect_ranks (*state.joined_network,
                                 state.ranks.next_tag ());
  state.ranks.end ();
}

void
stop_using_starpu (runtime_lock &lock, site where, const char *what)
{
  if (!state.is_attached)
    return state.registrations.for_each_in (all_addresses, release_all);
  drain (lock, where, what);
  starpu_task_wait_for_all ();
  state.segments.remove (all_addresses, true);
  observation::moment start = observation::now ();
  detach ();
  if (state.is_started_by_us)
    starpu_shutdown ();
  state.observing.note_overhead (
      start, state.is_exiting ? std::nullopt : std::optional (where));
}

void
initialize_distributed (network &means, site where)
{
  if (inside_task ())
    return;
  const char *pragma = "'initialize distributed'";
  entry entered;
  runtime_lock lock = enter_runtime (where, pragma);
  state.nesting++;
  if (state.is_distributed || state.has_exited)
    return;
  /* Release the lock while joining.  Without mpirun, MPI forks a helper
     process, and our fork handler takes the lock.  */
  lock.unlock ();
  job_place joined = means.join (where);
  lock.lock ();
  uint32_t devices = 0;
  if (!starpu_is_initialized ())
    devices = devices_with_workers (wanted_devices (state.tasks, where), where);
  {
    /* Counting devices loads their drivers.  */
    starting_thread inherited;
    joined.variables = means.choose_workers (devices, where);
  }
  state.own_place = joined;
  need_starpu (where);
  if (!std::exchange (state.joined_network, &means))
    on_exit (leave_job_at_exit, nullptr);
  /* Until now every rank has run every call.  */
  wait_for_unblocked (lock, where, pragma);
  state.ranks.begin (means, joined, where);
  if (state.ranks.is_active)
    state.observing.join_ranks (means, joined, state.ranks.next_tag ());
  state.is_distributed = true;
}

void
network_goes_down ()
{
  const char *what = "'MPI_Finalize'";
  entry entered;
  runtime_lock lock = enter_runtime (state.first_use, what);
  leave_ranks (lock, true, state.first_use, what);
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
  state.nesting++;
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
    state.nesting = std::max (state.nesting - 1, 0);
    if (state.nesting > 0)
      return;
    stop_using_starpu (lock, where, pragma);
    forget_registrations (lock);
  }
  rethrow_task_exception (where);
}

void
starpu_gcc_stop_starpu (const char *file, int line)
{
  site where{ file, line };
  const char *what = "'starpu_shutdown'";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  if (state.is_attached)
    {
      /* StarPU counts its users, so this call may or may not stop it.  Handles
         that the program has must outlive it in case it does not.  */
      drain (lock, where, what);
      state.segments.remove (all_addresses, true, true);
    }
  lock.unlock ();
  starpu_shutdown ();
  lock.lock ();
  notice_stop (lock);
  if (!starpu_is_initialized ())
    forget_registrations (lock);
}

int
starpu_gcc_get_rank ()
{
  return state.ranks.rank;
}

int
starpu_gcc_get_ranks ()
{
  return state.ranks.ranks;
}

void
starpu_gcc_add_unit (starpu_gcc_unit *unit)
{
  state.tasks.add (*unit, history_model ());
}

void
starpu_gcc_remove_unit (starpu_gcc_unit *unit)
{
  if (is_halted () || state.has_exited)
    return;

  /* The unit's library is being closed, so wait for the pending calls, which
     may need its code.  A task cannot wait for them, and skips this.  */
  entry entered;
  runtime_lock lock;
  if (!inside_task () && !state.is_forked)
    {
      site where = { unit->tasks[0]->file, unit->tasks[0]->line };
      const char *what = "closing a library";
      lock = enter_runtime (where, what);
      wait_for_unblocked (lock, where, what);
      /* StarPU looks at a codelet a little longer than its task runs.  */
      if (state.is_attached && state.registrations.holds_in_force == 0)
        wait_for_all (lock, where, what);
      state.devices.forget_programs ();
    }

  state.tasks.remove (*unit);
}

starpu_codelet *
starpu_gcc_codelet_at (void (*task) (), const char *file, int line)
{
  entry entered;
  site where{ file, line };
  if (!inside_task ())
    {
      runtime_lock lock = enter_runtime (where, "'starpu_gcc_codelet'");
      need_starpu (where);
    }
  starpu_codelet *codelet = state.tasks.codelet_of (task);
  if (!codelet)
    fatal (where, "'starpu_gcc_codelet' of a function that is not a task; "
                  "give it the 'task' attribute");
  return codelet;
}
