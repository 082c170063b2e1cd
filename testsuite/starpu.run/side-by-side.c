/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tasks are ordered only where one writes bytes that another uses.  Those that
   ought to overlap wait to meet each other, so a false dependency hangs.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_NCPU "3" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <pthread.h>

enum
{
  BLOCKS = 3,
  N = 8,
  CELLS = BLOCKS * N + 2
};

__attribute__ ((untracked)) static pthread_barrier_t all_blocks, pair;

__attribute__ ((task)) static void
fill (pthread_barrier_t *meeting __attribute__ ((untracked)), int n,
      __attribute__ ((output)) int x[n], int value)
{
  if (meeting)
    pthread_barrier_wait (meeting);
  for (int i = 0; i < n; i++)
    x[i] = value;
}

__attribute__ ((task)) static void
sum (pthread_barrier_t *meeting __attribute__ ((untracked)), int n,
     const int x[n], __attribute__ ((reduction ("+"))) int total[1])
{
  pthread_barrier_wait (meeting);
  for (int i = 0; i < n; i++)
    *total += x[i];
}

__attribute__ ((task)) static void
smooth (const int in[N + 2], __attribute__ ((output)) int out[N])
{
  pthread_barrier_wait (&all_blocks);
  for (int i = 0; i < N; i++)
    out[i] = (in[i] + in[i + 1] + in[i + 2]) / 3;
}

__attribute__ ((task)) static void
add (pthread_barrier_t *meeting __attribute__ ((untracked)),
     const int term[1], __attribute__ ((commute)) int total[1])
{
  if (meeting)
    pthread_barrier_wait (meeting);
  *total += *term;
}

/* Whole-array tasks alternate with blocks, and nothing waits in between.  */
static void
halo_stencil (int *x, int *y)
{
  for (int round = 1; round <= 2; round++)
    {
      fill (NULL, CELLS, x, round);
      fill (NULL, CELLS, y, round);
      for (int step = 0; step < 3; step++)
        for (int b = 0; b < BLOCKS; b++)
          smooth (&(step % 2 ? y : x)[b * N], &(step % 2 ? x : y)[b * N + 1]);
    }
#pragma starpu wait
}

/* The host also meets the first task, so cutting its buffer did not wait.  */
static void
disjoint_slices (int *x)
{
  fill (&pair, CELLS, x, 1);
  for (int b = 0; b < BLOCKS; b++)
    fill (&all_blocks, N, &x[b * N], 4);
  pthread_barrier_wait (&pair);
#pragma starpu wait
}

/* They read overlapping slices, and reduce into one total.  */
static void
readers_and_reductions (const int *x)
{
  int total = 1;
  for (int b = 0; b < BLOCKS; b++)
    sum (&all_blocks, 2 * N - b, &x[2 * b], &total);
#pragma starpu wait &total
  CHECK (total == 1 + 4 * (6 * N - 3));
}

static void
writer_beside_readers (int *x)
{
  int total = 0;
  sum (&all_blocks, N, &x[0], &total);
  sum (&all_blocks, N, &x[1], &total);
  fill (&all_blocks, N, &x[N + 1], 4);
#pragma starpu wait
  CHECK (total == 4 * 2 * N);
}

/* The first `add' cannot start until the second has.  */
static void
commuting_call_overtakes (void)
{
  int late = 0, early = 2, total = 1;
  fill (&pair, 1, &late, 4);
  add (NULL, &late, &total);
  add (&pair, &early, &total);
#pragma starpu wait
  CHECK (total == 7);
}

static void
wait_is_for_its_bytes_only (void)
{
  int x[2 * N] = { 0 };
  fill (&pair, N, &x[0], 1);
  fill (NULL, N, &x[N], 2);
#pragma starpu wait &x[N], N
  CHECK (all_equal (&x[N], N, 2));
  pthread_barrier_wait (&pair);
#pragma starpu wait x
  CHECK (all_equal (x, N, 1));
}

/* One reader is running at the acquire, and one starts under it.  */
static void
host_reads_beside_readers (const int *x)
{
  int total = 0;
  sum (&all_blocks, N, &x[0], &total);
#pragma starpu acquire x, read
  sum (&all_blocks, N, &x[1], &total);
  pthread_barrier_wait (&all_blocks);
#pragma starpu wait &total
  CHECK (total == 2 * N * x[0]);
#pragma starpu release x
}

static void
check_slices (int *x, int *y)
{
  halo_stencil (x, y);
  disjoint_slices (x);
  readers_and_reductions (x);
  writer_beside_readers (x);
}

int
main (void)
{
  static int x[CELLS], y[CELLS];
  pthread_barrier_init (&all_blocks, NULL, BLOCKS);
  pthread_barrier_init (&pair, NULL, 2);

  check_slices (x, y);
  CHECK (all_equal (y, CELLS, 2));
  commuting_call_overtakes ();
  wait_is_for_its_bytes_only ();

  y[1] = 0;
#pragma starpu register x
#pragma starpu register y
  check_slices (x, y);
  host_reads_beside_readers (x);
#pragma starpu unregister x
#pragma starpu unregister y
  CHECK (all_equal (y, CELLS, 2));
  return 0;
}
