/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table that find_cuda_double returns.  */

#include "call.h"
#include "cuda-double.h"
#include "device.h"
#include "kernels.h"
#include "streams.h"
#include "allocations.h"

#include <utility>

using namespace fake_cuda;

extern "C" const cuda_double cuda_double_interface;

const cuda_double cuda_double_interface = {
  [] {
    auto guard = lock ();
    return std::exchange (the<cuda_double_counts> (), {});
  },
  [] {
    auto guard = lock ();
    return pinned_allocations ();
  },
  [] (cudaStream_t stream, void (*function) (void *), void *data) {
    auto guard = lock ();
    return queue_kernel (stream, [=] { function (data); });
  },
  [] (const void *function, const cuda_double_kernel *kernel) {
    auto guard = lock ();
    define_kernel (
        function,
        { kernel->parameters, kernel->parameters + kernel->parameter_count },
        kernel->run);
  },
  [] { set_fault (running_device ()); },
};
