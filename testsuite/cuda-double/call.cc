/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "call.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace
{
thread_local cudaError_t last_error = cudaSuccess;
}

std::unique_lock<std::recursive_mutex>
fake_cuda::lock ()
{
  return std::unique_lock (the<std::recursive_mutex> ());
}

cudaError_t
fake_cuda::fail (cudaError_t error)
{
  last_error = error;
  return error;
}

void
fake_cuda::misuse (const char *what)
{
  std::fprintf (stderr, "cuda-double: %s\n", what);
  std::abort ();
}

cudaError_t
cudaGetLastError ()
{
  return std::exchange (last_error, cudaSuccess);
}

const char *
cudaGetErrorString (cudaError_t error)
{
  switch (error)
    {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDeviceFunction:
      return "invalid device function";
    case cudaErrorNoDevice:
      return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorInvalidPtx:
      return "a PTX JIT compilation failed";
    case cudaErrorSymbolNotFound:
      return "named symbol not found";
    case cudaErrorIllegalAddress:
      return "an illegal memory access was encountered";
    case cudaErrorNotReady:
      return "device not ready";
    case cudaErrorHostMemoryAlreadyRegistered:
      return "part or all of the requested memory range is already mapped";
    case cudaErrorHostMemoryNotRegistered:
      return "pointer does not correspond to a registered memory region";
    default:
      return "unrecognized error code";
    }
}
