/* The scheduling policy that StarPU gets unless the user names one.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_SCHEDULER_H
#define STARPU_GCC_RUNTIME_SCHEDULER_H

#include <starpu-gcc-abi.h>
#include <starpu.h>

namespace starpu_gcc
{

/* A policy that, once it sees the workers, becomes StarPU's own default or one
   that weighs devices.  The user has asked for the target PREFERRED.  */
starpu_sched_policy *default_policy (starpu_gcc_target preferred);

/* The tasks whose durations a scheduler looks at.  */
enum class model_use
{
  none,
  /* Those with several implementations for one target.  */
  rivals,
  all_tasks
};

/* For the running StarPU, whoever started it.  */
model_use scheduler_model_use ();

}

#endif
