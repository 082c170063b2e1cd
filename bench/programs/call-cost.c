/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of calls that do next to nothing.  Print the nanoseconds for each.

   Usage: call-cost declared|inferred
          call-cost tile ROWS  */

#include "../../examples/arguments.h"
#include "../clock.h"

#include <string.h>

enum
{
  CALLS = 2000000,
  SLICES = 64,
  LENGTH = 8,
  MOST_ROWS = 4096
};

static double x[SLICES * LENGTH], y[SLICES * LENGTH];

__attribute__ ((task)) static void
declared (int n, const double from[n], double to[n])
{
  for (int i = 0; i < n; i++)
    to[i] += from[i] + 1;
}

__attribute__ ((task)) static void
inferred (int n, const double *from, double *to)
{
  for (int i = 0; i < n; i++)
    to[i] += from[i] + 1;
}

/* This may go through the whole tile, but stops at its first element, so that
   only the cost of the call depends on the ROWS.  */
__attribute__ ((task)) static void
raise_first (int rows, int columns, double *tile, int ld)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      if (++tile[i * ld + j] > 0)
        return;
}

int
main (int argc, char **argv)
{
  const char *kind = argc > 1 ? argv[1] : "";
  int rows = size_argument (argc, argv, 2, 1, MOST_ROWS);
  int is_tile = strcmp (kind, "tile") == 0;
  int is_inferred = strcmp (kind, "inferred") == 0;
  static double matrix[MOST_ROWS * SLICES * LENGTH];

  double start = seconds_on (CLOCK_MONOTONIC);
  for (int call = 0; call < CALLS; call++)
    {
      int first = call % SLICES * LENGTH;
      if (is_tile)
        raise_first (rows, LENGTH, matrix + first, SLICES * LENGTH);
      else if (is_inferred)
        inferred (LENGTH, x + first, y + first);
      else
        declared (LENGTH, x + first, y + first);
    }
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;

  printf ("%.2f ns\n", 1e9 * elapsed / CALLS);
  return (is_tile ? matrix : y)[0] * SLICES == CALLS ? EXIT_SUCCESS
                                                     : EXIT_FAILURE;
}
