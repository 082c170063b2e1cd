/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An implementation may return with work queued; its task ends only when that
   work does.  */
/* { dg-no-oracle } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */

#include "aux/affine.h"

#include <cuda_runtime_api.h>

#include <starpu.h>

static volatile int *gate;
static int returned __attribute__ ((untracked));

static void gated (int n, int *x) __attribute__ ((task));

__attribute__ ((task_implementation ("cuda", gated))) static void
gated_cuda (int n, int *x)
{
  /* CUDA loads a kernel at its first launch, and may wait for the device to do
     so: launch this one before the gate holds the stream.  */
  queue_affine (n, x, 1, 1);
  queue_gate (gate);
  queue_affine (n, x, 2, 0);
  CHECK (cudaStreamQuery (starpu_cuda_get_local_stream ())
         == cudaErrorNotReady);

  /* The worker is free to overlap other tasks with the queued work.  */
  struct starpu_task *task = starpu_task_get_current ();
  CHECK (task->cl->cuda_flags[starpu_task_get_implementation (task)]
         & STARPU_CUDA_ASYNC);
  __atomic_store_n (&returned, 1, __ATOMIC_RELEASE);
}

int
main (void)
{
  static int x[LENGTH];
  fill_with_indices (x);

  /* StarPU's first start on a machine resets the device, which would free the
     gate.  */
#pragma starpu initialize
#pragma starpu register x
  void *pinned;
  CHECK (cudaHostAlloc (&pinned, sizeof *gate, cudaHostAllocMapped)
         == cudaSuccess);
  gate = (volatile int *)pinned;
  *gate = 0;

  gated (LENGTH, x);
  on_cpu (LENGTH, x, 3, 1);
  while (!__atomic_load_n (&returned, __ATOMIC_ACQUIRE))
    linger ();
  linger ();
  CHECK (__atomic_load_n (&calls_on_cpu, __ATOMIC_RELAXED) == 0);

  *gate = 1;
#pragma starpu unregister x
  CHECK (is_affine (x, 6, 7));
  CHECK (cudaFreeHost (pinned) == cudaSuccess);
  return 0;
}
