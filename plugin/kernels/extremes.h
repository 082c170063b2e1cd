/* Minima and maxima of reals, as the sequential loop gives them.
   SPDX-License-Identifier: GPL-3.0-or-later

   Comparisons do not tell the two zeros apart, and fail on a NaN.  So with such
   values the result of `m = m > x ? m : x' depends on their order, and without
   them it is that of fmax.  A loop therefore runs in parallel with fmax while
   it is checked for such values, and runs in order if they turn up.  */

#ifndef STARPU_GCC_KERNELS_EXTREMES_H
#define STARPU_GCC_KERNELS_EXTREMES_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* Whether the result of DONE, an update in the BODY of a loop, may depend on
   the order of the iterations in that way.  */
bool depends_on_order (const update &done, const statements &body);

/* The first of REDUCTIONS whose result may depend on the order, or null.  */
const reduction *find_ordered (const std::vector<reduction> &reductions);

/* What keeps the reductions FOUND in LOOP from being checked, if anything.  */
std::optional<obstacle> find_order_obstacle (const statement &loop,
                                             const verdict &found,
                                             const surroundings &outside);

/* Gives the code for a loop whose iterations may run in any order.  */
using parallelizer = std::function<statements (const statement &)>;

/* Statements that do what LOOP does, with the check for EXTREME.  What they
   rely on is added to ASSUMED.  */
statements check_order (const statement &loop, const reduction &extreme,
                        const surroundings &outside, assumptions &assumed,
                        const parallelizer &in_parallel);

}

#endif
