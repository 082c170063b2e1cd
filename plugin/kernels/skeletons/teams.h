/* Code that the work-items of a GPU's group, or of a warp, run together.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_TEAMS_H
#define STARPU_GCC_KERNELS_SKELETONS_TEAMS_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* What the host does to run the statement NEST with a team for each iteration,
   so that a row is read by neighbours; or else FALLBACK, if rows are short.  */
statements expand_with_teams (const statement &nest, statements fallback);

/* The host's code for LOOP, which has nests inside.  If each nest is too small
   to be worth a launch, one kernel runs the whole loop.  Otherwise LAUNCHING
   runs.  AFTER is the liveness after the loop.  */
statements avoid_small_launches (const statement &loop, const liveness &after,
                                 const machine &device,
                                 const statement &launching);

}

#endif
