/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls that touch little of a large reduction share its private copies, or
   update it in place.  Whatever else uses the array sees all earlier calls.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options "-pthread" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "random" } */
/* { dg-set-target-env-var STARPU_NCPU "3" } */

#include "aux/check.h"

#include <pthread.h>
#include <string.h>

enum
{
  CELLS = 70000,
  GRIDS = 11,
  UPDATES = 300
};

#define FOR_EACH_CELL(i, seed, n)                                              \
  for (long k = 0, i = seed % n; k < UPDATES; k++, i = (i * 31 + k) % n)

__attribute__ ((task)) static void
deposit (int seed, double weight, int n, __attribute__ ((reduction ("+"))) double grid[n])
{
  FOR_EACH_CELL (i, seed, n)
    grid[i] += weight;
}

__attribute__ ((task)) static void
scale (int seed, int n, __attribute__ ((reduction ("*"))) double grid[n])
{
  FOR_EACH_CELL (i, seed, n)
    grid[i] *= -1;
}

/* It has a small reduction too, and reads another grid.  */
__attribute__ ((task)) static void
raise_to (int seed, const double level[1], int n,
          __attribute__ ((reduction ("max"))) double grid[n],
          __attribute__ ((reduction ("+"))) long count[1])
{
  FOR_EACH_CELL (i, seed, n)
    if (*level > grid[i])
      grid[i] = *level;
  ++*count;
}

__attribute__ ((task)) static void
digest (int n, const double grid[n], double result[1])
{
  for (int i = 0; i < n; i += 3)
    *result += grid[i] * (i % 5);
}

static double grids[GRIDS][CELLS];

/* These sums are exact, so the sequential program gives the same.  */
static void
mix_with_other_uses (void)
{
  double result = 0;
  long count = 0;
  unsigned chance = 1;
#pragma starpu register grids[0]
  for (int step = 0; step < 1500; step++)
    {
      chance = chance * 1103515245 + 12345;
      double *grid = grids[(chance >> 8) % (step < 700 ? 2 : GRIDS)];
      switch ((chance >> 16) % 24)
        {
        case 0:
          digest (CELLS, grid, &result);
          break;
        case 1:
          scale (step, CELLS, grid);
          break;
        case 2:
          deposit (step, 2, CELLS / 2, grid + step);
          break;
        case 3:
          raise_to (step, &grids[0][step], CELLS, grids[1], &count);
          break;
        case 4:
#pragma starpu wait grid, CELLS
          if (grid != grids[0])
            grid[step] += grid[1] > 0;
          break;
        case 5:
#pragma starpu acquire grids[0]
          deposit (step, 1, CELLS, grids[0]);
          grids[0][step]++;
#pragma starpu release grids[0]
          break;
        default:
          deposit (step, 1, CELLS, grid);
        }
    }
#pragma starpu unregister grids[0]
  for (int i = 0; i < GRIDS; i++)
    digest (CELLS, grids[i], &result);
#pragma starpu wait
  printf ("%.17g %ld\n", result, count);
}

/* These round, and the calls' routes differ.  The last ones are left pending. */
static void *
add_fractions (void *grid)
{
  for (int step = 1; step <= 200; step++)
    deposit (step % 3, 1. / step, CELLS, grid);
  return NULL;
}

int
main (void)
{
  mix_with_other_uses ();

  memset (grids, 0, sizeof grids);
  add_fractions (grids[0]);
  add_fractions (grids[1]);
  pthread_t thread;
  pthread_create (&thread, NULL, add_fractions, grids[2]);
  pthread_join (thread, NULL);
#pragma starpu wait
  CHECK (grids[0][0] > 1);
  CHECK (memcmp (grids[0], grids[1], sizeof grids[0]) == 0);
  CHECK (memcmp (grids[0], grids[2], sizeof grids[0]) == 0);
  return 0;
}
