/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a test can ask of the double of libcudart.  Tests do not link with the
   double, so the same executable runs on a real GPU.  */

#ifndef CUDA_DOUBLE_H
#define CUDA_DOUBLE_H

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stddef.h>

enum
{
  CUDA_DOUBLE_MOST_DEVICES = 8
};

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
  struct cuda_double_tally between_devices;
  /* Those copies to or from a device whose host memory was not pinned.  */
  struct cuda_double_tally pageable;
  size_t kernels_on[CUDA_DOUBLE_MOST_DEVICES];
  /* Calls that allocate, pin, free or unpin memory, which may drain a GPU.  */
  size_t allocations;
  size_t resets;
  /* Calls that wait for a stream or for a device.  */
  size_t waits;
  /* A bit for each device that needed a context.  */
  unsigned devices_used;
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

  /* From a kernel's host code: end it as an illegal address would.  */
  void (*fault) (void);
};

/* Return the double if it is preloaded, else null.  */
static inline const struct cuda_double *
find_cuda_double (void)
{
  return (const struct cuda_double *)dlsym (dlopen (NULL, RTLD_LAZY),
                                            "cuda_double_interface");
}

#endif
