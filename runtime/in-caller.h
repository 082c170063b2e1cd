/* Running a short call on the thread that makes it.
   SPDX-License-Identifier: LGPL-2.1-or-later

   The runtime's lock is released meanwhile, as the call may prove long.
   Other threads therefore look here before they use memory.  Everything
   here needs that lock.  */

#ifndef STARPU_GCC_RUNTIME_IN_CALLER_H
#define STARPU_GCC_RUNTIME_IN_CALLER_H

#include "activity.h"
#include "short-call.h"

namespace starpu_gcc
{

/* A call to fill in, which is free until the lock is released.  */
short_call &spare_short_call ();

/* Release LOCK and run that call of TASK, READY.  The result is how long it
 * took.  */
float run_in_caller (runtime_lock &lock, const starpu_gcc_task &task,
                     short_call &ready);

/* Whether a use of RANGE must follow a call that another thread is running.  */
bool conflicts_with_callers (byte_range range, bool writes);

/* Whether there is any such call.  */
bool any_caller_running ();

/* Give such a call some time to end, with LOCK released.  */
void yield_to_callers (runtime_lock &lock);

}

#endif
