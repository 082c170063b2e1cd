/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A call stays on the CPU if the device may have no room to join its pieces.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_LIMIT_CUDA_MEM "48" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "../starpu.run/aux/check.h"
#include "aux/kernels.h"

enum
{
  HALF = 1 << 20,
  /* More than the CPU's trials.  */
  STEPS = 10
};

__attribute__ ((task)) static void
add (int n, int x[n], int factor, int offset)
{
  for (int i = 0; i < n; i++)
    x[i] = factor * x[i] + offset;
}

void queue_affine (int n, int x[n], int factor, int offset)
    __attribute__ ((task_implementation ("cuda", add)));

static int x[2 * HALF];

int
main (void)
{
#pragma starpu register x
  for (int step = 0; step < STEPS; step++)
    {
#pragma starpu task target("cuda")
      add (HALF, x, 1, 1);
      add (2 * HALF, x, 1, 10);
    }
#pragma starpu unregister x
  CHECK (calls_through_cuda_funcs == STEPS);
  for (int i = 0; i < 2 * HALF; i++)
    CHECK (x[i] == STEPS * (i < HALF ? 11 : 10));
  return 0;
}
