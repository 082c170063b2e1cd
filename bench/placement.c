/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Times calls of a task with a body and a second implementation, which is for
   OpenCL if ON_OPENCL is defined.  The one numbered SLOW, if any, does a
   hundred times the work.  With ALONE the task has only its body. Usage:
   placement SLOW chain|apart  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum
{
  CALLS = 500,
  STEPS = 200000
};

__attribute__ ((noinline)) static void
step (int steps, unsigned *state)
{
  unsigned x = state[0];
  for (int i = 0; i < steps; i++)
    x = (x ^ (x >> 15)) * 2654435761U + 1;
  state[0] = x;
  state[1]++;
}

__attribute__ ((task)) static void
advance (int steps, int slow, unsigned state[2])
{
  step (slow == 0 ? 100 * steps : steps, state);
}

#ifdef ON_OPENCL
__attribute__ ((task_implementation ("opencl", advance))) static void
advance_opencl (int steps, int slow, unsigned state[2])
{
#pragma starpu launch "placement.cl", "advance", global(1)
}
#elif !defined ALONE
__attribute__ ((task_implementation ("cpu", advance))) static void
advance_second (int steps, int slow, unsigned state[2])
{
  step (slow == 1 ? 100 * steps : steps, state);
}
#endif

static double
milliseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

int
main (int argc, char **argv)
{
  static unsigned states[CALLS][2];
  if (argc != 3)
    {
      fprintf (stderr, "usage: %s SLOW chain|apart\n", argv[0]);
      return EXIT_FAILURE;
    }
  int slow = (int)strtol (argv[1], NULL, 10);
  int is_chain = strcmp (argv[2], "chain") == 0;

#pragma starpu initialize
  double start = milliseconds ();
  for (int i = 0; i < CALLS; i++)
    advance (STEPS, slow, states[is_chain ? 0 : i]);
#pragma starpu wait
  printf ("%.3f ms\n", milliseconds () - start);

  unsigned calls = 0;
  for (int i = 0; i < CALLS; i++)
    calls += states[i][1];
  return calls == CALLS ? EXIT_SUCCESS : EXIT_FAILURE;
}
