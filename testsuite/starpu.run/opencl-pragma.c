/* SPDX-License-Identifier: GPL-3.0-or-later */
/* OpenCL implementations defined by a pragma, mixed with CPU tasks.  */
/* { dg-do run } */
/* { dg-require opencl } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */

#include "aux/check.h"

#define KERNELS "aux/integers.cl"
#define N 24

static void add (int *values, int amount) __attribute__ ((task));
static void add_opencl (int *values, int amount)
    __attribute__ ((task_implementation ("opencl", add)));
#pragma starpu opencl add_opencl KERNELS "add" N

static void combine (short a, const int *x, float b, const int *y,
                     unsigned char c, __attribute__ ((output)) int *result)
    __attribute__ ((task));
static void combine_opencl (short a, const int *x, float b, const int *y,
                            unsigned char c,
                            __attribute__ ((output)) int *result)
    __attribute__ ((task_implementation ("opencl", combine)));
/* clang-format off */
#pragma starpu opencl combine_opencl "aux/integers.cl" "combine" 24
/* clang-format on */

/* Has no OpenCL implementation, so it runs on the CPU all the same.  */
__attribute__ ((task)) static void
negate (int *values)
{
  for (int i = 0; i < N; i++)
    values[i] = -values[i];
}

int
main (void)
{
  static int x[N], y[N], result[N], longer[N + 4];
#pragma starpu register x
#pragma starpu register y
#pragma starpu register result
  add (x, 3);
  negate (x);
  add (x, 1);
  add (y, 4);
  combine (-10, x, 0.5f, y, 200, result);
#pragma starpu acquire result
  CHECK (all_equal (result, N, 20 + 2 + 200));
#pragma starpu release result

  combine (1, y, 1, y, 0, y);
#pragma starpu unregister y
  CHECK (all_equal (y, N, 8));

  /* No device aligns its buffers to a mere 12 bytes.  */
#pragma starpu register longer
  add (longer, 1);
  add (longer + 3, 10);
#pragma starpu acquire longer
  CHECK (all_equal (longer, 3, 1) && all_equal (longer + 3, N - 3, 11));
  CHECK (all_equal (longer + N, 3, 10) && longer[N + 3] == 0);
  longer[0] = longer[1] = longer[2] = longer[3] = -1;
#pragma starpu release longer

  /* An output buffer leaves alone what lies before it.  */
  combine (1, x, 0, x, 9, longer + 4);
#pragma starpu unregister longer
  CHECK (all_equal (longer, 4, -1) && all_equal (longer + 4, N, 7));

#pragma starpu unregister x
#pragma starpu unregister result
  return 0;
}
