/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls a task with two implementations, and prints how often the slow one ran.
   Usage: rivals SLOW chain|apart|sizes|restarts|own  */

#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef DELAY
#define DELAY 5000
#endif

enum
{
  CALLS = 1000
};

static void
count_run (int size, int slow, int *runs, int self)
{
  if (slow == self)
    usleep (DELAY);
  for (volatile int i = 0; i < size; i = i + 1)
    continue;
  runs[self]++;
}

__attribute__ ((task)) static void
work (int size, int slow, int runs[2])
{
  count_run (size, slow, runs, 0);
}

#ifdef ON_OPENCL
__attribute__ ((task_implementation ("opencl", work))) static void
work_opencl (int size, int slow, int runs[2])
{
#pragma starpu launch "rivals.cl", "work", global(1)
}
#else
__attribute__ ((task_implementation ("cpu", work))) static void
work_second (int size, int slow, int runs[2])
{
  count_run (size, slow, runs, 1);
}
#endif

int
main (int argc, char **argv)
{
  static int runs[CALLS][2];
  if (argc != 3)
    return 2;
  int slow = atoi (argv[1]);
  const char *shape = argv[2];
  int owns_starpu = strcmp (shape, "own") == 0;
  if (owns_starpu && starpu_init (NULL) != 0)
    return 2;

  for (int i = 0; i < CALLS; i++)
    {
      work (strcmp (shape, "sizes") == 0 ? i : 1, slow,
            runs[strcmp (shape, "apart") == 0 ? i : 0]);
      if (strcmp (shape, "restarts") == 0 && i < 3)
        {
#pragma starpu shutdown
        }
    }
#pragma starpu wait

  int all = 0;
  int slow_runs = 0;
  for (int i = 0; i < CALLS; i++)
    {
      all += runs[i][0] + runs[i][1];
      slow_runs += runs[i][slow];
    }
  if (owns_starpu)
    starpu_shutdown ();
  printf ("%d", slow_runs);
  return all != CALLS;
}
