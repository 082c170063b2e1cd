/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels.h"

#include <math.h>

static const uint64_t multiplier = 6364136223846793005;
static const uint64_t increment = 1442695040888963407;

uint64_t
spin (int trips, uint64_t x)
{
  for (int i = 0; i < trips; i++)
    x = multiplier * x + increment;
  return x;
}

uint64_t
leap (int trips, uint64_t x)
{
  for (uint64_t a = multiplier, c = increment; trips > 0; trips /= 2)
    {
      if (trips % 2)
        x = a * x + c;
      c *= a + 1;
      a *= a;
    }
  return x;
}

/* Y = Y - FACTOR X, in the rows from FIRST on.  */
static inline void
subtract (int first, int n, double factor, const double *x, double *y)
{
  for (int i = first; i < n; i++)
    y[i] -= factor * x[i];
}

static inline void
divide (int first, int n, double divisor, double *y)
{
  for (int i = first; i < n; i++)
    y[i] /= divisor;
}

void
tile_potrf (int n, double *a)
{
  for (int j = 0; j < n; j++)
    {
      for (int k = 0; k < j; k++)
        subtract (j, n, a[k * n + j], &a[k * n], &a[j * n]);
      divide (j, n, sqrt (a[j * n + j]), &a[j * n]);
    }
}

void
tile_trsm (int n, const double *l, double *a)
{
  for (int j = 0; j < n; j++)
    {
      for (int k = 0; k < j; k++)
        subtract (0, n, l[k * n + j], &a[k * n], &a[j * n]);
      divide (0, n, l[j * n + j], &a[j * n]);
    }
}

void
tile_syrk (int n, const double *a, double *c)
{
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      subtract (j, n, a[k * n + j], &a[k * n], &c[j * n]);
}

void
tile_gemm (int n, const double *a, const double *b, double *c)
{
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      subtract (0, n, b[k * n + j], &a[k * n], &c[j * n]);
}
