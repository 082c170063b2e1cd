/* The pass that makes host code wait for the calls that it conflicts with.
   SPDX-License-Identifier: GPL-3.0-or-later

   It runs after all optimisation of GIMPLE.  Earlier, guards would keep loops
   from being vectorised and functions from being inlined.  */

#ifndef STARPU_GCC_PLUGIN_GUARDS_PASS_H
#define STARPU_GCC_PLUGIN_GUARDS_PASS_H

#include "gcc.h"

namespace starpu_gcc::guards
{

/* Register the guard pass.  This is needed in lto1 too.  */
void register_guard_pass (const char *plugin);

/* Have FUNCTION, which is not yet lowered, get guards.  */
void mark_as_guarded (tree function);

}

#endif
