/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A kernel's fault is an error at its call, and not one in StarPU.  */
/* { dg-options $cuda_kernels } */
/* { dg-c-only } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-shouldfail "a fault" } */
/* { dg-output "^\[^ \]*fault.c:29: starpu-gcc: error: task 'stray': a kernel failed on the cuda device .an illegal memory access\[^.\]*$" } */

#include "aux/affine.h"

__attribute__ ((task)) void stray (int *x);

__attribute__ ((task_implementation ("cuda", stray))) void
stray_cuda (int *x)
{
  (void)x;
  queue_fault ();
}

static int x[LENGTH];

int
main (void)
{
#pragma starpu register x
  on_cuda (LENGTH, x, 2, 1);
#pragma starpu wait

  stray (x);
#pragma starpu unregister x
  return 0;
}
