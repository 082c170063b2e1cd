/* When StarPU starts and stops, and what that means for our state.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LIFECYCLE_H
#define STARPU_GCC_RUNTIME_LIFECYCLE_H

#include "activity.h"

namespace starpu_gcc
{

/* Take the runtime's lock for WHAT, at WHERE.  If the program has stopped
   StarPU since the last time, what we had in it is forgotten.  */
runtime_lock enter_runtime (site where, const char *what);

/* Start StarPU unless it runs.  This needs the lock.  The result is false only
   if it cannot start, or has been stopped for good as the program exits.  */
bool need_starpu (site where);

/* Whether StarPU runs and we have used it.  This needs the lock.  */
bool using_starpu ();

/* Whether the program has left running the StarPU that we last used.  */
bool starpu_still_runs ();

/* Whether StarPU has been stopped because the program exits.  */
bool exiting ();

/* Whether this process is a fork of one in which StarPU ran, whose workers it
   does not have.  */
bool in_forked_child ();

}

#endif
