/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `#pragma starpu launch' on each target.  */
/* { dg-options "-Wall -Wextra" } */
/* { dg-no-oracle } */
/* { dg-require opencl } */
/* { dg-targets opencl cuda } */

#include "aux/check.h"
#include "aux/launch-shared.h"

#define PRAGMA(...) _Pragma (#__VA_ARGS__)
#define TASK(name, parameters, ...)                                            \
  __attribute__ ((task)) static void name parameters;                          \
  __attribute__ ((task_implementation ("opencl", name))) static void           \
      name##_opencl parameters                                                 \
  {                                                                            \
    PRAGMA (starpu launch "aux/launch.cl", #name, __VA_ARGS__)                 \
  }                                                                            \
  __attribute__ ((task_implementation ("cuda", name))) static void             \
      name##_cuda parameters                                                   \
  {                                                                            \
    PRAGMA (starpu launch "aux/launch.cu", #name, __VA_ARGS__)                 \
  }

enum { COUNT = 301 * 4 * 3 };

TASK (scale, (int n, int *x, struct line f), global (n), local (GROUP))
TASK (number, (int *x), global (301, 4, 3))
TASK (total, (int n, const int *x, int *sum), local (GROUP), global (n / 4))

int
main (void)
{
  static int x[COUNT + 1], sum[1];
  struct line f = { 3, 1 };
  x[COUNT] = -1;
#pragma starpu register x
#pragma starpu register sum
  number (x);
  scale (COUNT, x, f);
  scale (0, x, f);
  total (COUNT, x, sum);
#pragma starpu unregister x
#pragma starpu unregister sum

  for (int i = 0; i < COUNT; i++)
    CHECK (x[i] == APPLY (f, i));
  CHECK (x[COUNT] == -1);
  CHECK (sum[0] == 3 * COUNT * (COUNT - 1) / 2 + COUNT);
  return 0;
}
