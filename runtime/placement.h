/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PLACEMENT_H
#define STARPU_GCC_RUNTIME_PLACEMENT_H

#include <cstdint>
#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

class call;
struct linked_task;

/* What placement keeps for a call.  */
struct call_placement
{
};

/* SUBMITTED, a call of TASK that may run on TARGETS, is about to be inserted.
   The result is the targets to insert it for.  This needs the runtime's
   lock.  */
uint32_t place_call (call &submitted, linked_task &task, uint32_t targets);

/* On a worker: IMPLEMENTATION is about to run CURRENT.  */
void note_placed_start (call &current,
                        const starpu_gcc_implementation &implementation);

/* In StarPU's callback: ENDED has run, and so have its kernels.  */
void note_placed_end (call &ended);

/* On a worker: the CPU implementation that is known to be fastest for calls
   like CURRENT, or null while some are still to be tried.  */
const starpu_gcc_implementation *fastest_cpu_implementation (call &current);

/* StarPU has started, or is about to stop, or has stopped without us.  These
   need the runtime's lock.  */
void begin_placement ();
void end_placement ();

}

#endif
