/* Running a call on a worker.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_EXECUTION_H
#define STARPU_GCC_RUNTIME_EXECUTION_H

#include "error.h"
#include "task-context.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* Run IMPLEMENTATION on PACKED arguments, and check that it leaves its vectors
   as they are.  */
void run_checked (const starpu_gcc_implementation &implementation, void *packed,
                  site where, call_stamp stamp = {});

/* StarPU's callback for the call that LINK is the call_link of.  */
void end_call (void *link);

}

#endif
