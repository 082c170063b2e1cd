/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels.h"

#include "call.h"
#include "allocations.h"
#include "streams.h"

#include <map>
#include <vector>

using namespace fake_cuda;

namespace
{

using kernel_table = std::map<const void *, const cuda_double_kernel *>;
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
}

/* The caller's ARGUMENTS are gone by the time that KERNEL runs.  */
std::vector<argument_value>
copy_arguments (const cuda_double_kernel &kernel, void **arguments)
{
  std::vector<argument_value> values;
  for (size_t i = 0; i < kernel.parameter_count; i++)
    {
      if (kernel.parameters[i].is_pointer)
        check_reachable (*static_cast<void **> (arguments[i]));
      const auto *bytes = static_cast<const char *> (arguments[i]);
      values.emplace_back (bytes, bytes + kernel.parameters[i].size);
    }
  return values;
}

void
run (const cuda_double_kernel &kernel, dim3 grid, dim3 block,
     std::vector<argument_value> &values)
{
  std::vector<void *> arguments;
  arguments.reserve (values.size ());
  for (auto &value : values)
    arguments.push_back (value.data ());
  kernel.run (grid, block, arguments.data ());
}

} // namespace

void
fake_cuda::define_kernel (const void *function,
                          const cuda_double_kernel *kernel)
{
  the<kernel_table> ()[function] = kernel;
}

cudaError_t
fake_cuda::queue_kernel (cudaStream_t stream, std::function<void ()> work)
{
  the<cuda_double_counts> ().kernels++;
  return enqueue (stream, std::move (work));
}

cudaError_t
cudaLaunchKernel (const void *func, dim3 gridDim, dim3 blockDim, void **args,
                  size_t /* sharedMem */, cudaStream_t stream)
{
  auto guard = lock ();
  auto found = the<kernel_table> ().find (func);
  if (found == the<kernel_table> ().end ())
    misuse ("launch of a kernel that has no host twin");
  if (!is_valid_shape (gridDim, blockDim))
    return fail (cudaErrorInvalidConfiguration);

  const cuda_double_kernel *kernel = found->second;
  return queue_kernel (stream,
                       [=, values = copy_arguments (*kernel, args)] () mutable {
                         run (*kernel, gridDim, blockDim, values);
                       });
}
