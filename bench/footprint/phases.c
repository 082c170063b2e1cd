/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the seconds that OpenMP phases take between phases of tasks.  */

#include "../clock.h"
#include "task-phase.h"

enum
{
  PHASES = 4,
  LOOPS = 50,
  ITERATIONS = 64,
  TRIPS = 30000
};

/* Each loop ends at a barrier, so that a thread that loses its core delays
   them all.  */
static double
time_openmp_phase (void)
{
  uint64_t values[ITERATIONS];
  for (int i = 0; i < ITERATIONS; i++)
    values[i] = i;

  double start = seconds_on (CLOCK_MONOTONIC);
  for (int loop = 0; loop < LOOPS; loop++)
    {
#pragma omp parallel for
      for (int i = 0; i < ITERATIONS; i++)
        values[i] = spin (TRIPS, values[i]);
    }
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;
  check_spun (ITERATIONS, values, LOOPS * TRIPS);
  return elapsed;
}

int
main (void)
{
  double elapsed = 0;

  run_task_phase ();
  for (int phase = 0; phase < PHASES; phase++)
    {
      elapsed += time_openmp_phase ();
      run_task_phase ();
    }
  printf ("%.4f s\n", elapsed);
  return EXIT_SUCCESS;
}
