/* An annotated file, as clangd and clang-tidy see it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <starpu-gcc.h>

__attribute__ ((task, offload)) void
add_up (int n, const int *x, __attribute__ ((reduction ("+"))) int *sum)
{
#pragma starpu reads x, n
  for (int i = 0; i < n; i++)
    *sum += x[i];
}

int
main (void)
{
  int x[4], sum = 0;
#pragma starpu parallel
  for (int i = 0; i < 4; i++)
    x[i] = starpu_gcc_rank ();
  add_up (4, x, &sum);
#pragma starpu wait
  return sum;
}
