/* Splitting a loop around the one iteration that the others depend on.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SPLITTING_H
#define STARPU_GCC_KERNELS_SPLITTING_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* In elimination and in shortest paths, all rows use the pivot's, which is one
   of them.  If LOOP is independent before an outer counter's value and after
   it, the result runs it in three parts, as it does any such loop that is all
   of its body.  What that relies on is added to ASSUMED, and is known at the
   call.  */
std::optional<statement> split_at_pivot (const statement &loop,
                                         const surroundings &outside,
                                         assumptions &assumed);

}

#endif
