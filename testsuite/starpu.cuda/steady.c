/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ordinary memory goes to the device through pinned memory and stays there, and
   a steady loop neither allocates nor waits, even if it gathers its buffers.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */

#include "aux/copies.h"
#include "aux/kernels.h"

#include <stdlib.h>

/* Each half has more chunks than there are pinned buffers, and part of one.  */
enum
{
  HALF = (6 << 20) + 1009,
  STEPS = 3
};

__attribute__ ((task)) void add (int n, int x[n], int factor, int offset);

__attribute__ ((task_implementation ("cuda", add))) void
add_cuda (int n, int x[n], int factor, int offset)
{
  queue_affine (n, x, factor, offset);
}

/* The last call runs across the cut between the halves.  */
static void
run_step (int *x)
{
  add (HALF, x, 1, 1);
  add (HALF, x + HALF, 1, 2);
  add (2 * HALF, x, 1, 10);
}

int
main (void)
{
  const struct cuda_double *cuda = find_cuda_double ();
  int *x = malloc (2 * HALF * sizeof *x);
  for (int i = 0; i < 2 * HALF; i++)
    x[i] = i;
  start_counting_copies ();
#pragma starpu register x 2 * HALF
  run_step (x);
#pragma starpu wait
  if (cuda)
    {
      struct cuda_double_counts counts = cuda->take_counts ();
      CHECK (counts.to_device.bytes >= 2 * HALF * sizeof *x);
      CHECK (counts.pageable.copies == 0);
    }

  take_bus_transfers ();
  for (int step = 0; step < STEPS; step++)
    run_step (x);
#pragma starpu wait
  CHECK (take_bus_transfers () == 0);
  if (cuda)
    {
      struct cuda_double_counts counts = cuda->take_counts ();
      CHECK (counts.within_device.copies > 0);
      CHECK (counts.allocations == 0 && counts.waits == 0);
    }

#pragma starpu unregister x
  CHECK (!cuda || cuda->take_counts ().pageable.copies == 0);
  for (int i = 0; i < 2 * HALF; i++)
    CHECK (x[i] == i + (STEPS + 1) * (i < HALF ? 11 : 12));
  free (x);
  return 0;
}
