/* The pass that checks each access, for the checking build.
   SPDX-License-Identifier: GPL-3.0-or-later

   It runs after inlining, and before the passes that move loads to where the
   program does not make them.  */

#ifndef STARPU_GCC_PLUGIN_GUARDS_CHECKING_H
#define STARPU_GCC_PLUGIN_GUARDS_CHECKING_H

#include "gcc.h"

namespace starpu_gcc::guards
{

/* Register the checking pass.  This is needed in lto1 too.  */
void register_check_pass (const char *plugin);

/* Have the accesses of FUNCTION, which is not yet lowered, checked.  */
void mark_as_checked (tree function);

}

#endif
