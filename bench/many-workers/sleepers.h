/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tasks that sleep need no cores, so that a small machine can stand in for one
   with a core for each worker.  */

#ifndef BENCH_MANY_WORKERS_SLEEPERS_H
#define BENCH_MANY_WORKERS_SLEEPERS_H

#include "../../examples/arguments.h"
#include "../clock.h"

#include <errno.h>
#include <starpu.h>
#include <sys/prctl.h>

enum
{
  MOST_WORKERS = 1024,
  MOST_MICROSECONDS = 100000,
  SKIPPED = 77
};

/* Return the seconds that it really took.  */
static inline double
sleep_for (int microseconds)
{
  struct timespec left = { .tv_nsec = 1000L * microseconds };
  double start = seconds_on (CLOCK_MONOTONIC);
  while (nanosleep (&left, &left) != 0 && errno == EINTR)
    continue;
  return seconds_on (CLOCK_MONOTONIC) - start;
}

/* Start the runtime.  Unless it has COUNT CPU workers, say why and exit.  */
static void
start_workers (int count)
{
  if (count > STARPU_MAXCPUS)
    {
      printf ("this StarPU was built for at most %d CPU workers\n",
              STARPU_MAXCPUS);
      exit (SKIPPED);
    }

  /* By default a sleep may last 50 us more.  The workers inherit this.  */
  prctl (PR_SET_TIMERSLACK, 1UL);
#pragma starpu initialize
  int started = (int)starpu_cpu_worker_get_count ();
  if (started != count)
    {
      printf ("StarPU started %d CPU workers, not %d\n", started, count);
      exit (SKIPPED);
    }
}

#endif
