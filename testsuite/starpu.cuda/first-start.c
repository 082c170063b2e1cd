/* SPDX-License-Identifier: GPL-3.0-or-later */
/* StarPU measures the machine at its first start, and would then reset the GPU,
   which frees what the program has there.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_PERF_MODEL_DIR "unmeasured" } */

#include "../cuda-double/cuda-double.h"
#include "aux/affine.h"

int
main (void)
{
  int *own, value = 42;
  CHECK (cudaMalloc ((void **)&own, sizeof value) == cudaSuccess);
  CHECK (cudaMemcpy (own, &value, sizeof value, cudaMemcpyHostToDevice)
         == cudaSuccess);

  static int x[LENGTH];
  fill_with_indices (x);
#pragma starpu register x
  on_cuda (LENGTH, x, 2, 1);
#pragma starpu unregister x
  CHECK (is_affine (x, 2, 1));

  CHECK (!find_cuda_double () || find_cuda_double ()->take_counts ().resets == 0);
  value = 0;
  CHECK (cudaMemcpy (&value, own, sizeof value, cudaMemcpyDeviceToHost)
         == cudaSuccess);
  CHECK (value == 42);
  return 0;
}
