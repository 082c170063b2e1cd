/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An executable with CUDA implementations runs where there is no GPU.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var CUDA_VISIBLE_DEVICES "-1" } */

#include "aux/affine.h"

int
main (void)
{
  int x[LENGTH] __attribute__ ((heap_allocated));
  fill_with_indices (x);

#pragma starpu register x
  on_either (LENGTH, x, 2, 1);
#pragma starpu unregister x

  CHECK (is_affine (x, 2, 1));
  CHECK (calls_on_cpu == 1 && calls_through_cuda_funcs == 0);
  return 0;
}
