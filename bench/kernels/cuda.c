/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A CUDA GPU.  The peers are a copy within the device, CUB and cuBLAS.  */

#include "cuda-peers.h"
#include "platform.h"

#include <starpu.h>
#include <stdlib.h>

#define TASK __attribute__ ((task)) static void
#define ON_CUDA(task)                                                          \
  __attribute__ ((task_implementation ("cuda", task))) static void

TASK copy (int passes, uint64_t bytes, char data[bytes]);
TASK library_sum (int n, const float x[n], float result[1]);
TASK library_histogram (int n, const unsigned char pixel[n],
                        unsigned count[256]);
TASK library_sgemm (int n, const float a[n][n], const float b[n][n],
                    float c[n][n]);
TASK fetch (uint64_t bytes, const char data[bytes]);

ON_CUDA (copy)
copy_cuda (int passes, uint64_t bytes, char data[bytes])
{
  copy_halves (passes, bytes, data);
}

ON_CUDA (library_sum)
sum_cuda (int n, const float x[n], float result[1]) { cub_sum (n, x, result); }

ON_CUDA (library_histogram)
histogram_cuda (int n, const unsigned char pixel[n], unsigned count[256])
{
  cub_histogram (n, pixel, count);
}

ON_CUDA (library_sgemm)
sgemm_cuda (int n, const float a[n][n], const float b[n][n], float c[n][n])
{
  cublas_sgemm (n, a[0], b[0], c[0]);
}

ON_CUDA (fetch)
fetch_cuda (uint64_t bytes, const char data[bytes]) { (void)data; }

/* Each of these makes a pass for every whole array that its workload must read
   or write.  */

static void
copy_like_saxpy (int n, void *const arrays[])
{
  copy (3, sizeof (float) * n, arrays[0]);
}

static void
copy_like_jacobi (int n, void *const arrays[])
{
  copy (4 * JACOBI_STEPS, sizeof (float) * n * n, arrays[0]);
}

static void
copy_like_transpose (int n, void *const arrays[])
{
  copy (2, sizeof (float) * n * n, arrays[0]);
}

static void
copy_like_gemv (int n, void *const arrays[])
{
  copy (1, sizeof (float) * n * n, arrays[0]);
}

static void
call_sum (int n, void *const arrays[])
{
  library_sum (n, arrays[0], arrays[1]);
}

static void
call_histogram (int n, void *const arrays[])
{
  library_histogram (n, arrays[0], arrays[1]);
}

static void
call_sgemm (int n, void *const arrays[])
{
  library_sgemm (n, arrays[0], arrays[1], arrays[2]);
}

/* Bar the product's, the arrays are far larger than a GPU's caches.  */
static const struct peer peers[] = {
  { "saxpy", "copy", copy_like_saxpy, 1 << 27, true, NULL },
  { "jacobi_2d", "copy", copy_like_jacobi, 12288, true, NULL },
  { "transpose", "copy", copy_like_transpose, 12288, true, NULL },
  { "gemv", "copy", copy_like_gemv, 16384, true, NULL },
  { "gemv_transposed", "copy", copy_like_gemv, 16384, true, NULL },
  { "sum", "CUB", call_sum, 1 << 28, false, NULL },
  { "histogram", "CUB", call_histogram, 1 << 30, false, NULL },
  { "sgemm", "cuBLAS", call_sgemm, 4096, false, find_cublas },
  { 0 },
};

static bool
find_device (void)
{
  setenv ("STARPU_NCUDA", "1", 1);
  setenv ("STARPU_NOPENCL", "0", 1);
  setenv ("NVIDIA_TF32_OVERRIDE", "0", 1);
  int count = 0;
  return cudaGetDeviceCount (&count) == cudaSuccess && count > 0;
}

const struct platform platform = { "cuda", false, peers, find_device, fetch };
