/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A buffer moves between the host and a CUDA device only when a task needs it
   on the other side.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */

#include "aux/affine.h"
#include "aux/copies.h"

static void copy (int n, const int *source,
                  __attribute__ ((output)) int *target) __attribute__ ((task));

__attribute__ ((task_implementation ("cuda", copy))) static void
copy_cuda (int n, const int *source, __attribute__ ((output)) int *target)
{
  queue_copy (n, source, target);
}

int
main (void)
{
  static int x[LENGTH];
  static int y[LENGTH];
  fill_with_indices (x);

#pragma starpu register x
#pragma starpu register y
  start_counting_copies ();

  on_cuda (LENGTH, x, 2, 1);
  on_cuda (LENGTH, x, 3, 0);
#pragma starpu wait
  check_copies (sizeof x, 1, 0, 0);

  /* Registered memory stays on the device across a wait.  */
  on_cuda (LENGTH, x, 1, 4);
#pragma starpu wait
  check_copies (sizeof x, 0, 0, 0);

  /* An output buffer is not sent.  */
  on_cpu (LENGTH, x, -1, 2);
  copy (LENGTH, x, y);
#pragma starpu wait
  check_copies (sizeof x, 1, 1, 0);

  /* A buffer that the device only read is not fetched.  */
#pragma starpu unregister x
  check_copies (sizeof x, 0, 0, 0);
#pragma starpu unregister y
  check_copies (sizeof y, 0, 1, 0);

  CHECK (is_affine (x, -6, -5) && is_affine (y, -6, -5));
  return 0;
}
