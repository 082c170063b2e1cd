/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task that only CUDA can run is an error where there is no GPU.  */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var CUDA_VISIBLE_DEVICES "-1" } */
/* { dg-shouldfail "no GPU" } */
/* { dg-output "starpu-gcc: error: .*on_cuda" } */

#include "aux/affine.h"

int
main (void)
{
  static int x[LENGTH];
#pragma starpu register x
  on_cuda (LENGTH, x, 2, 1);
#pragma starpu unregister x
  return 0;
}
