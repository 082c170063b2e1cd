/* Giving each iteration its own copy of a variable, so that its loop may be
   distributed.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_EXPANSION_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_EXPANSION_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir::polyhedral
{

/* Give the iterations in LOOP an element each in place of the scalars, and a
   row each in place of the temporary arrays, that they carry past or into inner
   loops.  The result allocates those.  None is much larger than some buffer
   that the nest uses.  LENGTHS are the buffers'.  */
statements expand_variables (statement &loop, const liveness &after,
                             const expr_map &lengths);

}

#endif
