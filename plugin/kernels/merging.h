/* Saving launches of one work-item.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_MERGING_H
#define STARPU_GCC_KERNELS_MERGING_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* Merge each short kernel of one work-item in PLAN into a neighbouring kernel
   whose `ends_alone' is set.  So the second kernel of a reduction also sets the
   total's first value, and stores the result.  */
void merge_launches (statements &plan);

}

#endif
