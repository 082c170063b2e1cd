/* Where the work-items of a group do different things.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_DIVERGENCE_H
#define STARPU_GCC_KERNELS_DIVERGENCE_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* A barrier of LAUNCH that only some of a group's work-items may reach, or a
   store that all of them make to one place; or null.  */
const statement *find_unsynchronised (const statement &launch);

}

#endif
