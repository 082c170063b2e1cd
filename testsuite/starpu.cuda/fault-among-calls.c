/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The error names the call whose kernel faults, whoever hears of that first.  */
/* { dg-options $cuda_kernels } */
/* { dg-c-only } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-shouldfail "a fault" } */
/* { dg-output "^\[^ \]*calls.c:(30: starpu-gcc: error: task 'stray': a kernel failed|31: starpu-gcc: error: .*a kernel failed.*'stray' at .*calls.c:30)" } */

#include "aux/affine.h"

__attribute__ ((task)) void stray (int *x);

__attribute__ ((task_implementation ("cuda", stray))) void
stray_cuda (int *x)
{
  (void)x;
  queue_fault ();
}

static int x[LENGTH], others[40][LENGTH];

int
main (void)
{
#pragma starpu register x
  for (int i = 0; i < 40; i++)
    {
#pragma starpu register others[i]
      if (i == 20)
        stray (x);
      on_cuda (LENGTH, others[i], 2, 1);
    }
#pragma starpu wait
  return 0;
}
