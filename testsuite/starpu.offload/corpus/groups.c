/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the work-items of a group share: whole loops of small nests, and copies
   of histograms.  */

#include "../aux/compare.h"

/* One work-item stores the pivot, and all of them read it.  */
OFFLOAD void
small_cholesky (int n, float a[n][n])
{
  for (int k = 0; k < n; k++) // sequential
    {
      float diagonal = a[k][k];
      if (diagonal != 0)
        a[k][k] = sqrtf (fabsf (diagonal) + 1);
      float pivot = a[k][k];
      for (int i = k + 1; i < n; i++) // parallel
        a[i][k] /= pivot;
      for (int i = k + 1; i < n; i++)    // parallel
        for (int j = k + 1; j <= i; j++) // parallel
          a[i][j] = a[i][j] * .5f - a[i][k] * a[j][k];
    }
}

OFFLOAD void
until_the_end (int n, float time[1], float x[n])
{
  while (time[0] < 1.5f) // sequential
    {
      for (int i = 0; i < n; i++) // parallel
        x[i] += time[0] * x[i];
      time[0] += .25f;
    }
}

/* Each work-item needs its own `total' and `flag'.  */
OFFLOAD void
normalize (int n, unsigned a[n], unsigned b[n], int flags[3])
{
  unsigned *from = a;
  unsigned *to = b;
  for (int step = 0; step < 3; step++) // sequential
    {
      unsigned total = 1;
      int flag = 0;
      for (int i = 0; i < n; i++) // reduction
        {
          total += from[i];
          flag |= 1;
        }
      for (int i = 0; i < n; i++) // parallel
        to[i] = from[i] * 7 + total;
      flags[step] = flag;
      unsigned *swapped = from;
      from = to;
      to = swapped;
    }
}

/* Between two steps' nests, a jump leaves a loop.  */
OFFLOAD void
jump_between_nests (int n, int step, unsigned a[n], unsigned b[32])
{
  for (int t = 0; t < 3; t++) // sequential
    {
      for (int i = 0; i < n; i++) // parallel
        a[i] = a[i] * 3 + b[t];
      for (int tile = 0; tile < 5; tile += step)
        for (int i = tile; i < tile + step && i < 5; i++)
          {
            unsigned k = 0;
            do
              b[i * 3 + k] = b[i * 3 + k] * 5 + 1;
            while (k++ < 3);
          }
    }
}

/* It is larger than a group's shared memory.  */
struct levels
{
  unsigned count[16384];
};

OFFLOAD void
large_bins (int n, const unsigned short value[n], struct levels seen[1])
{
  for (int i = 0; i < n; i++) // histogram
    seen[0].count[value[i] >> 2]++;
}

/* Copies of them all would be too.  */
OFFLOAD void
many_bins (int n, const int value[n], int a[10], int b[20], int c[30],
           long sum[1])
{
  for (int i = 0; i < n; i++) // histogram
    {
      a[value[i] % 10]++;
      b[value[i] % 20]++;
      c[value[i] % 30]++;
      sum[0] += value[i];
    }
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (small_cholesky (p, (void *)F[0]));
  EXACT (until_the_end (n, F[0], F[1]));
  EXACT (normalize (n, B[0], B[1], K[0]));
  EXACT (jump_between_nests (n, 4, B[0], B[1]));
  EXACT (large_bins (length, B[0], B[1]));
  EXACT (many_bins (length, K[0], K[1], K[2], K[3], B[0]));
}
