/* Generated kernels get the real value where a body does more than accumulate,
   and otherwise an identity that suits the body.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-fplugin-arg-starpu-no-warn=reduction-use" } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-targets cpu opencl cuda } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 512
};

__attribute__ ((task, offload)) static void
update (int n, const float x[n], __attribute__ ((reduction ("+"))) int left[n],
        __attribute__ ((reduction ("max"))) float most[n])
{
  for (int i = 0; i < n; i++)
    {
      left[i] += x[i];
      most[i] = fmaxf (most[i], i % 2 ? x[i] : NAN);
    }
}

int
main (void)
{
  static float x[N], most[N];
  static int left[N];
  for (int i = 0; i < N; i++)
    {
      x[i] = -.5f;
      left[i] = 10;
      most[i] = i < N / 2 ? NAN : -1;
    }
  for (int call = 0; call < 3; call++)
    update (N, x, left, most);
#pragma starpu wait
  printf ("%d %d %g %g %g\n", left[7], isnan (most[0]) != 0, most[1],
          most[N - 2], most[N - 1]);
}
