/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a task call whose buffers nothing registers.  */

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
  return report_calls (time_calls (run_batch));
}
