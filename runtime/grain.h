/* Choosing how a call is run: in its caller, in a batch, or by itself.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_GRAIN_H
#define STARPU_GCC_RUNTIME_GRAIN_H

#include "call.h"
#include "tasks.h"

namespace starpu_gcc
{

/* What the caller has said about a call.  */
struct call_options
{
  site where = { nullptr, 0 };
  bool in_task = false;
  int priority = STARPU_DEFAULT_PRIO;
  int target = STARPU_GCC_ANY_TARGET;
};

/* StarPU has started for WHERE, or stops.  These need the runtime's lock.  */
void begin_grain_control (site where);
void end_grain_control ();

/* Run or batch a call of DEFINITION, which is TASK, if it is short.  Otherwise
   the result is false, and StarPU is to have the call by itself.  Call this
   without the lock.  */
bool take_short_call (const starpu_gcc_task &definition, linked_task &task,
                      void *packed, const int64_t *sizes,
                      const call_options &options);

/* SUBMITTED goes to StarPU by itself, and may run on TARGETS.  The result is
   those that are worth it.  This needs the lock.  */
uint32_t note_single_call (call &submitted, uint32_t targets);

/* On a worker: IMPLEMENTATION, a CPU one, took DURATION for such a call.  */
void note_duration (call &timed,
                    const starpu_gcc_implementation &implementation,
                    float duration);

}

#endif
