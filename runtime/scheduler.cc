/* The scheduling policy that StarPU gets unless the user names one.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "scheduler.h"

#include "earliest-finish.h"
#include "placement.h"

#include <cstring>
#include <initializer_list>

namespace starpu_gcc
{

namespace
{

starpu_gcc_target policy_target;
const starpu_sched_policy *work_stealing;

/* The implementation is chosen as late as can be, when most is known.  */
starpu_task *
steal_and_choose (unsigned context)
{
  starpu_task *task = work_stealing->pop_task (context);
  if (task)
    choose_implementation (*task);
  return task;
}

bool
has_choice_of_device ()
{
  int cpus = static_cast<int> (starpu_cpu_worker_get_count ());
  int devices = static_cast<int> (starpu_worker_get_count ()) - cpus;
  if (policy_target == STARPU_GCC_CPU)
    return false;
  return devices > 1
         || (devices == 1 && cpus > 0
             && policy_target == STARPU_GCC_ANY_TARGET);
}

/* Under work stealing, an idle worker keeps locking the queues of others to
 * look through tasks that it cannot run.  */
bool
has_unlike_workers ()
{
  unsigned workers = starpu_worker_get_count ();
  return workers > 1 && workers > starpu_cpu_worker_get_count ();
}

/* A context has a copy of its policy, which this replaces.  */
void
become_policy (unsigned context)
{
  starpu_sched_policy &policy = *starpu_sched_ctx_get_sched_policy (context);
  if (context == 0 && has_unlike_workers ())
    policy = earliest_finish_policy ();
  else
    {
      policy = *work_stealing;
      policy.pop_task = steal_and_choose;
    }
  policy.init_sched (context);
}

}

starpu_sched_policy *
default_policy (starpu_gcc_target preferred)
{
  policy_target = preferred;
  for (starpu_sched_policy **each = starpu_sched_get_predefined_policies ();
       *each; each++)
    if (strcmp ((*each)->policy_name, "lws") == 0)
      work_stealing = *each;
  if (!work_stealing)
    return nullptr;
  static starpu_sched_policy undecided;
  undecided = *work_stealing;
  undecided.init_sched = become_policy;
  return &undecided;
}

model_use
scheduler_model_use ()
{
  const starpu_sched_policy *policy = starpu_sched_ctx_get_sched_policy (0);
  if (!policy || !policy->policy_name)
    return model_use::none;
  if (policy->pop_task == steal_and_choose)
    return model_use::rivals;
  if (policy->pop_task == earliest_finish_policy ().pop_task)
    return has_choice_of_device () ? model_use::all_tasks : model_use::rivals;
  for (const char *family : { "dm", "heft", "mct" })
    if (strstr (policy->policy_name, family))
      return model_use::all_tasks;
  return model_use::none;
}

}
