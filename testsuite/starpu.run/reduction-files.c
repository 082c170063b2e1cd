/* Reductions whose code is in another file than their callers, or in two.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-additional-sources "aux/reduction-bodies.c" } */
/* { dg-options "-w" } */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/reduction-bodies.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

/* The other file has an implementation that does not accumulate.  */
void
count (const int *real, int total[1], int copies[1])
{
  *copies += total != real;
  *total += 1;
}

#ifdef STARPU_GCC_PLUGIN
static pthread_barrier_t pair;
#endif

/* Each of two calls waits for the other, so they must run side by side.  */
__attribute__ ((task)) static void
meet (REDUCE ("+") double sum[1], REDUCE ("max") float most[1], float x)
{
#ifdef STARPU_GCC_PLUGIN
  pthread_barrier_wait (&pair);
#endif
  add_to (sum, x);
  *most = fmaxf (*most, x);
}

int
main (void)
{
  int left = 10, total = 0, copies = 0;
  float least = 0, most = NAN;
  double sum = 1;
#ifdef STARPU_GCC_PLUGIN
  pthread_barrier_init (&pair, NULL, 2);
#endif
  for (int i = 0; i < 2; i++)
    meet (&sum, &most, 3 - i);
  for (int i = 0; i < 4; i++)
    {
      spend (-.5f, &left);
      lower (-0.f, &least);
      count (&total, &total, &copies);
    }
#pragma starpu wait
  printf ("%d %g %d %d %g %g\n", left, least, total, copies, sum, most);
}
