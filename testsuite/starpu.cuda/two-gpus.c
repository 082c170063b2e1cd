/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls are shared between two GPUs, and their data follows them.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var CUDA_DOUBLE_DEVICES "2" } */

#include "../starpu.run/aux/check.h"
#include "aux/kernels.h"

#include <starpu.h>

enum
{
  BLOCKS = 24,
  N = 1 << 17,
  STEPS = 4
};

static unsigned devices_used __attribute__ ((untracked));

__attribute__ ((task)) void shift (const int from[N], int to[N]);

__attribute__ ((task_implementation ("cuda", shift))) void
shift_cuda (const int from[N], int to[N])
{
  int device = starpu_worker_get_devid (starpu_worker_get_id ());
  __atomic_or_fetch (&devices_used, 1U << device, __ATOMIC_RELAXED);
  queue_copy (N, from, to);
  queue_affine (N, to, 1, 1);
}

static int grids[2][BLOCKS][N];

int
main (void)
{
  for (int b = 0; b < BLOCKS; b++)
    for (int i = 0; i < N; i++)
      grids[0][b][i] = b * N + i;
  for (int step = 0; step < STEPS; step++)
    for (int b = 0; b < BLOCKS; b++)
      shift (grids[step % 2][(b + 1) % BLOCKS], grids[1 - step % 2][b]);
#pragma starpu wait
  for (int b = 0; b < BLOCKS; b++)
    for (int i = 0; i < N; i++)
      CHECK (grids[STEPS % 2][b][i] == (b + STEPS) % BLOCKS * N + i + STEPS);
  CHECK (__builtin_popcount (devices_used) >= 2
         || starpu_cuda_worker_get_count () == 1);
  return 0;
}
