// SPDX-License-Identifier: GPL-3.0-or-later
// Freeing a block that calls use does not wait for them, and the block lasts
// until they have ended.  The memory that is held back so is bounded.
// { dg-no-oracle }
// { dg-set-target-env-var STARPU_GCC_GRAIN "late" }
// { dg-set-target-env-var STARPU_NCPU "2" }
// { dg-set-target-env-var MALLOC_PERTURB_ "165" }

#include "aux/counting.h"

#include <malloc.h>
#include <vector>

struct record
{
  int values[100];
};

__attribute__ ((task)) static void
add_up (const int *x, int n, long *total)
{
  COUNT_CALL ();
  for (int i = 0; i < n; i++)
    *total += x[i];
}

static void
fill (int *x, int n)
{
  for (int i = 0; i < n; i++)
    x[i] = 1;
}

__attribute__ ((untracked)) static size_t
heap_in_use ()
{
  struct mallinfo2 now = mallinfo2 ();
  return now.uordblks + now.hblkhd;
}

int
main ()
{
  static long totals[4];
  int *plain = static_cast<int *> (malloc (100 * sizeof (int)));
  fill (plain, 100);
  add_up (plain, 100, &totals[0]);
  free (plain);

  int *array = new int[100];
  fill (array, 100);
  add_up (array, 100, &totals[1]);
  delete[] array;

  record *object = new record;
  fill (object->values, 100);
  add_up (object->values, 100, &totals[2]);
  delete object;

  {
    std::vector<int> elements (100, 1);
    add_up (elements.data (), 100, &totals[3]);
  }
  HAVE_RUN (0);
  for (long each : totals)
    CHECK (each == 100);
  HAVE_RUN (4);

  // These would take 200 MiB, and the last is too large to hold back at all.
  enum { MIB = 1 << 20 };
  static long sum;
  size_t before = heap_in_use ();
  for (int i = 0; i <= 100; i++)
    {
      int *block = static_cast<int *> (malloc (i < 100 ? 2 * MIB : 200 * MIB));
      fill (block, 10);
      add_up (block, 10, &sum);
      free (block);
      CHECK (heap_in_use () < before + 20 * MIB);
    }
  CHECK (sum == 1010);
}
