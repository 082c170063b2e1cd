/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asking for CUDA where there is no GPU is an error.  */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var CUDA_VISIBLE_DEVICES "-1" } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "cuda" } */
/* { dg-shouldfail "no GPU" } */
/* { dg-output "starpu-gcc: error: .*STARPU_GCC_TARGET" } */

#include "aux/affine.h"

int
main (void)
{
  static int x[LENGTH];
#pragma starpu register x
  on_either (LENGTH, x, 2, 1);
#pragma starpu unregister x
  return 0;
}
