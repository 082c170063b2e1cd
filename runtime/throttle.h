/* Keeping the program from getting too far ahead of its tasks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_THROTTLE_H
#define STARPU_GCC_RUNTIME_THROTTLE_H

#include "activity.h"

namespace starpu_gcc
{

/* If pending calls take too much memory, wait for some with LOCK released.
   Those that an acquire holds up are never waited for.  */
void limit_pending_memory (runtime_lock &lock);

}

#endif
