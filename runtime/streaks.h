/* Runs of short calls in their caller, while nothing else happens.
   SPDX-License-Identifier: LGPL-2.1-or-later

   With nothing pending, a call has no buffer to wait for.  So a streak
   skips the search, and reads the clock once a call: the time since the
   last call ended shows whether this one may have been long.  */

#ifndef STARPU_GCC_RUNTIME_STREAKS_H
#define STARPU_GCC_RUNTIME_STREAKS_H

#include "short-call.h"
#include "tasks.h"

namespace starpu_gcc
{

/* This thread has just run a call in place, and timed it.  Let a streak begin,
   if nothing is pending.  It may take calls that are tiny, or are expected to
   take less than SERIAL_TIME, from which it takes their time.  */
void offer_streak (std::atomic<float> &serial_time);

/* Note whether TASK, which is DEFINITION, can be in a streak, and that calls
   of it under TINY nanoseconds are tiny.  This needs the runtime's lock.  */
void prepare_for_streaks (linked_task &task, const starpu_gcc_task &definition,
                          float tiny);

/* Run a call of DEFINITION at WHERE if it can join a streak, and tell whether
   it did.  */
bool run_in_streak (const starpu_gcc_task &definition, void *packed,
                    const int64_t *sizes, site where);

}

#endif
