/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With no history, a large offloaded call goes to the GPU and a small one does
   not.  The CPUs get no trial that they cannot win.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options -ldl } */
/* { dg-targets cuda } */

#include "aux/copies.h"

#include <stdlib.h>

enum
{
  LARGE = 1 << 20,
  SMALL = 100,
  CALLS = 12
};

__attribute__ ((task, offload)) static void
increment (int n, int x[n])
{
  for (int i = 0; i < n; i++)
    x[i]++;
}

/* By its loops' bounds it is seconds of work, and so even the double wins.  */
__attribute__ ((task, offload)) static void
settle (int n, int x[n], int rounds)
{
  for (int i = 0; i < n; i++)
    {
      if (x[i] < 0)
        for (int j = 0; j < rounds; j++)
          for (int k = 0; k < rounds; k++)
            x[i] = x[i] / 2 + j % (k + 1);
      x[i]++;
    }
}

__attribute__ ((task, offload)) static void
clear_tile (int rows, int columns, int *tile, int stride)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      tile[i * stride + j] = 0;
}

static int x[LARGE], y[SMALL];

int
main (void)
{
  unsetenv ("STARPU_GCC_TARGET");
  const struct cuda_double *cuda = find_cuda_double ();
  start_counting_copies ();
  increment (SMALL, x);
#pragma starpu wait
  CHECK (take_bus_transfers () == 0);
  increment (LARGE, x);
#pragma starpu wait
  CHECK (x[0] == 2 && x[LARGE - 1] == 1);
  CHECK (take_bus_transfers () > 0);
  CHECK (!cuda || cuda->take_counts ().kernels > 0);

  /* Sending so many rows would take longer than the CPUs do.  */
  clear_tile (LARGE / 64, 60, x, 64);
#pragma starpu wait
  CHECK (x[64] == 0 && x[127] == 1 && take_bus_transfers () == 0);

  for (int i = 0; i < CALLS; i++)
    settle (SMALL, y, 1 << 15);
#pragma starpu wait
  CHECK (y[0] == CALLS && y[SMALL - 1] == CALLS);
  /* There and back, once.  */
  CHECK (take_bus_transfers () == 2);
  return 0;
}
