/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a test can ask of the double of libcudart.  Tests do not link with the
   double, so the same executable runs on a real GPU.  */

#ifndef CUDA_DOUBLE_H
#define CUDA_DOUBLE_H

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stddef.h>

struct cuda_double_tally
{
  size_t copies;
  size_t bytes;
};

struct cuda_double_counts
{
  struct cuda_double_tally to_device;
  struct cuda_double_tally to_host;
  struct cuda_double_tally within_device;
  struct cuda_double_tally within_host;
  size_t kernels;
  size_t libraries;
};

struct cuda_double_parameter
{
  size_t size;
  int is_pointer;
};

/* Host code that stands in for a kernel.  RUN does the whole grid's work, and
   gets its arguments as cudaLaunchKernel does.  */
struct cuda_double_kernel
{
  void (*run) (dim3 grid, dim3 block, void **arguments);
  size_t parameter_count;
  const struct cuda_double_parameter *parameters;
};

struct cuda_double
{
  /* Return what has been queued since the last call.  */
  struct cuda_double_counts (*take_counts) (void);

  /* Return the number of pinned host allocations not yet freed.  */
  size_t (*pinned_allocations) (void);

  /* Queue FUNCTION (DATA) on STREAM, to run with device memory accessible.  */
  cudaError_t (*queue_kernel) (cudaStream_t stream, void (*function) (void *),
                               void *data);

  /* Make launches of FUNCTION run KERNEL, which must outlive them.  */
  void (*define_kernel) (const void *function,
                         const struct cuda_double_kernel *kernel);
};

/* Return the double if it is preloaded, else null.  */
static inline const struct cuda_double *
find_cuda_double (void)
{
  return (const struct cuda_double *)dlsym (dlopen (NULL, RTLD_LAZY),
                                            "cuda_double_interface");
}

#endif
