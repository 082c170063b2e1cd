/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Mistakes that only show on several ranks.  */

#include <starpu-gcc.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__ ((task, access (read_write, 2, 1))) void step (int n, double *x);
__attribute__ ((task, access (read_only, 2, 1))) void look (int n, const double *x);

void
own_slice (int n)
{
#pragma starpu initialize distributed
  double *x = (double *) calloc (n, sizeof *x);
  int share = n / starpu_gcc_ranks ();
  step (share, x + share * starpu_gcc_rank ()); /* { dg-warning "another slice.*rank-slice" } */
  for (int rank = 0; rank < starpu_gcc_ranks (); rank++)
    step (share, x + share * rank);
#pragma starpu wait
  printf ("%g\n", x[share * starpu_gcc_rank ()]);
}

void
acquires (int n, double *x)
{
#pragma starpu register x, n, owner (1)
  for (int round = 0; round < n; round++)
    {
      step (n, x);
#pragma starpu wait
#pragma starpu acquire x, read
      printf ("%g\n", x[0]);
#pragma starpu release x
    }
  step (n, x);
#pragma starpu wait
#pragma starpu unregister x
  printf ("%g\n", x[0]);
}

void
only_read (int n, double *x)
{
#pragma starpu register x, n
  look (n, x);
#pragma starpu wait
  printf ("%g\n", x[0]);
}

void
may_register (int n, double *x, int keep)
{
  if (keep)
    {
#pragma starpu register x, n
    }
  step (n, x);
#pragma starpu wait
  if (!keep)
    printf ("%g\n", x[0]);
}

void
registers_a_part (double *x)
{
#pragma starpu register x, 8
  step (8, x + 8);
#pragma starpu wait
  printf ("%g\n", x[8]);
}

static int calls __attribute__ ((untracked));

__attribute__ ((task)) void
counts (void)
{
  calls++; /* { dg-warning "only on the rank that runs it" } */
}
