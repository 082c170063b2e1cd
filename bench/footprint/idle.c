/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the cores that the process uses while the host sleeps between two
   phases of tasks.  With the argument "opencl", a device works in them too.  */

#include "../clock.h"
#include "task-phase.h"

#include <starpu.h>
#include <string.h>

enum
{
  LENGTH = 1024,
  SKIPPED = 77
};

__attribute__ ((task, offload)) static void
number (int n, int x[n])
{
  for (int i = 0; i < n; i++)
    x[i] = i;
}

static void
use_device (void)
{
  int x[LENGTH] = { 0 };
#pragma starpu initialize
  if (starpu_worker_get_count_by_type (STARPU_OPENCL_WORKER) <= 0)
    exit (SKIPPED);
#pragma starpu task target("opencl")
  number (LENGTH, x);
#pragma starpu wait
  if (x[LENGTH - 1] != LENGTH - 1)
    {
      puts ("WRONG");
      exit (EXIT_FAILURE);
    }
}

static double
cores_used_asleep (void)
{
  const struct timespec half_second = { .tv_nsec = 500000000 };
  double start = seconds_on (CLOCK_MONOTONIC);
  double used = seconds_on (CLOCK_PROCESS_CPUTIME_ID);
  nanosleep (&half_second, NULL);
  return (seconds_on (CLOCK_PROCESS_CPUTIME_ID) - used)
         / (seconds_on (CLOCK_MONOTONIC) - start);
}

static void
work (int with_device)
{
  if (with_device)
    use_device ();
  run_task_phase ();
}

int
main (int argc, char **argv)
{
  int with_device = argc > 1 && strcmp (argv[1], "opencl") == 0;

  work (with_device);
  double cores = cores_used_asleep ();
  work (with_device);
  printf ("%.4f cores\n", cores);
  return EXIT_SUCCESS;
}
