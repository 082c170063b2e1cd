/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the seconds that calls take, of which each sums a window of an array.
   Each window is one element further on, so that all that are near overlap.
   Usage: windows [CALLS]  */

#include "../examples/arguments.h"
#include "clock.h"

enum
{
  WIDTH = 20000,
  MOST_CALLS = 10000000
};

__attribute__ ((task)) static void
add_up (int n, const double window[n], double total[1])
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += window[i];
  total[0] = sum;
}

static int
is_solved (int calls, const double *x, const double *totals)
{
  double sum = 0;
  for (int i = 0; i < WIDTH; i++)
    sum += x[i];
  for (int i = 0; i < calls; i++)
    {
      if (totals[i] != sum)
        return 0;
      sum += x[i + WIDTH] - x[i];
    }
  return 1;
}

int
main (int argc, char **argv)
{
  int calls = size_argument (argc, argv, 1, 3000, MOST_CALLS);
  double *x = malloc ((calls + WIDTH) * sizeof *x);
  double *totals = calloc (calls, sizeof *totals);
  if (!x || !totals)
    abort ();
  /* Whole numbers, so that the check's running sum is exact.  */
  for (int i = 0; i < calls + WIDTH; i++)
    x[i] = random () % 1000;

#pragma starpu initialize
  double start = seconds_on (CLOCK_MONOTONIC);
  for (int i = 0; i < calls; i++)
    add_up (WIDTH, &x[i], &totals[i]);
#pragma starpu wait
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;

  int correct = is_solved (calls, x, totals);
  printf ("%.5g s (%s)\n", elapsed, correct ? "correct" : "WRONG");
  free (totals);
  free (x);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
