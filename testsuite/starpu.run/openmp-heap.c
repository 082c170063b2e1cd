/* SPDX-License-Identifier: GPL-3.0-or-later */
/* OpenMP's clauses apply to a heap_allocated array as to any other.  */
/* { dg-options "-fopenmp" } */
/* { dg-once } */

#include <stdio.h>

int
main (void)
{
  long sums[4] __attribute__ ((heap_allocated)) = { 0 };
#pragma omp parallel for reduction(+ : sums[:4]) num_threads(2)
  for (int i = 0; i < 400000; i++)
    sums[i % 4]++;

  long copied[4] __attribute__ ((heap_allocated)) = { 1 };
#pragma omp parallel firstprivate(copied) num_threads(2)
  copied[0] = 99;

  long in_task[4] __attribute__ ((heap_allocated)) = { 2 };
#pragma omp task
  in_task[0] = 99;
#pragma omp taskwait

  long common[4] __attribute__ ((heap_allocated)) = { 3 };
#pragma omp parallel for default(none) shared(common)
  for (int i = 0; i < 4; i++)
    common[i]++;

  printf ("%ld %ld %ld %ld\n", sums[0], copied[0], in_task[0], common[0]);
  return 0;
}
