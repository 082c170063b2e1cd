/* Correct code that some device's compiler gets wrong.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_DRIVER_FAULTS_H
#define STARPU_GCC_KERNELS_DRIVER_FAULTS_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* Whether PoCL 3.1 may miscompile the counted LOOP by vectorising it.

   Its LLVM 15 follows a vector loop of 16 lanes or more with a narrower one,
   for the iterations that are left.  If that one needs the counter as a vector,
   it may start the vector from the loop's first value again.  So many lanes
   take data that is narrower than an int, and a counter that is only a term of
   subscripts is never made a vector.  */
bool trips_epilogue_fault (const statement &loop);

/* Whether PoCL 3.1 may miscompile the kernel with BODY by optimising it.

   On a CPU it turns the code between barriers into loops over the work-items.
   That goes wrong for some of the shapes that its optimiser makes: it loses
   stores, and keeps one copy of a variable that work-items count differently.
   Kernels with barriers are meant for GPUs, and a CPU runs them only on
   request, so there they can do without the optimiser.  */
bool trips_barrier_fault (const statements &body);

/* Whether PoCL 3.1 may miscompile LIST inside a loop that has barriers, even
   without its optimiser.  It does where a jump leaves another loop.  */
bool trips_jump_fault (const statements &list);

}

#endif
