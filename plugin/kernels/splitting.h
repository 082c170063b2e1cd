/* Splitting a loop around the one iteration that the others depend on.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SPLITTING_H
#define STARPU_GCC_KERNELS_SPLITTING_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* In elimination and in shortest paths, every row uses the pivot's row, which
   is one of them.  If the iterations of LOOP are independent before an outer
   counter's value and after it, the result runs LOOP in three parts: before, at
   and after that value.  A loop that is the whole body of LOOP is split in the
   same way.  The assumptions that this needs are added to ASSUMED, and can be
   tested at the call.  */
std::optional<statement> split_at_pivot (const statement &loop,
                                         const surroundings &outside,
                                         assumptions &assumed);

}

#endif
