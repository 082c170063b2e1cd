/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The entry points that nvcc calls for a <<<>>> launch, as declared in the
   toolkit's crt/host_runtime.h and crt/device_functions.h.  Fat binaries still
   register with the real libcudart, which needs no driver for that.  */

#include "call.h"

#include <vector>

namespace
{

struct configuration
{
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

/* A stack, since evaluating a launch's arguments may launch a kernel.  */
thread_local std::vector<configuration> configurations;

} // namespace

extern "C" unsigned
__cudaPushCallConfiguration (dim3 grid, dim3 block, size_t shared_bytes,
                             cudaStream_t stream)
{
  configurations.push_back ({ grid, block, shared_bytes, stream });
  return 0;
}

extern "C" cudaError_t
__cudaPopCallConfiguration (dim3 *grid, dim3 *block, size_t *shared_bytes,
                            cudaStream_t *stream)
{
  if (configurations.empty ())
    fake_cuda::misuse ("a kernel was called without <<<>>>");
  const configuration &top = configurations.back ();
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  configurations.pop_back ();
  return cudaSuccess;
}

/* A kernel's handle is the address of its host stub.  */
extern "C" cudaError_t
__cudaGetKernel (const void **kernel, const void *function)
{
  *kernel = function;
  return cudaSuccess;
}

extern "C" cudaError_t
__cudaLaunchKernel (const void *kernel, dim3 grid, dim3 block, void **arguments,
                    size_t shared_bytes, cudaStream_t stream)
{
  return cudaLaunchKernel (kernel, grid, block, arguments, shared_bytes,
                           stream);
}
