/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Kernels, as host code found by the address that a launch names.  Callers
   hold the lock.  */

#ifndef CUDA_DOUBLE_KERNELS_H
#define CUDA_DOUBLE_KERNELS_H

#include "cuda-double.h"

#include <functional>

namespace fake_cuda
{

constexpr int max_threads_per_block = 1024;

/* Make launches of FUNCTION, a host stub or a cudaKernel_t, run KERNEL.  */
void define_kernel (const void *function, const cuda_double_kernel *kernel);

/* Queue WORK on STREAM, and count it as a kernel.  */
cudaError_t queue_kernel (cudaStream_t stream, std::function<void ()> work);

} // namespace fake_cuda

#endif
