/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a task call among many live buffers.
   Usage: live-buffers COUNT  */

#include "../examples/arguments.h"
#include "step.h"

enum
{
  MOST_BUFFERS = 1000000
};

static long live[MOST_BUFFERS];
static int count;

__attribute__ ((task)) static void
set (long value, long cell[1])
{
  cell[0] = value;
}

/* Each call reads one buffer from anywhere among the live ones.  */
static void
run_batch (void)
{
  for (long weight = 1; weight <= CALLS_PER_BATCH; weight++)
    step (weight, &live[random () % count], &cells[1], &cells[2], &cells[3]);
#pragma starpu wait
}

int
main (int argc, char **argv)
{
  count = size_argument (argc, argv, 1, 100, MOST_BUFFERS);

  /* A task uses each, so that StarPU knows them all before the timing.  */
#pragma starpu initialize
  for (int i = 0; i < count; i++)
    {
#pragma starpu register &live[i], 1
      set (cells[0], &live[i]);
    }
  double microseconds = time_calls (run_batch);
#pragma starpu shutdown
  return report_calls (microseconds);
}
