/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Null, empty, huge and many buffers, on CUDA.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options $cuda_kernels } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "cuda" } */
/* { dg-set-target-env-var STARPU_LIMIT_CUDA_MEM "64" } */

#include "../starpu.run/aux/buffer-limits.h"
#include <starpu.h>

static void
queue_bytes (void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
  CHECK (cudaMemcpyAsync (to, from, size, kind, starpu_cuda_get_local_stream ())
         == cudaSuccess);
}

__attribute__ ((task_implementation ("cuda", copy_ends))) static void
copy_ends_cuda (int64_t n, const char from[n],
                __attribute__ ((output)) char to[2])
{
  if (n == 0)
    queue_bytes (to, from ? "?d" : "0d", 2, cudaMemcpyHostToDevice);
  else
    {
      queue_bytes (to, from, 1, cudaMemcpyDeviceToDevice);
      queue_bytes (to + 1, from + n - 1, 1, cudaMemcpyDeviceToDevice);
    }
}

__attribute__ ((task_implementation ("cuda", rotate_ten))) static void
rotate_ten_cuda (TEN_BUFFERS)
{
  static int first;
  int *buffers[] = { a, b, c, d, e, f, g, h, i, j };
  queue_bytes (&first, a, sizeof first, cudaMemcpyDeviceToHost);
  for (int k = 0; k < 9; k++)
    queue_bytes (buffers[k], buffers[k + 1], sizeof first,
                 cudaMemcpyDeviceToDevice);
  CHECK (cudaStreamSynchronize (starpu_cuda_get_local_stream ())
         == cudaSuccess);
  queue_bytes (j, &first, sizeof first, cudaMemcpyHostToDevice);
}

int
main (void)
{
  check_buffer_limits (1);
  return 0;
}
