/* Turning each loop that follows `#pragma starpu parallel' into a function and
   a call of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_LOWER_H
#define STARPU_GCC_LOOPS_LOWER_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* Lower the parallel loops of the whole file.  IN_KERNELS has the locations of
   the loops that are also in generated kernels.  Those have other rules, so one
   that breaks the rules for the CPU just runs in order there.  */
void lower_parallel_loops (const std::set<location_t> &in_kernels);

}

#endif
