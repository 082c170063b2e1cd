/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Generated kernels run on each target: a map, a reduction and a histogram.  */
/* { dg-once } */
/* { dg-targets cpu opencl cuda } */

#include <math.h>
#include <stdio.h>

enum { COUNT = 5003, BINS = 16 };

__attribute__ ((task, offload)) static void
roots (int n, float *x)
{
  for (int i = 0; i < n; i++)
    x[i] = sqrtf (i * 0.7f + 0.3f) / 3;
}

__attribute__ ((task, offload)) static void
largest (int n, const float *x, float *result)
{
  float found = -INFINITY;
  for (int i = 0; i < n; i++)
    if (x[i] > found)
      found = x[i];
  *result = found;
}

__attribute__ ((task, offload)) static void
tally (int n, const float *x, int *bins)
{
  for (int i = 0; i < n; i++)
    bins[(int)x[i] % BINS]++;
}

int
main (void)
{
  static float x[COUNT], result[1];
  static int bins[BINS];
#pragma starpu register x
#pragma starpu register result
#pragma starpu register bins
  roots (COUNT, x);
  largest (COUNT, x, result);
  tally (COUNT, x, bins);
#pragma starpu unregister x
#pragma starpu unregister result
#pragma starpu unregister bins
  printf ("%a\n", result[0]);
  for (int i = 0; i < COUNT; i++)
    printf ("%a %d\n", x[i], bins[i % BINS]);
  return 0;
}
