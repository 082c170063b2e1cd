/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tasks that are long enough to keep every worker busy for a while.  */

#ifndef BENCH_FOOTPRINT_TASK_PHASE_H
#define BENCH_FOOTPRINT_TASK_PHASE_H

#include "../grain/kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum
{
  PHASE_TASKS = 32,
  /* About a millisecond.  */
  PHASE_TRIPS = 1000000
};

static inline void
check_spun (int count, const uint64_t *values, int trips)
{
  for (int i = 0; i < count; i++)
    if (values[i] != leap (trips, i))
      {
        puts ("WRONG");
        exit (EXIT_FAILURE);
      }
}

__attribute__ ((task)) static void
spin_from (int trips, uint64_t seed, uint64_t value[1])
{
  value[0] = spin (trips, seed);
}

static void
run_task_phase (void)
{
  uint64_t values[PHASE_TASKS] = { 0 };
  for (int i = 0; i < PHASE_TASKS; i++)
    spin_from (PHASE_TRIPS, i, &values[i]);
#pragma starpu wait
  check_spun (PHASE_TASKS, values, PHASE_TRIPS);
}

#endif
