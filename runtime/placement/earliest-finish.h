/* A StarPU policy that sends each call where it will finish first.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PLACEMENT_EARLIEST_FINISH_H
#define STARPU_GCC_RUNTIME_PLACEMENT_EARLIEST_FINISH_H

#include <starpu.h>

namespace starpu_gcc
{

constexpr const char *earliest_finish_name = "earliest-finish";

/* It is like StarPU's dmdas, but CPU workers share a queue, so that a wrong
   estimate leaves none idle; and while a few calls calibrate a task, the rest
   are not committed to a worker.  Scheduling contexts that the program makes
   get StarPU's own default instead.  */
starpu_sched_policy &earliest_finish_policy ();

}

#endif
