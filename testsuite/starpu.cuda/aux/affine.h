/* SPDX-License-Identifier: GPL-3.0-or-later */
/* X = FACTOR * X + OFFSET as tasks.  Such steps do not commute, so a result
   shows their order.  */

#ifndef AFFINE_H
#define AFFINE_H

#include "../../starpu.run/aux/check.h"
#include "kernels.h"

/* Not a multiple of any block size.  */
#define LENGTH 1009

static int calls_on_cpu __attribute__ ((untracked));

static void
affine_loop (int n, int *x, int factor, int offset)
{
  __atomic_add_fetch (&calls_on_cpu, 1, __ATOMIC_RELAXED);
  for (int i = 0; i < n; i++)
    x[i] = factor * x[i] + offset;
}

__attribute__ ((task)) void
on_cpu (int n, int *x, int factor, int offset)
{
  affine_loop (n, x, factor, offset);
}

__attribute__ ((task)) void on_cuda (int n, int *x, int factor, int offset);

__attribute__ ((task_implementation ("cuda", on_cuda))) void
on_cuda_implementation (int n, int *x, int factor, int offset)
{
  queue_affine (n, x, factor, offset);
}

/* Its CUDA implementation is only declared here, and comes from nvcc.  */
__attribute__ ((task)) void
on_either (int n, int *x, int factor, int offset)
{
  affine_loop (n, x, factor, offset);
}

void queue_affine (int n, int *x, int factor, int offset)
    __attribute__ ((task_implementation ("cuda", on_either)));

static inline void
fill_with_indices (int *x)
{
  for (int i = 0; i < LENGTH; i++)
    x[i] = i;
}

/* Whether each X[i] is FACTOR * i + OFFSET.  */
static inline int
is_affine (const int *x, int factor, int offset)
{
  for (int i = 0; i < LENGTH; i++)
    if (x[i] != factor * i + offset)
      return 0;
  return 1;
}

#endif
