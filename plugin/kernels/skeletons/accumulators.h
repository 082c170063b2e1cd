/* Keeping in a register what a loop accumulates in a buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_ACCUMULATORS_H
#define STARPU_GCC_KERNELS_SKELETONS_ACCUMULATORS_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* Have the loops in LIST, which one work-item runs, accumulate in variables
   rather than in buffers.  */
void keep_accumulators_in_variables (statements &list);

}

#endif
