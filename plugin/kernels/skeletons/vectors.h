/* Writing a CPU's loops with vector types.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_VECTORS_H
#define STARPU_GCC_KERNELS_SKELETONS_VECTORS_H

#include "kernels/schedule.h"

namespace starpu_gcc::ir
{

/* Code that does what the independent LOOP does, several iterations at a time
   if it can.  Its variables must be private.  GCC needs only to be told that
   they are independent.  An OpenCL compiler gives up on stencils, whose loads
   it first shares between iterations, and on mathematical functions.  */
statements vectorize (const statement &loop, const machine &device);

/* Write out the loops in LIST that have a few iterations, if that leaves
   none.  */
void unroll_short_loops (statements &list);

}

#endif
