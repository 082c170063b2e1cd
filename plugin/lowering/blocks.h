/* Telling the runtime of `try' blocks and `noexcept' functions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_BLOCKS_H
#define STARPU_GCC_PLUGIN_LOWERING_BLOCKS_H

#include "guards/middle-end.h"

namespace starpu_gcc
{

/* Find the functions that may rethrow a call's exception, while all still have
   their GENERIC.  */
void find_rethrowing_functions ();

/* If BLOCK is a `try' block or the body of a `noexcept' function, and may reach
   a function that rethrows, surround its body with calls of the runtime.  */
void bracket_block (gtry *block);

}

#endif
