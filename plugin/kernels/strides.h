/* Finding the rows and planes in a flattened subscript.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_STRIDES_H
#define STARPU_GCC_KERNELS_STRIDES_H

#include "kernels/effects.h"
#include "kernels/polynomial.h"

namespace starpu_gcc::ir
{

/* Lists of strides, longest first, that the INDEXES of one array may be
   made of, in a loop with the effects VARYING.  A wrong guess does no harm: it
   only fails to give a proof.  */
std::vector<std::vector<polynomial>>
guess_strides (const std::vector<polynomial> &indexes, const effects &varying);

/* How many times the stride INNER fits in the stride OUTER.  */
polynomial row_length (const polynomial &outer, const polynomial &inner);

}

#endif
