/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A random linear system, and a main function that solves it with the
   factors that `factorise' leaves.  */

#ifndef EXAMPLES_LU_SYSTEM_H
#define EXAMPLES_LU_SYSTEM_H

#include "../arguments.h"
#include "../clock.h"
#include "steps.h"

#include <math.h>

static void factorise (int n, double *a, int lda, int *pivots, int block);

static inline int
smaller (int a, int b)
{
  return a < b ? a : b;
}

/* Fill A at random, and B so that the solution is all ones.  */
static void
make_system (int n, double *a, size_t lda, double *b)
{
  unsigned long state = 1;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      {
        state = state * 6364136223846793005UL + 1442695040888963407UL;
        a[j * lda + i] = (double)(state >> 40) / (1 << 24) - 0.5;
        b[i] += a[j * lda + i];
      }
}

/* Replace B with the solution.  Each panel has only its own exchanges of rows
   and those before it, so they are applied one panel at a time.  */
static void
solve (int n, const double *a, int lda, const int *pivots, int block, double *b)
{
  for (int k = 0; k < n; k += block)
    {
      int width = smaller (block, n - k);
      const double *panel = a + (size_t)k * lda + k;
      exchange_rows (n - k, 1, b + k, 0, width, pivots + k);
      cblas_dtrsv (CblasColMajor, CblasLower, CblasNoTrans, CblasUnit, width,
                   panel, lda, b + k, 1);
      cblas_dgemv (CblasColMajor, CblasNoTrans, n - k - width, width, -1,
                   panel + width, lda, b + k, 1, 1, b + k + width, 1);
    }
  cblas_dtrsv (CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, n, a, lda,
               b, 1);
}

int
main (int argc, char **argv)
{
  int n = size_argument (argc, argv, 1, 4000, 40000);
  int block = size_argument (argc, argv, 2, 200, 40000);
  int lda = n + 8;
  double *a = calloc ((size_t)lda * n, sizeof *a);
  double *b = calloc (n, sizeof *b);
  int *pivots = calloc (n, sizeof *pivots);
  if (!a || !b || !pivots)
    abort ();
  make_system (n, a, lda, b);

  double start = seconds_now ();
  factorise (n, a, lda, pivots, block);
  double elapsed = seconds_now () - start;

  solve (n, a, lda, pivots, block, b);
  int correct = 1;
  for (int i = 0; i < n; i++)
    correct &= fabs (b[i] - 1) < 1e-6;
  printf ("%.4f s, LU of order %d (%s)\n", elapsed, n,
          correct ? "correct" : "WRONG");
  free (a);
  free (b);
  free (pivots);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
