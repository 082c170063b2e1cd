/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stencil's loops, and a run that times and checks them.  */

#ifndef SIMULATE_H
#define SIMULATE_H

#include "../arguments.h"
#include "advance.h"

#include <time.h>

/* Leave the result in RODS[STEPS % 2].  */
static void
simulate (int n, int blocks, int steps, double *rods[2])
{
  for (int step = 0; step < steps; step++)
    {
      const double *in = rods[step % 2];
      double *out = rods[(step + 1) % 2];
      for (int b = 0; b < blocks; b++)
        advance (n, &in[b * n], &out[b * n + 1]);
    }
    /* On several ranks, the time is to include bringing the result to all.  */
#pragma starpu wait
}

static double
seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Simulate the rod that the command line gives, print the time and the result,
   and return an exit status.  */
static int
time_and_check (int argc, char **argv)
{
  int n = size_argument (argc, argv, 1, 100000, 2000000);
  int blocks = size_argument (argc, argv, 2, 8, 1000);
  int steps = size_argument (argc, argv, 3, 50, 1000000);
  int cells = n * blocks;
  double *rods[2] = { new_rod (cells), new_rod (cells) };

  double start = seconds ();
  simulate (n, blocks, steps, rods);
  double elapsed = seconds () - start;

  double heat = 0;
  for (int i = 1; i <= cells; i++)
    heat += rods[steps % 2][i];
  int correct = rod_is_correct (cells, rods[steps % 2], steps);
  printf ("%.4f s, mean temperature %.9f (%s)\n", elapsed, heat / cells,
          correct ? "correct" : "WRONG");
  free (rods[0]);
  free (rods[1]);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
