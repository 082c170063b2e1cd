/* The CUDA device of a worker.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices.h"

#include <starpu.h>

#ifdef STARPU_USE_CUDA

namespace starpu_gcc
{

namespace
{

void *
pointer_to (device_address address)
{
  return reinterpret_cast<void *> (address.allocation + address.offset);
}

void
check_transfer (cudaError_t status)
{
  if (status != cudaSuccess)
    fatal ({ "libstarpu-gcc", 0 }, "a CUDA transfer failed: %s",
           cudaGetErrorString (status));
}

class cuda : public device
{
public:
  uintptr_t
  as_argument (device_address address) override
  {
    return address.allocation + address.offset;
  }

  uintptr_t
  allocate (size_t size) override
  {
    void *allocation;
    /* StarPU's own failure may have left an error, which is not the task's.  */
    cudaGetLastError ();
    if (cudaMalloc (&allocation, size) != cudaSuccess)
      return 0;
    return reinterpret_cast<uintptr_t> (allocation);
  }

  void
  deallocate (uintptr_t allocation) override
  {
    cudaFree (pointer_to ({ allocation, 0 }));
  }

  void
  copy (device_address to, device_address from, size_t size) override
  {
    check_transfer (cudaMemcpyAsync (pointer_to (to), pointer_to (from), size,
                                     cudaMemcpyDeviceToDevice,
                                     starpu_cuda_get_local_stream ()));
  }

  void
  download (void *to, device_address from, size_t size) override
  {
    check_transfer (cudaMemcpyAsync (to, pointer_to (from), size,
                                     cudaMemcpyDeviceToHost,
                                     starpu_cuda_get_local_stream ()));
    synchronize ();
  }

  void
  synchronize () override
  {
    check_transfer (cudaStreamSynchronize (starpu_cuda_get_local_stream ()));
  }

  void
  launch (const starpu_gcc_kernel &kernel, const launch_shape &,
          kernel_arguments) override
  {
    fatal ({ kernel.file, kernel.line },
           "this libstarpu-gcc cannot load the CUDA kernel '%s'; upgrade it",
           kernel.name);
  }

  void
  check_errors (const char *task, site where) override
  {
    cudaError_t status = cudaGetLastError ();
    if (status != cudaSuccess && status != cudaErrorNotReady)
      fatal (where, "task '%s': CUDA reports \"%s\"; check its kernel's launch",
             task, cudaGetErrorString (status));
  }

  device_traits
  traits (int index) override
  {
    int units = 1;
    cudaDeviceGetAttribute (&units, cudaDevAttrMultiProcessorCount, index);
    return { false, units, ~0, SIZE_MAX, 4096, 1024 };
  }

  size_t
  largest_allocation (int) override
  {
    return SIZE_MAX;
  }

  void
  forget_programs () override
  {
  }
};

}

device *
cuda_device ()
{
  static device *instance = new cuda;
  return instance;
}

}

#else

starpu_gcc::device *
starpu_gcc::cuda_device ()
{
  return nullptr;
}

#endif
