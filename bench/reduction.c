/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the seconds that calls take to make scattered updates to one large
   reduction array, and the peak resident KiB.
   Usage: reduction sum|max|start     With "start", only start the runtime.  */

#include "clock.h"
#include "resident.h"

#include <stdbool.h>
#include <string.h>

enum
{
  CALLS = 1000,
  UPDATES = 10000,
  CELLS = 1000000
};

static int targets[CALLS][UPDATES];
static double grid[CELLS], expected[CELLS];

__attribute__ ((task)) static void
add_to (double weight, const int where[UPDATES],
        __attribute__ ((reduction ("+"))) double cells[CELLS])
{
  for (int i = 0; i < UPDATES; i++)
    cells[where[i]] += weight;
}

__attribute__ ((task)) static void
raise_to (double weight, const int where[UPDATES],
          __attribute__ ((reduction ("max"))) double cells[CELLS])
{
  for (int i = 0; i < UPDATES; i++)
    if (weight > cells[where[i]])
      cells[where[i]] = weight;
}

/* Whole numbers, so that a sum is exact in any order.  */
static double
weight_of (int call)
{
  return 2 + call * 7919 % CALLS;
}

static void
prepare (void)
{
  for (int call = 0; call < CALLS; call++)
    for (int i = 0; i < UPDATES; i++)
      targets[call][i] = random () % CELLS;
  for (int i = 0; i < CELLS; i++)
    grid[i] = expected[i] = 1;
}

static double
time_calls (bool is_sum)
{
  double start = seconds_on (CLOCK_MONOTONIC);
  for (int call = 0; call < CALLS; call++)
    if (is_sum)
      add_to (weight_of (call), targets[call], grid);
    else
      raise_to (weight_of (call), targets[call], grid);
#pragma starpu wait
  return seconds_on (CLOCK_MONOTONIC) - start;
}

static bool
is_solved (bool is_sum)
{
  for (int call = 0; call < CALLS; call++)
    for (int i = 0; i < UPDATES; i++)
      {
        double weight = weight_of (call), *cell = &expected[targets[call][i]];
        if (is_sum)
          *cell += weight;
        else if (weight > *cell)
          *cell = weight;
      }
  return memcmp (grid, expected, sizeof grid) == 0;
}

int
main (int argc, char **argv)
{
  const char *mode = argc == 2 ? argv[1] : "";
  bool is_sum = strcmp (mode, "sum") == 0;
  bool only_start = strcmp (mode, "start") == 0;
  if (!is_sum && !only_start && strcmp (mode, "max") != 0)
    {
      fprintf (stderr, "Usage: %s sum|max|start\n", argv[0]);
      return EXIT_FAILURE;
    }

#pragma starpu initialize
  if (only_start)
    {
      printf ("0 s, %ld KiB\n", peak_resident_kib ());
      return EXIT_SUCCESS;
    }

  prepare ();
  double elapsed = time_calls (is_sum);
  bool correct = is_solved (is_sum);
  printf ("%.5g s, %ld KiB (%s)\n", elapsed, peak_resident_kib (),
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
