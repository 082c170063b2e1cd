/* Giving a GPU's work-item several elements, with accesses of 16 bytes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_WIDE_H
#define STARPU_GCC_KERNELS_SKELETONS_WIDE_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* How many consecutive iterations of LOOP a work-item should take at once.  */
int64_t wide_iterations (const statement &loop);

/* Code that does what SHARED does, WIDTH iterations at a time.  That is LOOP
   once it has been shared out.  */
statements widen (const statement &shared, const statement &loop,
                  int64_t width);

}

#endif
