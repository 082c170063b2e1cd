/* Running a CPU's iterations side by side, for its vector units and pipelines.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_LANES_H
#define STARPU_GCC_KERNELS_SKELETONS_LANES_H

#include "kernels/skeletons/skeletons.h"

namespace starpu_gcc::ir
{

/* Rearrange LOOP, the innermost of CODE's band, whose reductions are already
   into variables.  Each iteration's own operations keep their order.  */
void use_lanes (statement &loop, expansion &code);

/* If the two independent loops of OUTER walk one buffer by rows and another by
   columns, have them do it in strips, and return true.  */
bool block_transpose (statement &outer);

}

#endif
