/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program whose task has parameters of uneven sizes.  */

#include <stdio.h>

enum sign { PLUS = 1, MINUS = -1 };

__attribute__ ((task, offload)) static inline void
shift (char small, int *x, enum sign direction, long n, short last)
{
  for (long i = 0; i < n; i++)
    x[i] += (int)direction * small + last;
}

int
main (void)
{
  static int x[4] = { 1, 2, 3, 4 };
#pragma starpu register x
  shift (3, x, MINUS, 4, 10);
  shift (2, x, PLUS, 3, 100);
#pragma starpu unregister x
  printf ("%d %d\n", x[0], x[3]);
}
