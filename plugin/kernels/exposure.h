/* Rearranging nests so that more of their loops are parallel.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_EXPOSURE_H
#define STARPU_GCC_KERNELS_EXPOSURE_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* Whether LOOP surely has too few iterations to be worth a kernel, or a
   dimension of one.  */
bool is_short (const statement &loop);

/* Statements that do what LOOP does, which is not independent, and among which
   some loops are; or none.  With WHOLLY, all must be.  What they rely on is
   added to ASSUMED.  */
statements expose_parallelism (const statement &loop,
                               const surroundings &outside, bool wholly,
                               assumptions &assumed);

/* Statements that do what the independent LOOP does, in which the parallel
   loops inside it have nothing beside them.  */
statements deepen (const statement &loop, const surroundings &outside,
                   assumptions &assumed);

}

#endif
