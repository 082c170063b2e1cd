/* Turning the markers of pragmas into calls of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_STATEMENTS_H
#define STARPU_GCC_PLUGIN_LOWERING_STATEMENTS_H

#include "gcc.h"

namespace starpu_gcc
{

using loop_preparer = void (*) (tree &loop, tree function);

/* Check and lower the pragmas in FUNCTION, whose statements are as written.
   Each loop that follows a `parallel' pragma is given to PREPARE_LOOP.  */
void lower_pragmas (tree function, loop_preparer prepare_loop);

}

#endif
