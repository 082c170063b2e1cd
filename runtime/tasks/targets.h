/* The kinds of worker that a task may have implementations for.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_TARGETS_H
#define STARPU_GCC_RUNTIME_TASKS_TARGETS_H

#include "base/error.h"

#include <starpu-gcc-abi.h>
#include <starpu.h>

namespace starpu_gcc
{

/* Sets of targets are StarPU's `where' masks.  */
constexpr uint32_t
target_mask (int target)
{
  constexpr uint32_t masks[] = { STARPU_CPU, STARPU_OPENCL, STARPU_CUDA };
  return masks[target];
}

constexpr const char *
target_name (int target)
{
  constexpr const char *names[] = { "cpu", "opencl", "cuda" };
  return names[target];
}

/* The target of the worker numbered ID, or STARPU_GCC_ANY_TARGET.  */
inline int
target_of_worker (int id)
{
  starpu_worker_archtype type = starpu_worker_get_type (id);
  return type == STARPU_CPU_WORKER      ? STARPU_GCC_CPU
         : type == STARPU_OPENCL_WORKER ? STARPU_GCC_OPENCL
         : type == STARPU_CUDA_WORKER   ? STARPU_GCC_CUDA
                                        : STARPU_GCC_ANY_TARGET;
}

}

#endif
