/* Making nodes, for the two files that build expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_NODES_H
#define STARPU_GCC_KERNELS_NODES_H

#include "kernels/expressions.h"

namespace starpu_gcc::ir
{

/* The one node that is equal to WANTED, with nothing folded.  */
expr intern (const node &wanted);

}

#endif
