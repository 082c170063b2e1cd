/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The work that call-annotated.c and call-starpu.c both time: calls with four
   buffers and one value, which do next to nothing.  */

#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum
{
  BUFFERS = 4,
  BATCHES = 50,
  CALLS_PER_BATCH = 1000
};

static long cells[BUFFERS] = { 1, 2, 3, 0 };

static inline void
accumulate (long weight, const long *a, const long *b, const long *c, long *sum)
{
  *sum += weight * (*a + *b + *c);
}

/* Return the microseconds that a call takes.  RUN_BATCH makes calls with
   weights from 1 to CALLS_PER_BATCH, and waits for them.  */
static double
time_calls (void (*run_batch) (void))
{
  struct timespec start;
  struct timespec end;

  run_batch ();
  clock_gettime (CLOCK_MONOTONIC, &start);
  for (int batch = 0; batch < BATCHES; batch++)
    run_batch ();
  clock_gettime (CLOCK_MONOTONIC, &end);
  return (1e6 * (double)(end.tv_sec - start.tv_sec)
          + 1e-3 * (double)(end.tv_nsec - start.tv_nsec))
         / (BATCHES * CALLS_PER_BATCH);
}

/* Print MICROSECONDS, check the sum, and return an exit status.  */
static int
report_calls (double microseconds)
{
  long weights = (BATCHES + 1L) * CALLS_PER_BATCH * (CALLS_PER_BATCH + 1) / 2;
  int correct = cells[3] == weights * (cells[0] + cells[1] + cells[2]);

  printf ("%.3f us a call (%s)\n", microseconds, correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
