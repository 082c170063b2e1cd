/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For ThreadSanitizer.  Usage: races CASE  */

#include "cases.h"

#include <stdatomic.h>

enum { BLOCKS = 4, BLOCK = 1024 };

static int x[BLOCKS * BLOCK];

TASK static void
raise_all (int n, int block[n])
{
  for (int i = 0; i < n; i++)
    block[i] += 1;
}

TASK static void
add_all (int n, const int all[n], __attribute__ ((reduction ("+"))) long sum[1])
{
  for (int i = 0; i < n; i++)
    *sum += all[i];
}

static void
correct (void)
{
  long sum = 0;
#pragma starpu register x
  for (int round = 0; round < 100; round++)
    {
#pragma starpu acquire x
      x[round] += sum % 7;
#pragma starpu release x
      for (int b = 0; b < BLOCKS; b++)
        raise_all (BLOCK, x + b * BLOCK);
      add_all (BLOCKS * BLOCK, x, &sum);
#pragma starpu wait &sum, 1
    }
#pragma starpu unregister x
  printf ("%ld %d\n", sum, x[99]);
}

/* The two calls meet, since a race shows only between calls that run at once. */
__attribute__ ((untracked)) static atomic_int has_begun, has_read;

TASK static void
store_late (int cell[1])
{
  atomic_store_explicit (&has_begun, 1, memory_order_relaxed);
  while (!atomic_load_explicit (&has_read, memory_order_relaxed))
    continue;
  *cell = 1;
}

static int cell[1];

/* This reads what a pending call writes, and says that it does not.  */
TASK __attribute__ ((untracked)) static void
peek (void)
{
  while (!atomic_load_explicit (&has_begun, memory_order_relaxed))
    continue;
  printf ("%d\n", cell[0]);
  atomic_store_explicit (&has_read, 1, memory_order_relaxed);
}

static void
racing (void)
{
  store_late (cell);
  peek ();
#pragma starpu wait
}

CASES (CASE (correct), CASE (racing))
