/* Nests with too few iterations to fill a GPU, around a long reduction.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_NARROW_H
#define STARPU_GCC_KERNELS_SKELETONS_NARROW_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* What the host does to run the statement NEST with its inner loop cut into
   pieces; or else FALLBACK, if it has enough iterations as it is.  One kernel
   has a work-item for each piece of each iteration.  A second one combines the
   pieces in order, and does the rest of the iteration.  */
statements split_inner_loop (const statement &nest, const machine &device,
                             statements fallback);

}

#endif
