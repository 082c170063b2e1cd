/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The host reads a scalar after each step, and the array stays on its device. */

#include <stdio.h>

enum
{
  N = 1 << 18
};

__attribute__ ((task, offload)) static void
step (int x[N], int last[1])
{
  for (int i = 0; i < N; i++)
    x[i]++;
  *last = x[N - 1];
}

int
main (void)
{
  static int x[N];
  for (int last = 0; last < 20;)
    {
      step (x, &last);
      printf ("%d ", last);
    }
  return 0;
}
