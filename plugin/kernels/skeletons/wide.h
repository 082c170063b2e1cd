/* Giving a GPU's work-item several elements, with accesses of 16 bytes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_WIDE_H
#define STARPU_GCC_KERNELS_SKELETONS_WIDE_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* How many consecutive iterations a work-item should take at once, of the one
   loop in the band of the statement NEST.  */
int64_t wide_iterations (const statement &nest);

/* Code that does what the loop SHARED does, WIDTH iterations at a time.  SHARED
   is the loop of NEST once it has been shared out among work-items.  */
statements widen (const statement &shared, const statement &nest,
                  int64_t width);

}

#endif
