/* A StarPU policy that sends each call where it will finish first.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_EARLIEST_FINISH_H
#define STARPU_GCC_RUNTIME_EARLIEST_FINISH_H

#include <starpu.h>

namespace starpu_gcc
{

/* It is like StarPU's dmdas, but CPU workers share a queue, so that a wrong
   estimate leaves none idle; and while a few calls calibrate a task, the rest
   are not committed to a worker.  One context at a time may use it.  */
starpu_sched_policy earliest_finish_policy ();

}

#endif
