/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tasks of examples/cholesky, two of which also get a CUDA kernel.
   Usage: gpu-cholesky [ORDER [TILE-ORDER]]  */

#include "../../examples/cholesky/factorise.h"
#include "cholesky.h"

/* clang-format off */
__attribute__ ((task_implementation ("cuda", syrk))) static void
syrk_cuda (int n, const double a[n * n], double c[n * n])
{
  calls_on_gpu++;
#pragma starpu launch "tiles.cu", "syrk_kernel", \
  global(THREADS_FOR (n), THREADS_FOR (n)), local(BLOCK_SIDE, BLOCK_SIDE)
}

__attribute__ ((task_implementation ("cuda", gemm))) static void
gemm_cuda (int n, const double a[n * n], const double b[n * n], double c[n * n])
{
  calls_on_gpu++;
#pragma starpu launch "tiles.cu", "gemm_kernel", \
  global(THREADS_FOR (n), THREADS_FOR (n)), local(BLOCK_SIDE, BLOCK_SIDE)
}
/* clang-format on */

/* The time includes bringing the result back.  */
static void
factorise_and_wait (const struct matrix *a)
{
  factorise (a);
#pragma starpu wait
}

int
main (int argc, char **argv)
{
  need_gpu ();
#pragma starpu initialize
  return time_and_check_pinned (factorise_and_wait, argc, argv);
}
