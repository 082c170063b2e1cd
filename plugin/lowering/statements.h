/* Turning the markers of pragmas into calls of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_STATEMENTS_H
#define STARPU_GCC_PLUGIN_LOWERING_STATEMENTS_H

#include "gcc.h"

namespace starpu_gcc
{

/* Check and lower the pragmas in FUNCTION, whose statements are as written.  */
void lower_pragmas (tree function);

}

#endif
