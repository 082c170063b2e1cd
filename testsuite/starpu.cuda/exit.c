/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Exit finishes pending CUDA tasks, while CUDA can still be used.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=serialised" } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-output "finished" } */

#include "aux/affine.h"

__attribute__ ((task)) static void
conclude (const int *x)
{
  CHECK (is_affine (x, 6, 3));
  puts ("finished");
}

int
main (void)
{
  static int x[LENGTH];
  fill_with_indices (x);

#pragma starpu register x
  on_cuda (LENGTH, x, 2, 1);
  on_cuda (LENGTH, x, 3, 0);
  conclude (x);
  return 0;
}
