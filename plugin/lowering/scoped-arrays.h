/* Local arrays that are `registered' or `heap_allocated'.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_SCOPED_ARRAYS_H
#define STARPU_GCC_PLUGIN_LOWERING_SCOPED_ARRAYS_H

#include "gcc.h"

namespace starpu_gcc
{

/* Check and lower the scoped arrays of FUNCTION, whose statements are as
   written.  */
void lower_scoped_arrays (tree function);

}

#endif
