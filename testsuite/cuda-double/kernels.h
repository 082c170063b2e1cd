/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Kernels, as host code found by the address that a launch names.  Callers
   hold the lock.  */

#ifndef CUDA_DOUBLE_KERNELS_H
#define CUDA_DOUBLE_KERNELS_H

#include "cuda-double.h"

#include <functional>
#include <vector>

namespace fake_cuda
{

constexpr int max_threads_per_block = 1024;

using grid_runner = std::function<void (dim3 grid, dim3 block, void **)>;

/* Make launches of FUNCTION, a host stub or a cudaKernel_t, call RUN.  */
void define_kernel (const void *function,
                    std::vector<cuda_double_parameter> parameters,
                    grid_runner run);
void forget_kernel (const void *function);

/* Queue WORK on STREAM, and count it as a kernel.  */
cudaError_t queue_kernel (cudaStream_t stream, std::function<void ()> work);

} // namespace fake_cuda

#endif
