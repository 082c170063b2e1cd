/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the microseconds that a step of four independent calls and a wait
   takes.  With -fopenmp and no plugin, a step is a parallel loop.
   Usage: fork-join [TRIPS [STEPS]]     TRIPS are those of each call.  */

#include "../examples/arguments.h"
#include "clock.h"
#include "grain/kernels.h"

enum
{
  PARTS = 4,
  MOST_TRIPS = 100000000,
  MOST_STEPS = 1000000
};

/* A cache line each.  */
struct part
{
  _Alignas(64) uint64_t value;
};

__attribute__ ((task)) static void
advance (int trips, struct part part[1])
{
  part->value = spin (trips, part->value);
}

static void
start_runtime (void)
{
#pragma starpu initialize
#ifdef _OPENMP
  /* An empty region would be optimised away, and create no threads.  */
#pragma omp parallel
  {
#pragma omp barrier
  }
#endif
}

static void
run_step (int trips, struct part parts[PARTS])
{
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int p = 0; p < PARTS; p++)
    advance (trips, &parts[p]);
#ifdef WITHOUT_WAIT
  /* Reading the results waits for them.  */
  for (int p = 0; p < PARTS; p++)
    (void)*(volatile uint64_t *)&parts[p].value;
#else
#pragma starpu wait
#endif
}

int
main (int argc, char **argv)
{
  int trips = size_argument (argc, argv, 1, 25000, MOST_TRIPS);
  int steps = size_argument (argc, argv, 2, 1000, MOST_STEPS);
  struct part parts[PARTS];
  for (int p = 0; p < PARTS; p++)
    parts[p].value = p;

  start_runtime ();
  double start = seconds_on (CLOCK_MONOTONIC);
  for (int step = 0; step < steps; step++)
    run_step (trips, parts);
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;

  int correct = 1;
  for (int p = 0; p < PARTS; p++)
    {
      uint64_t expected = p;
      for (int step = 0; step < steps; step++)
        expected = leap (trips, expected);
      correct &= parts[p].value == expected;
    }
  printf ("%.5g us a step (%s)\n", 1e6 * elapsed / steps,
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
