/* Where the executor meets StarPU's workers and its scheduler.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/starpu-hooks.h"

#include "process/entry.h"

#include <cstring>
#include <unistd.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* Some builds of StarPU put idle workers to sleep themselves, where we could
   not wake them, unless a progression hook says no.  */
#ifdef STARPU_NON_BLOCKING_DRIVERS
constexpr bool starpu_may_sleep = false;
#else
constexpr bool starpu_may_sleep = true;
#endif

/* The calling thread's place among the CPU workers, or -1.  */
int
own_cpu_index ()
{
  int id = starpu_worker_get_id ();
  return id >= 0 && starpu_worker_get_type (id) == STARPU_CPU_WORKER
             ? starpu_worker_get_devid (id)
             : -1;
}

}

int
starpu_hooks::push_task (starpu_task *task)
{
  /* The task may be gone once it is pushed.  */
  bool suits_any = !task->workerids && !(task->cl && task->cl->can_execute);
  bool suits_cpu = task->where & STARPU_CPU;
  int status = installed ()->m_original.push_task (task);
  if (suits_cpu)
    installed ()->m_cores.announce_task (suits_any
                                         && installed ()->m_shares_tasks);
  installed ()->wake_devices ();
  return status;
}

starpu_task *
starpu_hooks::pop_task (unsigned context)
{
  executor &cores = installed ()->m_cores;
  int index = own_cpu_index ();
  if (index >= 0 && cores.defers_task (index))
    return nullptr;
  starpu_task *task = installed ()->m_original.pop_task (context);
  if (task && index >= 0)
    cores.note_task (index, starpu_task_nready ());
  return task;
}

void
starpu_hooks::wake_devices ()
{
  ++m_device_news;
  m_idle_devices.wake ();
}

/* Every thread calls this when it looks at StarPU's transfers.  A device's
   worker also polls for the end of its kernels and copies, so it sleeps only
   while no task is ready that could need it.  */
unsigned
starpu_hooks::rest_device_worker (void *)
{
  thread_local unsigned news_seen;
  thread_local double idle_since;
  starpu_hooks &self = *installed ();
  if (starpu_worker_get_id () < 0)
    /* One of the program's threads is waiting for a transfer.  */
    self.wake_devices ();
  else if (own_cpu_index () >= 0)
    return 0;

  double now = clock_time ();
  unsigned news = self.m_device_news;
  if (std::exchange (news_seen, news) != news || starpu_task_nready () > 0)
    idle_since = now;
  if (double idle = now - idle_since; idle > spinning_time)
    self.m_idle_devices.sleep (
        std::min<double> (idle / 8,
                          2.0 * millisecond * starpu_worker_get_count ()),
        [&] { return self.m_device_news == news; });
  else
    /* The driver's own threads may need this core for what is being polled.  */
    sched_yield ();
  return 0;
}

void
starpu_hooks::hold_workers_back ()
{
  m_installed = this;
  if (m_idle_hook >= 0)
    return;
  m_idle_hook = starpu_idle_hook_register (
      [] (void *) {
        if (!installed ()->are_installed)
          usleep (10);
        else if (int index = own_cpu_index (); index >= 0)
          {
            entry entered;
            own_thread.is_worker = true;
            installed ()->m_cores.work (index);
          }
        return 0U;
      },
      nullptr);
}

void
starpu_hooks::install ()
{
  hold_workers_back ();
  /* A context has its own copy of its policy.  */
  starpu_sched_policy &policy = *starpu_sched_ctx_get_sched_policy (0);
  m_original = policy;
  m_shares_tasks = false;
  for (const char *name : { "earliest-finish", "eager", "prio" })
    m_shares_tasks
        |= policy.policy_name && strcmp (policy.policy_name, name) == 0;

  unsigned cpus = starpu_cpu_worker_get_count ();
  bool has_devices = starpu_worker_get_count () > cpus;
  m_cores.start (static_cast<int> (cpus), has_devices);

  /* Workers may call the wrappers as soon as they are installed.  This atomic
     store publishes the members set above to them.  */
  m_installed = this;
  auto replace = [] (auto &function, auto *wrapper) {
    __atomic_store_n (&function, wrapper, __ATOMIC_RELEASE);
  };
  replace (policy.push_task, push_task);
  if (policy.pop_task)
    replace (policy.pop_task, pop_task);
  /* This is for a task that names its worker.  */
  replace (
      policy.push_task_notify,
      +[] (starpu_task *task, int worker, int model, unsigned context) {
        if (installed ()->m_original.push_task_notify)
          installed ()->m_original.push_task_notify (task, worker, model,
                                                     context);
        installed ()->m_cores.announce_task (false);
        installed ()->wake_devices ();
      });
  replace (
      policy.do_schedule, +[] (unsigned context) {
        if (installed ()->m_original.do_schedule)
          installed ()->m_original.do_schedule (context);
        installed ()->on_wait ();
      });
  policy.deinit_sched = [] (unsigned context) {
    installed ()->remove ();
    if (installed ()->m_original.deinit_sched)
      installed ()->m_original.deinit_sched (context);
  };

  if (has_devices || starpu_may_sleep)
    m_progress_hook
        = starpu_progression_hook_register (rest_device_worker, nullptr);
  starpu_wake_all_blocked_workers ();
  are_installed = true;
}

void
starpu_hooks::remove ()
{
  if (!are_installed.exchange (false))
    return;
  starpu_idle_hook_deregister (std::exchange (m_idle_hook, -1));
  if (m_progress_hook >= 0)
    starpu_progression_hook_deregister (std::exchange (m_progress_hook, -1));
  starpu_sched_policy &policy = *starpu_sched_ctx_get_sched_policy (0);
  policy.push_task = m_original.push_task;
  policy.pop_task = m_original.pop_task;
  policy.push_task_notify = m_original.push_task_notify;
  policy.do_schedule = m_original.do_schedule;
  policy.deinit_sched = m_original.deinit_sched;
  m_cores.stop ();
  wake_devices ();
}

}
