/* Print the seconds that a stencil takes on grids that are larger than the
   caches, and a sum of its result.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "clock.h"

#include <math.h>
#include <stdio.h>

enum
{
  order = 6000,
  time_steps = 20
};

static double grids[2][order][order];

#ifdef _OPENMP
#define OFFLOAD
#define PARALLEL_FOR _Pragma ("omp parallel for")
#else
#define OFFLOAD __attribute__ ((task, offload))
#define PARALLEL_FOR
#endif

OFFLOAD static void
relax (int steps, int n, double a[n][n], double b[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      PARALLEL_FOR
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          b[i][j]
              = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
      PARALLEL_FOR
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          a[i][j]
              = 0.25 * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]);
    }
}

int
main (void)
{
  for (int i = 0; i < order; i++)
    for (int j = 0; j < order; j++)
      grids[0][i][j] = grids[1][i][j] = (i * j) % 11;

  double start = seconds_on (CLOCK_MONOTONIC);
  relax (time_steps, order, grids[0], grids[1]);
  double seconds = seconds_on (CLOCK_MONOTONIC) - start;

  double sum = 0;
  for (int i = 0; i < order; i++)
    for (int j = 0; j < order; j++)
      sum += grids[0][i][j] * (j % 5);
  printf ("%.6f %.9f\n", seconds, log (sum));
  return 0;
}
