/* Usage: parallel-loop even|uneven|sum|scale TRIPS REPEATS
   Print the microseconds that a loop takes, and a sum of its results.  With
   OpenMP, SCHEDULE is its schedule.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _OPENMP
#define PRAGMA(text) _Pragma (#text)
#define WITH_SCHEDULE(kind, clauses) PRAGMA (omp parallel for schedule kind clauses)
#define PARALLEL(clauses) WITH_SCHEDULE (SCHEDULE, clauses)
#else
#define PARALLEL(clauses) _Pragma ("starpu parallel")
#endif

static __attribute__ ((noinline)) void
even (int n, double *x)
{
  PARALLEL ()
  for (int i = 0; i < n; i++)
    x[i] = sin (x[i]) + 1;
}

/* The last iterations take 16 times as long as the first.  */
static __attribute__ ((noinline)) void
uneven (int n, double *x)
{
  PARALLEL ()
  for (int i = 0; i < n; i++)
    for (long k = 0; k <= 16L * i / n; k++)
      x[i] = sin (x[i]) + 1;
}

static __attribute__ ((noinline)) void
sum (int n, double *x)
{
  double total = 0;
  PARALLEL (reduction (+ : total))
  for (int i = 0; i < n; i++)
    total += sin (x[i]);
  x[n] = total;
}

static __attribute__ ((noinline)) void
scale (int n, double *x)
{
  PARALLEL ()
  for (int i = 0; i < n; i++)
    x[i] = x[i] * 0.5 + 1;
}

int
main (int argc, char **argv)
{
  if (argc != 4)
    return EXIT_FAILURE;
  void (*loop) (int, double *) = strcmp (argv[1], "even") == 0     ? even
                                 : strcmp (argv[1], "uneven") == 0 ? uneven
                                 : strcmp (argv[1], "sum") == 0    ? sum
                                                                   : scale;
  int n = (int)strtol (argv[2], NULL, 10);
  long repeats = strtol (argv[3], NULL, 10);
  double *x = malloc ((n + 1) * sizeof *x);
  if (!x)
    return EXIT_FAILURE;
  for (int i = 0; i <= n; i++)
    x[i] = 1 + i % 9 * 0.1;

  double start = seconds_on (CLOCK_MONOTONIC);
  for (long i = 0; i < repeats; i++)
    loop (n, x);
  double seconds = seconds_on (CLOCK_MONOTONIC) - start;

  double total = 0;
  for (int i = 0; i <= n; i++)
    total += x[i];
  printf ("%.6f %.9f\n", seconds * 1e6 / (double)repeats, log (total));
  free (x);
  return EXIT_SUCCESS;
}
