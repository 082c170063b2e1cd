/* Running the kernels that were generated from a task's body.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_GENERATED_H
#define STARPU_GCC_RUNTIME_GENERATED_H

#include "call.h"
#include "tasks.h"

namespace starpu_gcc
{

/* Look at the devices of a StarPU that has just started for WHERE.  */
void survey_devices (site where);

struct unfitness
{
  uint32_t targets;
  const char *reason;
};

/* Those of TARGETS where TASK's generated kernels cannot run a call with
   ARGUMENTS: what they assume is not so, or a device lacks what they need.  */
unfitness unfit_targets (const linked_task &task,
                         const bound_arguments &arguments, uint32_t targets);

/* Queue the kernels of IMPLEMENTATION on the calling worker, for the call at
   WHERE.  ARGUMENTS point to its memory.  */
void run_generated (const starpu_gcc_implementation &implementation,
                    const bound_arguments &arguments, site where);

/* No task is running.  */
void free_scratch_pools ();

}

#endif
