/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels.h"

#include "call.h"
#include "allocations.h"
#include "device.h"
#include "streams.h"

#include <map>
#include <vector>

using namespace fake_cuda;

namespace
{

struct defined_kernel
{
  std::vector<cuda_double_parameter> parameters;
  grid_runner run;
};

using kernel_table = std::map<const void *, defined_kernel>;
using argument_value = std::vector<char>;

bool
is_valid_shape (dim3 grid, dim3 block)
{
  constexpr unsigned max_grid_x = 0x7fffffff;
  constexpr unsigned max_grid_yz = 0xffff;
  constexpr unsigned max_block_z = 64;

  size_t threads = size_t{ block.x } * block.y * block.z;
  return threads > 0 && threads <= max_threads_per_block
         && block.z <= max_block_z && grid.x > 0 && grid.x <= max_grid_x
         && grid.y > 0 && grid.y <= max_grid_yz && grid.z > 0
         && grid.z <= max_grid_yz;
}

/* Host code could follow any pointer; a GPU cannot.  */
void
check_reachable (const void *pointer)
{
  if (pointer && !is_device_memory (pointer) && !is_pinned_memory (pointer))
    misuse ("a kernel was given a pointer to pageable host memory");
  if (is_device_memory (pointer) && owner_of (pointer) != current_device ())
    misuse ("a kernel was given a pointer to another device's memory");
}

/* The caller's ARGUMENTS are gone by the time that KERNEL runs.  */
std::vector<argument_value>
copy_arguments (const defined_kernel &kernel, void **arguments)
{
  std::vector<argument_value> values;
  for (size_t i = 0; i < kernel.parameters.size (); i++)
    {
      if (kernel.parameters[i].is_pointer)
        check_reachable (*static_cast<void **> (arguments[i]));
      const auto *bytes = static_cast<const char *> (arguments[i]);
      values.emplace_back (bytes, bytes + kernel.parameters[i].size);
    }
  return values;
}

void
run (const defined_kernel &kernel, dim3 grid, dim3 block,
     std::vector<argument_value> &values)
{
  std::vector<void *> arguments;
  arguments.reserve (values.size ());
  for (auto &value : values)
    arguments.push_back (value.data ());
  kernel.run (grid, block, arguments.data ());
}

const defined_kernel &
kernel_of (const void *function)
{
  auto found = the<kernel_table> ().find (function);
  if (found == the<kernel_table> ().end ())
    misuse ("use of a kernel that has no host twin, or has been unloaded");
  return found->second;
}

} // namespace

void
fake_cuda::define_kernel (const void *function,
                          std::vector<cuda_double_parameter> parameters,
                          grid_runner run)
{
  the<kernel_table> ()[function] = { std::move (parameters), std::move (run) };
}

void
fake_cuda::forget_kernel (const void *function)
{
  the<kernel_table> ().erase (function);
}

cudaError_t
cudaFuncGetParamInfo (const void *func, size_t paramIndex, size_t *paramOffset,
                      size_t *paramSize)
{
  auto guard = lock ();
  const auto &parameters = kernel_of (func).parameters;
  if (paramIndex >= parameters.size ())
    return fail (cudaErrorInvalidValue);
  /* The double keeps each argument by itself.  */
  *paramOffset = 0;
  *paramSize = parameters[paramIndex].size;
  return cudaSuccess;
}

cudaError_t
fake_cuda::queue_kernel (cudaStream_t stream, std::function<void ()> work)
{
  if (device_of (stream) != current_device ())
    misuse ("a kernel is launched on another device's stream");
  the<cuda_double_counts> ().kernels++;
  the<cuda_double_counts> ().kernels_on[current_device ()]++;
  return enqueue (stream, std::move (work));
}

cudaError_t
cudaLaunchKernel (const void *func, dim3 gridDim, dim3 blockDim, void **args,
                  size_t /* sharedMem */, cudaStream_t stream)
{
  auto guard = lock ();
  const defined_kernel &kernel = kernel_of (func);
  if (!is_valid_shape (gridDim, blockDim))
    return fail (cudaErrorInvalidConfiguration);

  return queue_kernel (stream,
                       [=, values = copy_arguments (kernel, args)] () mutable {
                         run (kernel_of (func), gridDim, blockDim, values);
                       });
}
