/* Waiting for tasks, and putting their results in place.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_WAITS_H
#define STARPU_GCC_RUNTIME_WAITS_H

#include "activity.h"

namespace starpu_gcc
{

/* Wait for every task submitted so far, as WHAT at WHERE asks, and put the
   value of unregistered memory in place.  */
void wait_for_all (runtime_lock &lock, site where, const char *what);

/* Wait for the calls that are not behind an acquire.  */
void wait_for_unblocked (runtime_lock &lock, site where, const char *what);

}

#endif
