/* SPDX-License-Identifier: GPL-3.0-or-later */
/* OpenMP's threads race to start StarPU, then register memory and call tasks;
   a task's body may use OpenMP too.  */
/* { dg-do run } */
/* { dg-options "-fopenmp" } */
/* { dg-set-target-env-var OMP_WAIT_POLICY "passive" } */

#include "aux/check.h"

enum
{
  ROWS = 16,
  N = 8
};

__attribute__ ((task)) static void
add (int *values, int amount)
{
  for (int i = 0; i < N; i++)
    values[i] += amount;
}

__attribute__ ((task)) static void
sum_with_openmp (int n, const int *values, int *result)
{
  int sum = 0;
#pragma omp parallel for num_threads(2) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += values[i];
  *result = sum;
}

int
main (void)
{
  static int rows[ROWS][N], common[N], sum[1];

#pragma omp parallel for num_threads(4)
  for (int r = 0; r < ROWS; r++)
    {
      int scoped[N] __attribute__ ((registered, heap_allocated)) = { 0 };
#pragma starpu register rows[r]
      add (rows[r], r);
      add (scoped, 2);
#pragma starpu unregister rows[r]
#pragma starpu acquire scoped
      rows[r][0] += scoped[0];
#pragma starpu release scoped
    }
  for (int r = 0; r < ROWS; r++)
    CHECK (rows[r][0] == r + 2 && all_equal (rows[r] + 1, N - 1, r));

#pragma starpu register common
#pragma starpu register sum
#ifdef STARPU_GCC_PLUGIN
    /* Tasks on one buffer exclude each other, as plain calls would not.  */
#pragma omp parallel for num_threads(4)
#endif
  for (int i = 0; i < 400; i++)
    add (common, 1);
  sum_with_openmp (N, common, sum);
#pragma starpu unregister common
#pragma starpu unregister sum
  CHECK (sum[0] == 400 * N);
  return 0;
}
