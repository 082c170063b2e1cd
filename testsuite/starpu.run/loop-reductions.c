/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reductions, histograms and positions of extremes in parallel loops.  The sums
   are exact in any order.  */
/* { dg-options "-Wall -Wextra -Werror" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <math.h>

#define SIZE 200003
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

static int keys[SIZE];
static double values[SIZE];
static long global_total;
static int global_bins[1000];

struct statistics
{
  double sum;
  long count;
  int bins[16];
  double *weights;
};

static void
totals (int n)
{
  double sum = 0.5, less = 3, product = 1;
  unsigned any = 0, all = ~0u, odd = 0, wrapping = 1;
  int count = 0, every = 1, found = 0;
  unsigned char small = 9;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      sum += values[i];
      less = less - values[i] * 2;
      product *= i % 9001 ? 1 : -2;
      any |= 1u << keys[i] % 23;
      all &= keys[i] | 0x50;
      odd ^= keys[i];
      wrapping *= keys[i] | 1;
      small += keys[i];
      if (keys[i] % 3)
        count++;
      every = every && keys[i] != 999;
      if (keys[i] == 998)
        found = 1;
      for (int k = 0; k < i % 3; k++)
        global_total += k + 1;
    }
  printf ("%a %a %a %x %x %x %x %d %d %d %d %ld\n", sum, less, product, any,
          all, odd, wrapping, small, count, every, found, global_total);
}

static void
extremes (int n)
{
  double least = 1e9, most = -1e9, by_call = NAN, last_least = 1e9;
  int where = -1, last_where = -1, best = 0, highest = -5;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      if (values[i] < least)
        {
          least = values[i];
          where = i;
        }
      if (values[i] <= last_least)
        last_least = values[i], last_where = i;
      if (values[i] > values[best])
        best = i;
      most = LARGER (most, values[i]);
      by_call = fmax (by_call, fabs (values[i]));
      highest = LARGER (keys[i], highest);
    }
  printf ("%a %d %a %d %d %a %a %d\n", least, where, last_least, last_where,
          best, most, by_call, highest);
}

static void
in_memory (int n, struct statistics *s, double *result, const int *absent)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      s->sum += values[i];
      s->count++;
      *result += keys[i];
      result[1] = fmin (result[1], values[i]);
      if (absent)
        *(int *)absent += 1;
    }
  printf ("%a %ld %a %a\n", s->sum, s->count, result[0], result[1]);
}

static int
bin_of (double value)
{
  return (int)fabs (value) % 7;
}

static void
histograms (int n, struct statistics *s)
{
  int local[7] = { 1, 2, 3 };
  short pairs[5][4] = { { 0 } };
  double peaks[10] = { 0 };
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      global_bins[keys[i]]++;
      local[bin_of (values[i])] += 2;
      pairs[keys[i] % 5][i % 4]--;
      s->bins[keys[i] & 15]++;
      s->weights[keys[i] / 2] += values[i];
      if (values[i] > peaks[keys[i] % 10])
        peaks[keys[i] % 10] = values[i];
    }

  /* All iterations add to the same elements.  */
  double columns[3] = { 0 };
#pragma starpu parallel
  for (int i = 0; i < n / 3; i++)
    for (int k = 0; k < 3; k++)
      columns[k] += values[3 * i + k];

      /* A call that is not in sight follows the update.  */
#pragma starpu parallel
  for (int i = 0; i < n / 10; i++)
    {
      global_bins[keys[i] / 3] += 4;
      s->weights[keys[i] / 5] -= values[i];
      pairs[keys[i] % 5][0] ^= (short)keys[i];
      if (values[i] + 1 > peaks[keys[i] % 7])
        peaks[keys[i] % 7] = values[i] + 1;
      fflush (stderr);
    }

  double hash = 0;
  for (int k = 0; k < 1000; k++)
    hash = hash * 0.99 + global_bins[k] + local[k % 7] + pairs[k % 5][k % 4]
           + s->bins[k % 16] + s->weights[k / 2] + peaks[k % 10]
           + columns[k % 3];
  printf ("%a\n", hash);
}

int
main (void)
{
  static const int sizes[] = { 0, 1, 2, 700, 5003, SIZE };
  static double weights[500];
  unsigned state = 1;
  for (int i = 0; i < SIZE; i++)
    {
      state = state * 1103515245 + 12345;
      keys[i] = (state >> 8) % 1000;
      values[i] = ((int)(state >> 18) % 4001 - 2000) / 4.0;
    }
  struct statistics s = { 1, 2, { 0 }, weights };
  double result[2] = { 4, 5 };
  for (int k = 0; k < 6; k++)
    {
      totals (sizes[k]);
      extremes (sizes[k]);
      in_memory (sizes[k], &s, result, NULL);
      histograms (sizes[k], &s);
    }
  values[0] = values[70000] = values[SIZE - 40] = NAN;
  extremes (SIZE);
  return 0;
}
