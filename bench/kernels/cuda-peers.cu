/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cuda-peers.h"

#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <starpu.h>

namespace
{

[[noreturn]] void
fail (const char *reason)
{
  fprintf (stderr, "A peer failed: %s\n", reason);
  _Exit (EXIT_FAILURE);
}

void
check (cudaError_t status)
{
  if (status != cudaSuccess)
    fail (cudaGetErrorString (status));
}

void
check (cublasStatus_t status)
{
  if (status != CUBLAS_STATUS_SUCCESS)
    fail (cublasGetStatusString (status));
}

/* Run one of CUB's algorithms.  Its storage is kept, so that only the first
   call pays for that.  */
template <typename Algorithm>
void
with_storage (Algorithm algorithm)
{
  static void *storage;
  static size_t capacity;
  size_t bytes = 0;
  check (algorithm (nullptr, bytes));
  if (bytes > capacity)
    {
      check (cudaFree (storage));
      check (cudaMalloc (&storage, capacity = bytes));
    }
  check (algorithm (storage, bytes));
}

} // namespace

void
copy_halves (int passes, uint64_t bytes, char *data)
{
  for (int pass = 0; pass < passes; pass++)
    check (cudaMemcpyAsync (data + bytes / 2, data, bytes / 2,
                            cudaMemcpyDeviceToDevice,
                            starpu_cuda_get_local_stream ()));
}

void
cub_sum (int n, const float *x, float *result)
{
  with_storage ([=] (void *storage, size_t &bytes) {
    return cub::DeviceReduce::Sum (storage, bytes, x, result, n,
                                   starpu_cuda_get_local_stream ());
  });
}

void
cub_histogram (int n, const unsigned char *pixel, unsigned *count)
{
  with_storage ([=] (void *storage, size_t &bytes) {
    return cub::DeviceHistogram::HistogramEven (
        storage, bytes, pixel, count, 257, 0, 256, n,
        starpu_cuda_get_local_stream ());
  });
}

void
cublas_sgemm (int n, const float *a, const float *b, float *c)
{
  static cublasHandle_t handle;
  if (!handle)
    {
      check (cublasCreate (&handle));
      check (cublasSetMathMode (handle, CUBLAS_DEFAULT_MATH));
      check (cublasSetStream (handle, starpu_cuda_get_local_stream ()));
    }
  /* cuBLAS is column-major, so it sees C' += B' A'.  */
  const float one = 1;
  check (cublasSgemm (handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a,
                      n, &one, c, n));
}
