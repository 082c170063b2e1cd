/* Flat nests of two or three dimensions on a GPU: stencils and transposes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_PLANES_H
#define STARPU_GCC_KERNELS_SKELETONS_PLANES_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* Give each work-item of the statement NEST several rows, if that suits it.  It
   then has more loads under way, and a stencil's rows share their neighbours.
 */
void take_several_rows (statement &nest);

/* What the host does to run NEST, if it reads a buffer across the direction in
   which it writes.  Tiles of that buffer pass through shared memory.  */
std::optional<statement> expand_transpose (const statement &nest);

}

#endif
