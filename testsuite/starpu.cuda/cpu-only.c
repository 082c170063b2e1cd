/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program with no device code leaves the GPUs alone, at its first start too.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options -ldl } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_PERF_MODEL_DIR "unmeasured" } */

#include "../cuda-double/cuda-double.h"
#include "../starpu.run/aux/check.h"

__attribute__ ((task)) static void
set (int x[1])
{
  x[0] = 7;
}

int
main (void)
{
  int x = 0, devices = 0;
#pragma starpu initialize
  set (&x);
  CHECK (x == 7);
  CHECK (!find_cuda_double ()
         || find_cuda_double ()->take_counts ().devices_used == 0);
  /* The program itself still finds them.  */
  CHECK (cudaGetDeviceCount (&devices) == cudaSuccess && devices > 0);
  return 0;
}
