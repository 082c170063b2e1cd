/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the microseconds of CPU time that the calling thread spends on a call,
   in bursts of independent calls that sleep.  The waits are not timed.
   Usage: many-workers-calls [WORKERS [MICROSECONDS]]
   STARPU_NCPU must be WORKERS.  */

#include "sleepers.h"

enum
{
  CALLS = 1000,
  BURSTS = 4
};

/* A cache line each.  */
struct tally
{
  _Alignas(64) int calls;
  double slept;
};

static struct tally tallies[CALLS];

__attribute__ ((task)) static void
doze (int microseconds, struct tally tally[1])
{
  tally->slept += sleep_for (microseconds);
  tally->calls++;
}

static double
time_burst (int microseconds)
{
  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < CALLS; i++)
    doze (microseconds, &tallies[i]);
  double used = seconds_on (CLOCK_THREAD_CPUTIME_ID) - start;
#pragma starpu wait
  return used;
}

int
main (int argc, char **argv)
{
  int workers = size_argument (argc, argv, 1, 64, MOST_WORKERS);
  int microseconds = size_argument (argc, argv, 2, 150, MOST_MICROSECONDS);

  start_workers (workers);
  time_burst (microseconds);
  double used = 0;
  for (int burst = 0; burst < BURSTS; burst++)
    used += time_burst (microseconds);

  int correct = 1;
  double slept = 0;
  for (int i = 0; i < CALLS; i++)
    {
      correct &= tallies[i].calls == BURSTS + 1;
      slept += tallies[i].slept;
    }
  printf ("%.4g us a call, which slept for %.4g (%s)\n",
          1e6 * used / (BURSTS * CALLS), 1e6 * slept / ((BURSTS + 1) * CALLS),
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
