/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recursion whose leaves sleep, so that more workers than cores can be busy.
   Print its speed against a greedy schedule on so many WORKERS, and its time.

   Usage: many-workers-trees PERCENT WORKERS
   Each node gives PERCENT of its leaves to its first child.  */

#include "../../examples/arguments.h"
#include "../clock.h"

#include <unistd.h>

enum
{
  LEAVES = 6400,
  MICROSECONDS = 5000
};

/* The result is how long its leaves have slept, in all.  */
__attribute__ ((task)) static double
visit (int leaves, int percent)
{
  if (leaves == 1)
    {
      double start = seconds_on (CLOCK_MONOTONIC);
      usleep (MICROSECONDS);
      return seconds_on (CLOCK_MONOTONIC) - start;
    }
  int first = leaves * percent / 100 + (leaves * percent < 100);
  return visit (first, percent) + visit (leaves - first, percent);
}

int
main (int argc, char **argv)
{
  int percent = size_argument (argc, argv, 1, 50, 99);
  int workers = size_argument (argc, argv, 2, 32, 1000);
  double start = seconds_on (CLOCK_MONOTONIC);
  double slept = visit (LEAVES, percent);
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;
  /* Only leaves take time, so a greedy schedule keeps all workers busy.  */
  printf ("%.4f %.4f\n", slept / workers / elapsed, elapsed);
  return EXIT_SUCCESS;
}
