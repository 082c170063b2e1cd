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

}

#endif
