/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task that records the initial of the target that ran it.  */

#include "check.h"

__attribute__ ((task)) static void
identify (__attribute__ ((output)) int *target)
{
  linger ();
  *target = 'c';
}

static void identify_opencl (__attribute__ ((output)) int *target)
    __attribute__ ((task_implementation ("opencl", identify)));
/* clang-format off */
#pragma starpu opencl identify_opencl "aux/integers.cl" "identify" 1
/* clang-format on */

/* Offer every worker plenty of independent tasks.  */
static void
check_all_run_on (int initial)
{
  int targets[32];
  for (int i = 0; i < 32; i++)
    {
#pragma starpu register &targets[i], 1
      identify (&targets[i]);
    }
  for (int i = 0; i < 32; i++)
    {
#pragma starpu unregister &targets[i]
    }
  CHECK (all_equal (targets, 32, initial));
}
