/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The task of call.h, with extents, so that its buffers need no registering. */

#ifndef BENCH_STEP_H
#define BENCH_STEP_H

#include "call.h"

__attribute__ ((task)) static void
step (long weight, const long a[1], const long b[1], const long c[1],
      long sum[1])
{
  accumulate (weight, a, b, c, sum);
}

static inline void
call_on_fixed_cells (void)
{
  for (long weight = 1; weight <= CALLS_PER_BATCH; weight++)
    step (weight, &cells[0], &cells[1], &cells[2], &cells[3]);
#pragma starpu wait
}

#endif
