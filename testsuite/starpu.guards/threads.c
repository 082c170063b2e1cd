/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Threads hand results over, and tasks start threads that call tasks.  */
/* { dg-options "-pthread -fopenmp" } */
/* { dg-c-only } */
/* { dg-targets cpu opencl } */
/* { dg-set-target-env-var OMP_WAIT_POLICY "passive" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "random" } */

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum
{
  N = 1000,
  ROWS = 4
};

static long rows[ROWS][N];

__attribute__ ((task, offload)) static void
raise_by (int n, long x[n], long amount)
{
  for (int i = 0; i < n; i++)
    x[i] += amount;
}

__attribute__ ((task)) static void
total (int n, const long x[n], long sum[1])
{
  for (int i = 0; i < n; i++)
    *sum += x[i];
}

static atomic_int turn;

static void *
take_turns (void *unused)
{
  for (int round = 0; round < 10; round++)
    {
      while (turn != 2 * round + 1)
        sched_yield ();
      raise_by (N, rows[0], rows[0][round]);
      turn++;
    }
  raise_by (N, rows[1], 1);
  return unused;
}

static void
raise_rows (long *all)
{
#pragma omp parallel for num_threads(2)
  for (int r = 0; r < ROWS; r++)
    raise_by (N, all + r * N, r);
}

__attribute__ ((task)) static void
raise_inside (long all[ROWS * N])
{
  raise_rows (all);
}

static void
hand_over (void)
{
  pthread_t other;
  turn = 0;
  pthread_create (&other, NULL, take_turns, NULL);
  for (int round = 0; round < 10; round++)
    {
      raise_by (N, rows[0], 1);
      turn++;
      while (turn != 2 * round + 2)
        sched_yield ();
    }
  pthread_join (other, NULL);
  printf ("%ld %ld\n", rows[0][N - 1], rows[1][0]);

  long sums[2] = { 0, 0 }, weights[3] = { 1, 2, 3 };
  raise_by (ROWS * N, (long *)&rows, 5);
#pragma omp parallel for num_threads(2) firstprivate(weights)
  for (int t = 0; t < 2; t++)
    {
      weights[t] = rows[t + 2][7];
      total (3, weights, &sums[t]);
    }
  printf ("%ld %ld\n", sums[0], sums[1]);
}

int
main (void)
{
  hand_over ();
#pragma starpu register &rows[0][0], ROWS * N
  hand_over ();
#pragma starpu unregister &rows[0][0]

  for (int round = 0; round < 30; round++)
    raise_inside ((long *)&rows);
  printf ("%ld\n", rows[ROWS - 1][0]);
  return 0;
}
