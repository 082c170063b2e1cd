/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A chain of CUDA, CPU and OpenCL tasks over one buffer makes no needless
   copy.  StarPU drops the OpenCL device whose index is a CUDA device's, so
   PoCL offers two.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-require opencl } */
/* { dg-set-target-env-var STARPU_NCPU "1" } */
/* { dg-set-target-env-var STARPU_OPENCL_ON_CPUS "1" } */
/* { dg-set-target-env-var POCL_DEVICES "pthread pthread" } */

#include "aux/affine.h"
#include "aux/copies.h"

enum
{
  EXIT_SKIPPED = 77
};

static void on_opencl (int n, int *x, int factor, int offset)
    __attribute__ ((task));
static void on_opencl_implementation (int n, int *x, int factor, int offset)
    __attribute__ ((task_implementation ("opencl", on_opencl)));
#pragma starpu opencl on_opencl_implementation "aux/affine.cl" "affine" 64

int
main (void)
{
  static int x[LENGTH];
  fill_with_indices (x);

#pragma starpu initialize
#pragma starpu register x
  /* A machine's only GPU cannot be both kinds of worker.  */
  if (starpu_opencl_worker_get_count () == 0)
    return EXIT_SKIPPED;
  start_counting_copies ();

  on_cuda (LENGTH, x, 2, 1); /* Host to CUDA.  */
  on_cuda (LENGTH, x, 3, 0); /* No copy.  */
  on_cpu (LENGTH, x, 1, 4); /* CUDA to host.  */
  on_opencl (LENGTH, x, 5, 0); /* Host to OpenCL.  */
  on_opencl (LENGTH, x, 1, 2); /* No copy.  */
  on_cuda (LENGTH, x, -1, 7); /* OpenCL to host, and host to CUDA.  */
#pragma starpu unregister x

  CHECK (is_affine (x, -30, -30));
  check_copies (sizeof x, 2, 2, 2);
  return 0;
}
