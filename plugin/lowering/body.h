/* Moving a task's body into a function of its own.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_BODY_H
#define STARPU_GCC_PLUGIN_LOWERING_BODY_H

#include "gcc.h"

namespace starpu_gcc
{

/* Move the body of TASK to a new function of this file, and return that.  The
   task keeps its symbol and linkage, and needs a new body.  */
tree move_body (tree task);

/* Declare a function to hold the body of TASK, or a copy of that body.  Its
   symbol has SUFFIX.  */
tree declare_body (tree task, const char *suffix);

/* Have PART, a new function with some of the code of WHOLE, compiled and
   guarded as that code was.  */
void inherit_options (tree part, tree whole);

}

#endif
