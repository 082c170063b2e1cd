/* SPDX-License-Identifier: GPL-3.0-or-later */
/* STARPU_GCC_TARGET=cuda runs there every task that can, and the others on
   the CPU.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "cuda" } */

#include "aux/affine.h"

enum
{
  VECTORS = 32
};

int
main (void)
{
  static int x[VECTORS][LENGTH];

  for (int v = 0; v < VECTORS; v++)
    {
      fill_with_indices (x[v]);
#pragma starpu register x[v], LENGTH
      on_either (LENGTH, x[v], 2, v);
      on_cpu (LENGTH, x[v], 3, 0);
    }
  for (int v = 0; v < VECTORS; v++)
    {
#pragma starpu unregister x[v]
      CHECK (is_affine (x[v], 6, 3 * v));
    }
  CHECK (calls_through_cuda_funcs == VECTORS && calls_on_cpu == VECTORS);
  return 0;
}
