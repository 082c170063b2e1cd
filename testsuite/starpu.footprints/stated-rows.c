/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A hand-written kernel gets stated rows packed, with the stride to match.  */
/* { dg-require opencl } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */

#include "../starpu.run/aux/check.h"

enum { N = 16 };

__attribute__ ((task)) static void
mark (int *t, int m, int n, int ld)
{
#pragma starpu writes t, m, strided(n, ld)
  CHECK (!"this is for the device");
}

__attribute__ ((task_implementation ("opencl", mark))) static void
mark_on_device (int *t, int m, int n, int ld)
{
#pragma starpu launch "aux/mark.cl", "mark", global(m, n)
}

int
main (void)
{
  static int a[N][N];
  for (int j = 0; j < N; j += 8)
    {
#pragma starpu task target("opencl")
      mark (&a[2][j], 3, 5, N);
    }
  a[3][4] = -1;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      CHECK (a[i][j] == (i >= 2 && i < 7 && j % 8 < 3 ? 3 : -(i == 3 && j == 4)));
}
