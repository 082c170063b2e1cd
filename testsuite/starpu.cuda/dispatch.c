/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An implementation from nvcc is called through cuda_funcs, with device
   pointers, also into the middle of registered memory.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_NCPU "0" } */

#include "aux/affine.h"

int
main (void)
{
  static int x[LENGTH];
  static int longer[3 + LENGTH];
  fill_with_indices (x);
  fill_with_indices (longer + 3);

#pragma starpu register x
#pragma starpu register longer
  on_either (LENGTH, x, 2, 1);
  on_either (LENGTH, x, 3, -5);
  on_either (LENGTH, longer + 3, 7, 4);
#pragma starpu unregister x
#pragma starpu unregister longer

  CHECK (is_affine (x, 6, -2));
  CHECK (all_equal (longer, 3, 0) && is_affine (longer + 3, 7, 4));
  CHECK (calls_through_cuda_funcs == 3 && calls_on_cpu == 0);
  return 0;
}
