/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In a stencil on registered arrays, only the halos between a CPU block and a
   CUDA block move from step to step.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_NCPU "1" } */

#include "aux/copies.h"
#include "aux/kernels.h"

#include <string.h>

enum
{
  BLOCKS = 4,
  N = 1000,
  CELLS = BLOCKS * N + 2,
  STEPS = 6
};

/* Each cell takes its left neighbour's value if SIDE is 0, or its right one's
   if it is 2.  */
__attribute__ ((task)) static void
shift (int side, const int in[N + 2], __attribute__ ((output)) int out[N])
{
  memcpy (out, in + side, N * sizeof *out);
}

__attribute__ ((task_implementation ("cuda", shift))) static void
shift_cuda (int side, const int in[N + 2], __attribute__ ((output)) int out[N])
{
  queue_copy (N, in + side, out);
}

static int grids[2][CELLS], expected[2][CELLS];

/* The blocks from FIRST_ON_CUDA on run there.  */
static void
run_step (int step, int first_on_cuda)
{
  int side = step % 3 == 0 ? 0 : 2;
  const int *in = grids[step % 2];
  int *out = grids[1 - step % 2] + 1;
  for (int b = 0; b < BLOCKS; b++)
    if (b < first_on_cuda)
      {
#pragma starpu task target("cpu")
        shift (side, &in[b * N], &out[b * N]);
      }
    else
      {
#pragma starpu task target("cuda")
        shift (side, &in[b * N], &out[b * N]);
      }
#pragma starpu wait
  memcpy (expected[1 - step % 2] + 1, expected[step % 2] + side,
          BLOCKS * N * sizeof (int));
}

/* After the first steps have cut and placed the arrays, each moves HALOS cells
   in each direction.  */
static void
check_steps (int first_on_cuda, size_t halos)
{
  for (int step = 0; step < 4; step++)
    run_step (step, first_on_cuda);
  start_counting_copies ();
  for (int step = 0; step < STEPS; step++)
    {
      run_step (step, first_on_cuda);
      CHECK ((size_t)take_bus_transfers () == 2 * halos);
      if (!find_cuda_double ())
        continue;
      struct cuda_double_counts counts = find_cuda_double ()->take_counts ();
      CHECK (counts.to_device.bytes == halos * sizeof (int));
      CHECK (counts.to_host.bytes == halos * sizeof (int));
    }
}

int
main (void)
{
  for (int i = 0; i < CELLS; i++)
    grids[0][i] = grids[1][i] = expected[0][i] = expected[1][i] = i;
#pragma starpu register grids[0]
#pragma starpu register grids[1]
  check_steps (BLOCKS / 2, 1);
  check_steps (0, 0);
#pragma starpu unregister grids[0]
#pragma starpu unregister grids[1]
  CHECK (memcmp (grids, expected, sizeof grids) == 0);
  return 0;
}
