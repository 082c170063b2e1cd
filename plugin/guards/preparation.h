/* Changes to a function that give all its guards a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_PREPARATION_H
#define STARPU_GCC_PLUGIN_GUARDS_PREPARATION_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* In `*p = f (p)', f may submit a task call that uses *p, so the store needs a
   guard after the call.  Make each such store a statement of its own.  Return
   true if there was any.  */
bool separate_results ();

/* The known library may throw while task calls are pending.  Make each
   exception that leaves the function pass through a statement that rethrows it,
   so that the guard of that statement can finish those calls.  Return true if
   any exception can leave.  */
bool catch_unwinding ();

}

#endif
