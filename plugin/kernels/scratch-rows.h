/* Giving each iteration its own copy of a buffer that is only its scratch
   space.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SCRATCH_ROWS_H
#define STARPU_GCC_KERNELS_SCRATCH_ROWS_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* LOOP with a temporary array in place of each buffer that all its iterations
   fill alike before they read it; or nothing, if it has none.  The last
   iteration copies its values to the buffer.  LENGTHS are the buffers'.  */
std::optional<statement> privatize_rows (const statement &loop,
                                         const surroundings &outside,
                                         const expr_map &lengths);

}

#endif
