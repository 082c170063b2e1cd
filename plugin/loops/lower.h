/* Turning each loop that follows `#pragma starpu parallel' into a function and
   a call of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_LOWER_H
#define STARPU_GCC_LOOPS_LOWER_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* Do so for the whole file.  The loops that are in generated kernels, at the
   places IN_KERNELS, have other rules: one that breaks ours runs in order on
   the CPU.  */
void lower_parallel_loops (const std::set<location_t> &in_kernels);

}

#endif
