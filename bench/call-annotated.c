/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a task call through the plugin.  */

#include "step.h"

static void
run_batch (void)
{
  for (long weight = 1; weight <= CALLS_PER_BATCH; weight++)
    step (weight, &cells[0], &cells[1], &cells[2], &cells[3]);
#pragma starpu wait
}

int
main (void)
{
#pragma starpu initialize
  for (int i = 0; i < BUFFERS; i++)
    {
#pragma starpu register &cells[i], 1
    }
  double microseconds = time_calls (run_batch);
#pragma starpu shutdown
  return report_calls (microseconds);
}
