/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With a CUDA worker, heap_allocated storage is pinned.  It keeps its value
   across a shutdown and a restart, and is freed whether or not StarPU is
   running when its scope ends.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */

#include "../cuda-double/cuda-double.h"
#include "aux/affine.h"

static void
check_pinned_allocations (size_t expected)
{
  if (find_cuda_double ())
    CHECK (find_cuda_double ()->pinned_allocations () == expected);
}

static void
end_while_running (void)
{
#pragma starpu initialize
  {
    int x[LENGTH] __attribute__ ((heap_allocated, registered));
    check_pinned_allocations (1);
#pragma starpu acquire x
    fill_with_indices (x);
#pragma starpu release x
    on_cuda (LENGTH, x, 2, 1);
  }
  check_pinned_allocations (0);
#pragma starpu shutdown
}

static void
end_after_shutdown (void)
{
#pragma starpu initialize
  int x[LENGTH] __attribute__ ((heap_allocated, registered));
#pragma starpu acquire x
  fill_with_indices (x);
#pragma starpu release x
  on_cuda (LENGTH, x, 2, 1);
#pragma starpu shutdown
  CHECK (is_affine (x, 2, 1));
}

static void
end_after_restart (void)
{
#pragma starpu initialize
  {
    int x[LENGTH] __attribute__ ((heap_allocated));
    fill_with_indices (x);
#pragma starpu shutdown
#pragma starpu initialize
#pragma starpu register x
    on_cuda (LENGTH, x, 3, 4);
#pragma starpu unregister x
    CHECK (is_affine (x, 3, 4));
  }
#pragma starpu shutdown
}

int
main (void)
{
  end_while_running ();
  end_after_shutdown ();
  check_pinned_allocations (0);
  end_after_restart ();
  check_pinned_allocations (0);
  return 0;
}
