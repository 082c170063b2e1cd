/* The part of a loop that computes one variable.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SLICES_H
#define STARPU_GCC_KERNELS_SLICES_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* A loop that gives a variable the value that the original would, and changes
   nothing else.  It may run before the original.  */
struct slice
{
  statement loop;
  /* Whether the slice may also run after the original loop, because it reads
     nothing that the original changes.  */
  bool may_follow;
  /* What it relies on, which is known at the call.  */
  assumptions assumed;
};

/* The slice of LOOP for the scalar RESULT, if there is one.  No iteration of
   LOOP reads what another writes, other than in RESULT and in reductions.  */
std::optional<slice> slice_for (const statement &loop, expr result,
                                const surroundings &outside);

}

#endif
