/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parallel loops after tasks, in tasks, around them, and in several
   threads.  */
/* { dg-options "-pthread" } */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <fenv.h>
#include <pthread.h>

#define ROWS 24
#define COLUMNS 9001
static double table[ROWS][COLUMNS];

__attribute__ ((task)) static void
fill (int n, double row[n], int seed)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    row[i] = (i * seed) % 17;
}

__attribute__ ((task)) static void
twice (int n, double row[n])
{
  for (int i = 0; i < n; i++)
    row[i] *= 2;
}

static long
leaves (int depth)
{
  long count = depth == 0;
#pragma starpu parallel
  for (int i = 0; i < (depth ? 3 : 0); i++)
    count += leaves (depth - 1);
  return count;
}

static double
total (void)
{
  double sum = 0;
#pragma starpu parallel
  for (int r = 0; r < ROWS; r++)
#pragma starpu parallel
    for (int c = 0; c < COLUMNS; c++)
      sum += table[r][c];
  return sum;
}

static void *
in_thread (void *result)
{
  for (int k = 0; k < 20; k++)
    *(double *)result += total ();
  return NULL;
}

int
main (void)
{
  for (int r = 0; r < ROWS; r++)
    fill (COLUMNS, table[r], r);
  printf ("%a\n", total ());

#pragma starpu parallel
  for (int r = 0; r < ROWS; r++)
    {
      twice (COLUMNS, table[r]);
      table[r][0] = table[r][5];
      twice (COLUMNS, table[r]);
    }
  printf ("%a %ld\n", total (), leaves (9));

  pthread_t threads[3];
  double results[3] = { 0 };
  for (int k = 0; k < 3; k++)
    pthread_create (&threads[k], NULL, in_thread, &results[k]);
  for (int k = 0; k < 3; k++)
    pthread_join (threads[k], NULL);
  printf ("%a %a %a\n", results[0], results[1], results[2]);

  /* Every iteration has the loop's rounding mode, and the loop has their
     flags.  */
  int upward = 0;
  volatile double zero = 0;
  fesetround (FE_UPWARD);
  feclearexcept (FE_ALL_EXCEPT);
#pragma starpu parallel
  for (int i = 0; i < 100000; i++)
    {
      upward += fegetround () == FE_UPWARD;
      if (i == 99000)
        table[0][0] = 1 / zero;
    }
  printf ("%d %d\n", upward, fetestexcept (FE_DIVBYZERO) != 0);
  return 0;
}
