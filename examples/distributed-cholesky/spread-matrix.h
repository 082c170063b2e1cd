/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The test problem of ../cholesky, where no rank has the whole matrix.  Nothing
   here is a task.  */

#ifndef SPREAD_MATRIX_H
#define SPREAD_MATRIX_H

#include "../cholesky/matrix.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Block-cyclic: the squarest grid of RANKS, repeated over the tiles.  */
static inline int
tile_owner (int row, int column, int ranks)
{
  int width = (int)sqrt (ranks);
  while (ranks % width != 0)
    width--;
  return row % (ranks / width) * width + column % width;
}

/* Y = Y + A X, or Y + A' X if TRANSPOSED.  */
static inline void
tile_gemv (int n, int transposed, const double *a, const double *x, double *y)
{
  cblas_dgemv (CblasColMajor, transposed ? CblasTrans : CblasNoTrans, n, n, 1,
               a, n, x, 1, 1, y, 1);
}

/* The same for the whole lower triangle A, with Y in place on all ranks.  */
typedef void multiplication (const struct matrix *a, int transposed,
                             const double *x, double *y);

/* Run FACTORISE on A, and return an exit status.  RANK 0 prints the time, and
   |A x - L L' x| / |A x|, for which only vectors cross ranks.  */
static inline int
time_and_check_spread (const struct matrix *a, int rank,
                       void (*factorise) (const struct matrix *),
                       multiplication *multiply)
{
  int order = order_of (a);
  double (*vectors)[order] = calloc (4, sizeof *vectors);
  if (!vectors)
    {
      perror ("cholesky");
      exit (EXIT_FAILURE);
    }
  double *x = vectors[0], *ax = vectors[1], *lx = vectors[2], *llx = vectors[3];

  /* The triangle and its transpose both have the diagonal.  */
  for (int i = 0; i < order; i++)
    {
      x[i] = cos (i);
      ax[i] = -original_element (order, i, i) * x[i];
    }
  multiply (a, 0, x, ax);
  multiply (a, 1, x, ax);

  double start = wall_seconds ();
  factorise (a);
  double elapsed = wall_seconds () - start;

  multiply (a, 1, x, lx);
  multiply (a, 0, lx, llx);
  cblas_daxpy (order, -1, ax, 1, llx, 1);
  double error = cblas_dnrm2 (order, llx, 1) / cblas_dnrm2 (order, ax, 1);
  free (vectors);
  return rank == 0 ? report_factorisation (order, elapsed, error)
                   : EXIT_SUCCESS;
}

#endif
