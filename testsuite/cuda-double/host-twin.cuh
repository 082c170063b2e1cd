/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The double cannot run device code, so a test gives each kernel a twin: a
   __host__ __device__ function that does the work of one thread of a
   one-dimensional grid, and that the kernel itself calls.  */

#ifndef CUDA_DOUBLE_HOST_TWIN_CUH
#define CUDA_DOUBLE_HOST_TWIN_CUH

#include "cuda-double.h"

#include <type_traits>
#include <utility>

template <auto Thread> class host_twin;

template <typename... Parameters, void (*Thread) (unsigned, Parameters...)>
class host_twin<Thread>
{
public:
  /* Make launches of KERNEL on the double call Thread.  */
  explicit host_twin (void (*kernel) (Parameters...))
  {
    static const cuda_double_parameter parameters[]
        = { { sizeof (Parameters), std::is_pointer_v<Parameters> }... };
    static const cuda_double_kernel twin
        = { run_grid, sizeof...(Parameters), parameters };

    if (const cuda_double *cuda = find_cuda_double ())
      cuda->define_kernel (reinterpret_cast<const void *> (kernel), &twin);
  }

private:
  template <size_t... Index>
  static void
  run_thread (unsigned thread, void **arguments, std::index_sequence<Index...>)
  {
    Thread (thread, *static_cast<Parameters *> (arguments[Index])...);
  }

  /* Backwards, to expose a kernel that depends on the order of its threads. */
  static void
  run_grid (dim3 grid, dim3 block, void **arguments)
  {
    for (unsigned thread = grid.x * block.x; thread-- > 0;)
      run_thread (thread, arguments, std::index_sequence_for<Parameters...> ());
  }
};

#endif
