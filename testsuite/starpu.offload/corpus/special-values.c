/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reductions of NaNs, infinities and zeros of both signs.  */

#include "../aux/compare.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

OFFLOAD void
signed_zeros (int n, const float x[n], const int bin[n], float sums[3],
              float bins[8])
{
  sums[0] = sums[1] = sums[2] = -0.f;
  for (int i = 0; i < n; i++) // reduction
    {
      sums[0] += x[i] * 0;
      sums[1] += fabsf (x[i]) * -0.f;
      sums[2] -= x[i];
    }
  for (int k = 0; k < 8; k++) // independent
    bins[k] = -0.f;
  for (int i = 0; i < n; i++) // histogram
    bins[bin[i] % 8] += x[i] * 0;
}

OFFLOAD void
from_nan (int n, const double x[n], double result[2])
{
  double most = NAN;
  double least = NAN;
  for (int i = 0; i < n; i++) // reduction
    {
      most = fmax (most, x[i] == x[i] ? -INFINITY : x[i]);
      least = fmin (least, x[i] + NAN);
    }
  result[0] = most;
  result[1] = least;
}

/* Each way to write it keeps another of two zeros, or of a NaN and a number.  */
OFFLOAD void
extremes (int n, const float x[n], float result[4])
{
  float first = -1;
  float last = -1;
  for (int i = 0; i < n; i++) // reduction
    {
      if (x[i] > first)
        first = x[i];
      if (x[i] >= last)
        last = x[i];
      result[2] = MAX (result[2], x[i]);
      result[3] = MAX (x[i], result[3]);
    }
  result[0] = first;
  result[1] = last;
}

OFFLOAD void
row_maxima (int n, int m, const float x[n][m], float most[n])
{
  for (int i = 0; i < n; i++) // parallel
    {
      float found = x[i][0];
      for (int j = 1; j < m; j++)
        found = MAX (found, x[i][j]);
      most[i] = found;
    }
}

#define MAX_ONCE(a, b) ({ __typeof__ (a) x_ = (a), y_ = (b); MAX (x_, y_); })

OFFLOAD void
through_macro (int n, const float x[n], const int k[n], float most[1], int bins[8])
{
  for (int i = 0; i < n; i++) // reduction
    *most = MAX_ONCE (*most, x[i]);
  for (int i = n; i-- > 0;) // histogram
    bins[k[i] & 7] = MAX_ONCE (bins[k[i] & 7], k[i]);
}

/* These two overwrite what they compare.  */
OFFLOAD void
relax (int n, int m, const double force[n][m], double u[n][m], double change[1])
{
  for (int i = 0; i < n; i++)   // reduction
    for (int j = 0; j < m; j++) // reduction
      {
        double step = force[i][j] * u[i][j];
        u[i][j] += step;
        change[0] = MAX (change[0], step);
      }
}

OFFLOAD void
scale (int n, float factor, float x[n], float least[1])
{
  for (int i = 0; i < n; i++) // reduction
    {
      x[i] *= factor;
      if (x[i] <= least[0])
        least[0] = x[i];
    }
}

OFFLOAD void
peaks (int n, const float x[n], const int bin[n], float most[16])
{
  for (int i = 0; i < n; i++) // histogram
    most[bin[i] % 16] = MAX (most[bin[i] % 16], x[i]);
}

/* What is compared depends on a store that may not happen.  */
OFFLOAD void
beyond_checking (int n, float x[n], float y[n], float most[1])
{
  for (int i = 0; i < n; i++) // parallel
    y[i] = x[i] * 2;
  for (int i = 0; i < n; i++) // sequential
    {
      float old = x[i];
      if (old > 0)
        x[i] = -old;
      most[0] = MAX (most[0], x[i] + old);
    }
}

/* Neither of these is an accumulation.  */
OFFLOAD void
truncating (int n, const float x[n], int k[n], int result[2])
{
  int left = 10;
  int most = 0;
  for (int i = 0; i < n; i++) // sequential
    left += x[i];
  result[0] = left;
  for (int i = n; i > 0; i--) // sequential
    most = (signed char)(most < k[i - 1] ? k[i - 1] : most);
  result[1] = most;
  for (int i = 0; i < n; i++) // parallel
    k[i] += left;
}

static void
make_calls (int length, int n, int m, int p)
{
  SPECIAL (signed_zeros (length, F[0], K[0], F[1], F[2]));
  SPECIAL (from_nan (length, D[0], D[1]));
  SPECIAL (extremes (length, F[1], F[2] + n));
  SPECIAL (through_macro (length, F[1], K[0], F[2] + p, K[1]));
  if (m > 0)
    SPECIAL (row_maxima (n, m, (void *)F[1], F[2]));
  SPECIAL (relax (n, m, (void *)D[0], (void *)D[1], D[2] + p));
  SPECIAL (scale (length, -2, F[1], F[2] + p));
  SPECIAL (peaks (length, F[1], K[0], F[2]));
  SPECIAL (beyond_checking (length, F[0], F[1], F[2]));
  SUMMED (truncating (length, F[0], K[0], K[1]));
}
