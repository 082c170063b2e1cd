/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PLACEMENT_H
#define STARPU_GCC_RUNTIME_PLACEMENT_H

#include <cstdint>
#include <starpu-gcc-abi.h>
#include <starpu.h>

namespace starpu_gcc
{

class call;
struct linked_task;
struct size_history;
struct timing;

/* What placement keeps for a call.  */
struct call_placement
{
  /* Null if no choice depends on how long it takes.  */
  size_history *history = nullptr;
  uint32_t targets = 0;

  /* In that history: where its duration goes, and the counts that it is in.  */
  timing *timed = nullptr;
  int *trials = nullptr;
  int *running = nullptr;
};

/* The model of every task's codelet, which reads the histories.  */
starpu_perfmodel *history_model ();

/* SUBMITTED, a call of TASK that may run on TARGETS, is about to be inserted.
   The result is the targets to insert it for.  This needs the runtime's
   lock.  */
uint32_t place_call (call &submitted, linked_task &task, uint32_t targets);

/* The call that TASK runs, if it has a history.  */
call *modelled_call (const starpu_task &task);

/* How long such a call will take on WORKER; not a number until that is
   calibrated.  */
double expected_microseconds (const call &subject, int worker);

/* Whether WORKER needs SUBJECT to calibrate with.  If so, it must get it.  */
bool reserve_trial (call &subject, int worker);

/* Choose what the calling worker runs TASK with.  */
void choose_implementation (starpu_task &task);

/* On a worker: IMPLEMENTATION is about to run CURRENT.  */
void note_placed_start (call &current,
                        const starpu_gcc_implementation &implementation);

/* On a worker: the current call's time will include building a kernel.  */
void note_kernel_build ();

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
