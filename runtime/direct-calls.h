/* Tasks that the program inserts itself, with one of our codelets.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DIRECT_CALLS_H
#define STARPU_GCC_RUNTIME_DIRECT_CALLS_H

#include "call.h"

namespace starpu_gcc
{

/* Fill ARGUMENTS for TASK from what StarPU gave the running task: INTERFACES,
   and the VALUES that STARPU_VALUE packed.  */
void bind_direct_call (bound_arguments &arguments, const starpu_gcc_task &task,
                       void *interfaces[], const void *values);

}

#endif
