/* Usage: product ORDER
   Print the seconds of this process's first matrix product: three plain loops,
   or with WITH_OPENBLAS the library's.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "clock.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_OPENBLAS
#include <cblas.h>

static void
multiply (int n, const double a[n][n], const double b[n][n], double c[n][n])
{
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, *a, n, *b,
               n, 1, *c, n);
}
#else
__attribute__ ((task, offload)) static void
multiply (int n, const double a[n][n], const double b[n][n], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}
#endif

int
main (int argc, char **argv)
{
  int n = argc > 1 ? (int)strtol (argv[1], NULL, 10) : 1;
  double (*matrices)[n][n] = malloc (3 * sizeof *matrices);
  if (!matrices)
    return EXIT_FAILURE;
  for (int m = 0; m < 3; m++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        matrices[m][i][j] = (i + m * j) % 7;

  double start = seconds_on (CLOCK_MONOTONIC);
  multiply (n, matrices[0], matrices[1], matrices[2]);
  printf ("%.6f\n", seconds_on (CLOCK_MONOTONIC) - start);

  int is_right = 1;
  for (int i = 0; i < n; i++)
    {
      int j = i * 37 % n;
      double sum = (i + 2 * j) % 7;
      for (int k = 0; k < n; k++)
        sum += matrices[0][i][k] * matrices[1][k][j];
      is_right &= sum == matrices[2][i][j];
    }
  free (matrices);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
