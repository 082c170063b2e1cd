/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Between `acquire' and `release' the host owns registered memory, wherever
   the tasks run.  */
/* { dg-do run } */
/* { dg-targets cpu opencl } */

#include "aux/check.h"

enum
{
  N = 32
};

__attribute__ ((task)) static void
add (int *values, int amount)
{
  linger ();
  for (int i = 0; i < N; i++)
    values[i] += amount;
}

#ifdef STARPU_USE_OPENCL
static void add_opencl (int *values, int amount)
    __attribute__ ((task_implementation ("opencl", add)));
/* clang-format off */
#pragma starpu opencl add_opencl "aux/integers.cl" "add" N
/* clang-format on */
#endif

int
main (void)
{
  static int x[N], other[N];
#pragma starpu register x
#pragma starpu register other

  int expected = 0;
  for (int round = 0; round < 3; round++)
    {
      add (x, 1);
      add (x, 2);
#pragma starpu acquire x
      CHECK (all_equal (x, N, expected + 3));
      expected = 100 * (round + 1);
      for (int i = 0; i < N; i++)
        x[i] = expected;
#pragma starpu release x
    }

    /* Tasks on other memory go on, and can be waited for.  */
#pragma starpu acquire x
  add (other, 7);
#pragma starpu wait
#pragma starpu acquire other
  CHECK (all_equal (other, N, 7));
#pragma starpu release x
#pragma starpu release other

  /* A task called meanwhile sees what the host leaves.  */
#pragma starpu acquire other
  for (int i = 0; i < N; i++)
    other[i] = 20;
  add (other, 1);
#pragma starpu release other
#pragma starpu unregister other
  CHECK (all_equal (other, N, 21));

  /* Registering again must not bring back a device's stale copy.  */
  for (int i = 0; i < N; i++)
    other[i] = 50;
#pragma starpu register other
  add (other, 5);
#pragma starpu unregister other
  CHECK (all_equal (other, N, 55));

#pragma starpu unregister x
  CHECK (all_equal (x, N, 300));
  return 0;
}
