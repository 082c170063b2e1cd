/* Where the executor meets StarPU's workers and its scheduler.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CPU_STARPU_HOOKS_H
#define STARPU_GCC_RUNTIME_CPU_STARPU_HOOKS_H

#include "cpu/executor.h"

#include <starpu.h>

namespace starpu_gcc
{

/* StarPU's workers spin when they are idle.  With these hooks they run the
   executor's jobs instead, or sleep.  The scheduler's functions are wrapped,
   whichever it is, so that we hear of each task that becomes ready.  */
class starpu_hooks
{
public:
  explicit starpu_hooks (executor &cores) : m_cores (cores) {}

  /* This is called on a thread that is about to wait for StarPU's tasks, as in
     starpu_task_wait_for_all.  */
  std::function<void ()> on_wait;

  /* StarPU is about to start.  Keep its first workers from spinning meanwhile,
     on the cores that the start needs.  */
  void hold_workers_back ();

  /* StarPU has started, or is about to stop.  If the program stops it, the
     hooks remove themselves.  */
  void install ();
  void remove ();
  std::atomic<bool> are_installed{ false };

  /* A transfer may have been asked for.  */
  void wake_devices ();

private:
  static int push_task (starpu_task *task);
  static starpu_task *pop_task (unsigned context);
  static unsigned rest_device_worker (void *);

  /* StarPU gives the scheduler's functions no argument of ours.  */
  static starpu_hooks *
  installed ()
  {
    return m_installed;
  }

  static inline std::atomic<starpu_hooks *> m_installed;

  executor &m_cores;
  starpu_sched_policy m_original{};
  /* Whether any CPU worker that looks will find any task that it can run.  */
  bool m_shares_tasks = false;
  int m_idle_hook = -1;
  int m_progress_hook = -1;
  wait_queue m_idle_devices;
  std::atomic<unsigned> m_device_news{ 0 };
};

}

#endif
