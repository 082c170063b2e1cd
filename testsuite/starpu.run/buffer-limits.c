/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Null, empty, huge and many buffers, on the CPU and on OpenCL.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-targets cpu opencl } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_LIMIT_OPENCL_MEM "64" } */

#include "aux/buffer-limits.h"
#include <string.h>

#ifdef STARPU_USE_OPENCL
static void copy_ends_opencl (int64_t n, const char from[n],
                              __attribute__ ((output)) char to[2])
    __attribute__ ((task_implementation ("opencl", copy_ends)));
#pragma starpu opencl copy_ends_opencl "aux/buffer-limits.cl" "copy_ends" 1

static void rotate_ten_opencl (TEN_BUFFERS)
    __attribute__ ((task_implementation ("opencl", rotate_ten)));
#pragma starpu opencl rotate_ten_opencl "aux/buffer-limits.cl" "rotate_ten" 1
#endif

int
main (void)
{
  check_buffer_limits (strcmp (getenv ("STARPU_GCC_TARGET"), "cpu") != 0);
  return 0;
}
