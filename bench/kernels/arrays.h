/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A workload's arrays on the host: making, filling and comparing them.  */

#ifndef BENCH_KERNELS_ARRAYS_H
#define BENCH_KERNELS_ARRAYS_H

#include "workloads.h"

#include <stdbool.h>
#include <stddef.h>

struct arrays
{
  int count;
  const struct shape *shapes;
  void *data[MOST_ARRAYS];
  size_t bytes[MOST_ARRAYS];
};

struct arrays new_arrays (const struct workload *workload, int n);
void free_arrays (const struct arrays *arrays);

/* With pseudo-random numbers, which are the same each time.  */
void fill_arrays (const struct arrays *arrays);

/* Integers must be equal, and reals within rounding of the array's largest.  */
bool arrays_agree (const struct arrays *found, const struct arrays *expected);

#endif
