/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one device that the double offers.  */

#include "call.h"
#include "kernels.h"
#include "allocations.h"

#include <cstdio>
#include <cstdlib>

using namespace fake_cuda;

namespace
{

/* More than one, so that work is split between blocks.  */
constexpr int multiprocessors = 2;

cudaError_t
check_device (int device)
{
  const char *visible = std::getenv ("CUDA_VISIBLE_DEVICES");
  if (visible && visible[0] != '0')
    return fail (cudaErrorNoDevice);
  return device == 0 ? cudaSuccess : fail (cudaErrorInvalidDevice);
}

} // namespace

cudaError_t
cudaGetDeviceCount (int *count)
{
  cudaError_t status = check_device (0);
  *count = status == cudaSuccess ? 1 : 0;
  return status;
}

cudaError_t
cudaSetDevice (int device)
{
  return check_device (device);
}

cudaError_t
cudaGetDevice (int *device)
{
  *device = 0;
  return check_device (0);
}

cudaError_t
cudaGetDeviceProperties (cudaDeviceProp *prop, int device)
{
  *prop = {};
  std::snprintf (prop->name, sizeof prop->name, "libcudart double");
  prop->totalGlobalMem = device_memory_size;
  prop->maxThreadsPerBlock = max_threads_per_block;
  prop->warpSize = 32;
  prop->major = 8;
  prop->multiProcessorCount = multiprocessors;
  prop->concurrentKernels = 1;
  prop->asyncEngineCount = 2;
  prop->unifiedAddressing = 1;
  return check_device (device);
}

cudaError_t
cudaDeviceGetAttribute (int *value, cudaDeviceAttr attr, int device)
{
  if (attr != cudaDevAttrMultiProcessorCount)
    return fail (cudaErrorInvalidValue);
  *value = multiprocessors;
  return check_device (device);
}
