/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stencil's task.  */

#ifndef ADVANCE_H
#define ADVANCE_H

#include "rod.h"

/* IN is a block and its halo, so it overlaps the neighbouring blocks.  */
__attribute__ ((task)) static void
advance (int n, const double in[n + 2], __attribute__ ((output)) double out[n])
{
  advance_cells (n, in, out);
}

#ifdef STARPU_USE_OPENCL
__attribute__ ((task_implementation ("opencl", advance))) static void
advance_opencl (int n, const double in[n + 2], double out[n]);

/* clang-format off */
#pragma starpu opencl advance_opencl "advance.cl" "advance_kernel" 4096
/* clang-format on */
#endif

#endif
