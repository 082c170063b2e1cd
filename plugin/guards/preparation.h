/* Changes to a function that give all its guards a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_PREPARATION_H
#define STARPU_GCC_PLUGIN_GUARDS_PREPARATION_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* In `*p = f (p)' the store comes after a call that may submit one on *p.  Make
   it a statement of its own.  The result tells whether there was any.  */
bool separate_results ();

/* An exception may come from the known library while calls are pending.  Have
   each that leaves the function pass a statement which rethrows it, and whose
   guard finishes those calls.  The result tells whether any can.  */
bool catch_unwinding ();

}

#endif
