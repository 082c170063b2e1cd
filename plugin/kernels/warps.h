/* Passing values among the work-items of a warp, which only CUDA can do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_WARPS_H
#define STARPU_GCC_KERNELS_WARPS_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* A warp is this many consecutive work-items of a group.  */
constexpr int64_t warp_size = 32;

/* The VALUE of the warp's work-item ITEM, and of the one that is DISTANCE after
   this one.  As with a barrier, all work-items must reach a shuffle.  So assign
   it to a variable, and do not put it in a larger expression.  */
expr shuffle (expr value, expr item);
expr shuffle_down (expr value, int64_t distance);

bool is_shuffle (expr e);

/* One plan serves both OpenCL and CUDA.  This has its code for a language WITH
   shuffles, and for one WITHOUT.  */
statement if_shuffles (statements with, statements without);

bool is_if_shuffles (const statement &each);

/* Replace each such statement in LIST by one of its two lists.  */
void choose_shuffles (statements &list, bool has_shuffles);

}

#endif
