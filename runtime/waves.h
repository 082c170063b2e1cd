/* Running a planned batch on StarPU's workers.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A wave is cut into shares, and StarPU gets a task for each.  Whoever ends
   a share early takes from the others' ends, so a call that proves long,
   or a worker that is late, holds up nothing else.  Whoever ends a wave
   starts the next.  One batch runs at a time.  */

#ifndef STARPU_GCC_RUNTIME_WAVES_H
#define STARPU_GCC_RUNTIME_WAVES_H

#include "batch-plan.h"
#include "short-call.h"
#include "surroundings.h"
#include "observation/calls.h"

namespace starpu_gcc
{

/* A call, or if IMPLEMENTATION is null the private_copy at PACKED, to merge. */
struct batched_call
{
  const starpu_gcc_implementation *implementation;
  void *packed;
  duration_estimate *estimate;
  site where;
  call_stamp stamp;
  surroundings caller;
  observation::step *observed = nullptr;
};

struct planned_calls
{
  std::vector<batched_call> calls;
  batch_plan plan;
};

/* StarPU has started, with COUNT CPU workers.  */
void prepare_waves (unsigned count);

/* Start WORK, and have whoever ends it call ENDED.  If CALLER_HELPS, this is a
   host thread which calls help_with_waves next.  */
void start_waves (const planned_calls &work, void (*ended) (),
                  bool caller_helps);

/* Run calls on this thread for as long as there are some to take.  */
void help_with_waves ();

/* Whether some thread is doing that.  */
bool waves_have_help ();

/* How many of StarPU's tasks are ours, for waves.  It is never too high.  */
int unfinished_wave_tasks ();

}

#endif
