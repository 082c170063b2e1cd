/* Finding the values that size an implementation's loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_LOOP_SIZES_H
#define STARPU_GCC_PLUGIN_LOWERING_LOOP_SIZES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Set the loop_sizes of each implementation of TASKS.  */
void find_loop_sizes (std::vector<task> &tasks);

}

#endif
