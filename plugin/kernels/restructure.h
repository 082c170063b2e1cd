/* Distributing and interchanging loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_RESTRUCTURE_H
#define STARPU_GCC_KERNELS_RESTRUCTURE_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* The place before a statement of a loop's body.  */
struct cut
{
  /* Whether the loop may be split in two at this place.  */
  bool legal = true;
  /* The scalars that the first loop would have to keep for the second.  */
  expr_set crossing;
};

/* The cut before each statement of LOOP's body.  The first cut is of no use.
   The assumptions that the cuts need are added to ASSUMED, and can be tested at
   the call.  */
std::vector<cut> find_cuts (const statement &loop, const surroundings &outside,
                            assumptions &assumed);

/* Distribute LOOP into one loop for each run of statements.  STARTS has the
   index at which each run begins.  The result begins by allocating arrays for
   the scalars that cross CUTS.  */
statements distribute (const statement &loop, const std::vector<cut> &cuts,
                       const std::vector<size_t> &starts);

/* The nests that are LOOP with one of its inner loops outermost.  Such a nest
   does what LOOP does if its outer loop has no dependence.  */
std::vector<statement> interchanges (const statement &loop,
                                     const surroundings &outside);

/* Whether the statements of BODY before the last only set scalars, which each
   iteration of that last one, a loop, could as well set itself.  */
bool ends_in_sole_loop (const statements &body);

}

#endif
