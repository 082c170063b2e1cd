/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cuda-peers.h"

#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <starpu.h>
#include <string>

namespace
{

/* What we use of cuBLAS.  It is loaded at run time, so that the other peers
   run on a machine that lacks it.  */
struct
{
  decltype (&cublasCreate_v2) create;
  decltype (&cublasSetMathMode) set_math_mode;
  decltype (&cublasSetStream_v2) set_stream;
  decltype (&cublasSgemm_v2) sgemm;
  decltype (&cublasGetStatusString) status_string;
} cublas;

template <typename Function>
bool
find (void *library, const char *name, Function *&function)
{
  function = reinterpret_cast<Function *> (dlsym (library, name));
  return function != nullptr;
}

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
    fail (cublas.status_string (status));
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

bool
find_cublas (void)
{
  std::string name = "libcublas.so." + std::to_string (CUBLAS_VER_MAJOR);
  void *library = dlopen (name.c_str (), RTLD_LAZY);
  return library && find (library, "cublasCreate_v2", cublas.create)
         && find (library, "cublasSetMathMode", cublas.set_math_mode)
         && find (library, "cublasSetStream_v2", cublas.set_stream)
         && find (library, "cublasSgemm_v2", cublas.sgemm)
         && find (library, "cublasGetStatusString", cublas.status_string);
}

void
cublas_sgemm (int n, const float *a, const float *b, float *c)
{
  static cublasHandle_t handle;
  if (!handle)
    {
      check (cublas.create (&handle));
      check (cublas.set_math_mode (handle, CUBLAS_DEFAULT_MATH));
      check (cublas.set_stream (handle, starpu_cuda_get_local_stream ()));
    }
  /* cuBLAS is column-major, so it sees C' += B' A'.  */
  const float one = 1;
  check (cublas.sgemm (handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a,
                       n, &one, c, n));
}
