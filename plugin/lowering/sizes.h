/* Computing a buffer's size in bytes, with overflow checked.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_SIZES_H
#define STARPU_GCC_PLUGIN_LOWERING_SIZES_H

#include "frontend/model.h"
#include "lowering/build.h"

namespace starpu_gcc
{

/* Add code to WRAPPER for the size of PARAMETER's extent, and return it as
   starpu_gcc_call takes it.  */
tree compute_size (function_builder &wrapper, const parameter &sized);

}

#endif
