/* Unrolling that brings a nest within the model's reach.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_UNROLLING_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_UNROLLING_H

#include "kernels/statements.h"

namespace starpu_gcc::ir::polyhedral
{

/* Write out the loops in LIST that have a few iterations and no loop inside, as
   over a stencil's neighbours.  */
void unroll_windows (statements &list);

/* A loop over time often has two arrays take turns, by swapping pointers or by
   a subscript such as `t % 2'.  If LOOP does, unroll it by two, so that each
   array has a fixed role in each step.  The statements that are returned must
   run after the loop.  */
statements unroll_turns (statement &loop);

/* Whether the counted LOOP stores through a subscript such as `t % 2'.  */
bool uses_parity (const statement &loop);

}

#endif
