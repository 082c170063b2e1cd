/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A test problem for a stencil: a rod that conducts heat, and reacts faster
   where it is hotter.  Nothing here is a task.  */

#ifndef ROD_H
#define ROD_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* One step of N cells.  IN has one more cell at each end.  */
static inline void
advance_cells (int n, const double *in, double *out)
{
  for (int i = 0; i < n; i++)
    out[i] = 0.25 * (in[i] + in[i + 2]) + 0.5 * in[i + 1]
             + 1e-4 * exp (-in[i + 1] * in[i + 1]);
}

/* Return CELLS uneven temperatures, between two ends that stay at 0.  */
static inline double *
new_rod (int cells)
{
  double *rod = calloc (cells + 2, sizeof *rod);
  if (!rod)
    {
      perror ("rod");
      exit (EXIT_FAILURE);
    }
  for (int i = 1; i <= cells; i++)
    rod[i] = (double)(i * 37L % 101) / 100;
  return rod;
}

/* Whether ROD is what STEPS plain loops make of a new one.  A device's exp may
   round otherwise.  */
static inline int
rod_is_correct (int cells, const double *rod, int steps)
{
  double *expected[2] = { new_rod (cells), new_rod (cells) };
  int correct = 1;

  for (int step = 0; step < steps; step++)
    advance_cells (cells, expected[step % 2], expected[(step + 1) % 2] + 1);
  for (int i = 0; i < cells + 2; i++)
    correct &= fabs (rod[i] - expected[steps % 2][i]) < 1e-11;
  free (expected[0]);
  free (expected[1]);
  return correct;
}

#endif
