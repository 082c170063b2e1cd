/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A workload is a call of one of the kernels, and the shapes of its arrays.  */

#ifndef BENCH_KERNELS_WORKLOADS_H
#define BENCH_KERNELS_WORKLOADS_H

enum
{
  MOST_ARRAYS = 4,
  JACOBI_STEPS = 10
};

enum element
{
  FLOATS,
  POSITIVE_FLOATS,
  DOUBLES,
  BYTES,
  COUNTS
};

/* For a size N, the array has FACTOR times N to the power RANK elements.  */
struct shape
{
  enum element element;
  int factor;
  int rank;
};

typedef void call_function (int n, void *const arrays[]);

struct workload
{
  const char *name;
  call_function *call;
  int usual_size;
  struct shape shapes[MOST_ARRAYS];
};

/* One list, compiled with the plugin and without.  A null name ends it.  */
extern const struct workload generated_workloads[];
extern const struct workload sequential_workloads[];

#endif
