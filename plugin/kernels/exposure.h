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

/* Rearrange LOOP, which is not independent, into equivalent statements in which
   some loops are independent, or all of them if WHOLLY.  The result is empty if
   that fails.  The assumptions that it needs are added to ASSUMED.  */
statements expose_parallelism (const statement &loop,
                               const surroundings &outside, bool wholly,
                               assumptions &assumed);

/* Statements that do what the independent LOOP does, in which the parallel
   loops inside it have nothing beside them.  */
statements deepen (const statement &loop, const surroundings &outside,
                   assumptions &assumed);

}

#endif
