/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../../cuda-double/host-twin.cuh"
#include "../../starpu.run/aux/check.h"
#include "kernels.h"

#include <starpu.h>

int calls_through_cuda_funcs;

namespace
{

constexpr int block_size = 128;

__device__ unsigned
thread_index ()
{
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__host__ __device__ void
affine_thread (unsigned i, unsigned n, int *x, int factor, int offset)
{
  if (i < n)
    x[i] = factor * x[i] + offset;
}

__global__ void
affine_kernel (unsigned n, int *x, int factor, int offset)
{
  affine_thread (thread_index (), n, x, factor, offset);
}

__host__ __device__ void
copy_thread (unsigned i, unsigned n, const int *source, int *target)
{
  if (i < n)
    target[i] = source[i];
}

__global__ void
copy_kernel (unsigned n, const int *source, int *target)
{
  copy_thread (thread_index (), n, source, target);
}

__host__ __device__ void
gate_thread (unsigned, const volatile int *gate)
{
  while (!*gate)
    continue;
}

__global__ void
gate_kernel (const volatile int *gate)
{
  gate_thread (thread_index (), gate);
}

void
fault_thread (unsigned, int *)
{
  find_cuda_double ()->fault ();
}

__global__ void
fault_kernel (int *nowhere)
{
  *nowhere = 1;
}

const host_twin<fault_thread> fault_twin (fault_kernel);
const host_twin<affine_thread> affine_twin (affine_kernel);
const host_twin<copy_thread> copy_twin (copy_kernel);
const host_twin<gate_thread> gate_twin (gate_kernel);

/* Queue KERNEL on at least N threads.  */
template <typename Kernel, typename... Arguments>
void
launch (Kernel kernel, int n, Arguments... arguments)
{
  CHECK (starpu_worker_get_type (starpu_worker_get_id ())
         == STARPU_CUDA_WORKER);
  starpu_task *task = starpu_task_get_current ();
  if (task->cl->cuda_funcs[starpu_task_get_implementation (task)])
    __atomic_add_fetch (&calls_through_cuda_funcs, 1, __ATOMIC_RELAXED);

  int blocks = (n + block_size - 1) / block_size;
  cudaStream_t stream = starpu_cuda_get_local_stream ();
  /* clang-format off */
  kernel<<<blocks, block_size, 0, stream>>> (arguments...);
  /* clang-format on */
  CHECK (cudaGetLastError () == cudaSuccess);
}

} // namespace

void
queue_affine (int n, int *x, int factor, int offset)
{
  launch (affine_kernel, n, n, x, factor, offset);
}

void
queue_copy (int n, const int *source, int *target)
{
  launch (copy_kernel, n, n, source, target);
}

void
queue_gate (const volatile int *gate)
{
  launch (gate_kernel, 1, gate);
}

void
queue_fault ()
{
  launch (fault_kernel, 1, static_cast<int *> (nullptr));
}
