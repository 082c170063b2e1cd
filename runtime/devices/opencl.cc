/* The OpenCL device of a worker.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/events.h"
#include "base/hashing.h"
#include "devices/device.h"
#include "devices/faults.h"

#include <starpu.h>

#ifdef STARPU_USE_OPENCL

#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

namespace starpu_gcc
{

namespace
{

cl_mem
memory_of (device_address address)
{
  return reinterpret_cast<cl_mem> (address.allocation);
}

cl_command_queue
current_queue ()
{
  cl_command_queue queue;
  starpu_opencl_get_current_queue (&queue);
  return queue;
}

void
check_transfer (cl_int status)
{
  if (status != CL_SUCCESS)
    fatal ({ "libstarpu-gcc", 0 }, "an OpenCL transfer failed: %s",
           starpu_opencl_error_string (status));
}

std::string
build_log (cl_program program, cl_device_id id)
{
  size_t size = 0;
  clGetProgramBuildInfo (program, id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log (size, '\0');
  clGetProgramBuildInfo (program, id, CL_PROGRAM_BUILD_LOG, size, log.data (),
                         nullptr);
  return log;
}

template <typename T>
T
property (int device_index, cl_device_info name)
{
  cl_device_id id;
  starpu_opencl_get_device (device_index, &id);
  T value{};
  clGetDeviceInfo (id, name, sizeof value, &value, nullptr);
  return value;
}

/* The starpu_gcc_need that a device meets.  */
int
features_of (int index)
{
  auto floats
      = property<cl_device_fp_config> (index, CL_DEVICE_SINGLE_FP_CONFIG);
  auto extensions
      = property<std::array<char, 16384>> (index, CL_DEVICE_EXTENSIONS);
  int features = 0;
  if (floats & CL_FP_DENORM)
    features |= STARPU_GCC_NEEDS_FLOATS;
  if (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    features |= STARPU_GCC_NEEDS_EXACT_FLOATS;
  if (property<cl_device_fp_config> (index, CL_DEVICE_DOUBLE_FP_CONFIG))
    features |= STARPU_GCC_NEEDS_DOUBLES;
  if (strstr (extensions.data (), "cl_khr_int64_base_atomics"))
    features |= STARPU_GCC_NEEDS_LONG_ATOMICS;
  return features;
}

/* The kernels that one device has loaded.  Only its worker launches them.  */
class loaded_kernels
{
public:
  cl_kernel
  find (const starpu_gcc_kernel &kernel, int device_index)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    cl_kernel &loaded = m_kernels[&kernel];
    if (loaded)
      return loaded;
    cl_program &program = m_programs[kernel.program];
    if (!program)
      program = build (kernel, device_index);
    cl_int status;
    loaded = clCreateKernel (program, kernel.name, &status);
    if (status != CL_SUCCESS)
      fatal ({ kernel.file, kernel.line },
             "'%s' has no OpenCL kernel named '%s' (%s); check its spelling",
             kernel.program->name, kernel.name,
             starpu_opencl_error_string (status));
    return loaded;
  }

  /* Whether this may be KERNEL's first launch in SHAPE.  PoCL compiles it then
     for the size of its groups, which follows from the global size if none is
     given, and for small or large grids.  */
  bool
  is_new_launch (cl_kernel kernel, const launch_shape &shape)
  {
    constexpr size_t small_grid = 65535;
    constexpr size_t most_launches = 4096;
    auto key = reinterpret_cast<uintptr_t> (kernel);
    for (int i = 0; i < shape.dimensions; i++)
      key = hash_number (hash_number (key, shape.global[i] < small_grid),
                         shape.has_local ? shape.local[i] : ~shape.global[i]);
    std::lock_guard<std::mutex> guard (m_mutex);
    if (m_launches.size () == most_launches)
      m_launches.clear ();
    return m_launches.insert (key).second;
  }

  void
  clear ()
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    for (auto &[key, kernel] : m_kernels)
      clReleaseKernel (kernel);
    for (auto &[key, program] : m_programs)
      clReleaseProgram (program);
    m_launches.clear ();
    m_kernels.clear ();
    m_programs.clear ();
  }

private:
  static cl_program
  build (const starpu_gcc_kernel &kernel, int device_index)
  {
    cl_context context;
    cl_device_id id;
    starpu_opencl_get_context (device_index, &context);
    starpu_opencl_get_device (device_index, &id);

    const char *source = kernel.program->image;
    cl_int status;
    cl_program program = clCreateProgramWithSource (
        context, 1, &source, &kernel.program->image_size, &status);
    /* PoCL prints a count of warnings on standard error.  */
    std::string options = "-w";
    if (kernel.program->generated
        && (features_of (device_index) & STARPU_GCC_NEEDS_EXACT_FLOATS))
      options += " -cl-fp32-correctly-rounded-divide-sqrt";
    if (status == CL_SUCCESS)
      status = clBuildProgram (program, 1, &id, options.c_str (), nullptr,
                               nullptr);
    if (status != CL_SUCCESS)
      fatal ({ kernel.file, kernel.line },
             "OpenCL kernel '%s' of '%s' failed to build (%s); the device's "
             "log follows\n%s",
             kernel.name, kernel.program->name,
             starpu_opencl_error_string (status),
             program ? build_log (program, id).c_str () : "");
    notify (&observer::program_built);
    return program;
  }

  std::mutex m_mutex;
  std::map<const starpu_gcc_program *, cl_program> m_programs;
  std::map<const starpu_gcc_kernel *, cl_kernel> m_kernels;
  std::unordered_set<uint64_t> m_launches;
};

void
set_arguments (cl_kernel loaded, const starpu_gcc_kernel &kernel,
               kernel_arguments arguments)
{
  site where{ kernel.file, kernel.line };
  cl_uint expected = 0;
  clGetKernelInfo (loaded, CL_KERNEL_NUM_ARGS, sizeof expected, &expected,
                   nullptr);
  if (static_cast<int> (expected) != arguments.count)
    fatal (where,
           "OpenCL kernel '%s' has %u parameters, but its implementation has "
           "%d; give them the same ones",
           kernel.name, expected, arguments.count);
  for (int i = 0; i < arguments.count; i++)
    if (cl_int status
        = clSetKernelArg (loaded, i, arguments.sizes[i], arguments.values[i]))
      fatal (where,
             "OpenCL kernel '%s' refuses argument %d, of %zu bytes (%s); give "
             "it the parameter types of its implementation",
             kernel.name, i + 1, arguments.sizes[i],
             starpu_opencl_error_string (status));
}

class opencl : public device
{
public:
  /* Only the start of an allocation can be passed.  An offset would need a
     sub-buffer, which OpenCL requires to be aligned.  */
  uintptr_t
  as_argument (device_address address) override
  {
    return address.offset == 0 ? address.allocation : 0;
  }

  uintptr_t
  allocate (size_t size) override
  {
    cl_context context;
    starpu_opencl_get_current_context (&context);
    return reinterpret_cast<uintptr_t> (
        clCreateBuffer (context, CL_MEM_READ_WRITE, size, nullptr, nullptr));
  }

  void
  deallocate (uintptr_t allocation) override
  {
    clReleaseMemObject (memory_of ({ allocation, 0 }));
  }

  uintptr_t
  borrow (void *memory, size_t size, bool is_written) override
  {
    cl_context context;
    starpu_opencl_get_current_context (&context);
    cl_mem_flags flags = CL_MEM_USE_HOST_PTR
                         | (is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
    return reinterpret_cast<uintptr_t> (
        clCreateBuffer (context, flags, size, memory, nullptr));
  }

  /* The driver may have worked on a copy despite CL_MEM_USE_HOST_PTR.  Mapping
     the buffer makes it update the host's memory.  */
  void
  give_back (uintptr_t allocation, size_t size) override
  {
    cl_mem memory = memory_of ({ allocation, 0 });
    cl_int status;
    void *mapped
        = clEnqueueMapBuffer (current_queue (), memory, CL_FALSE, CL_MAP_READ,
                              0, size, 0, nullptr, nullptr, &status);
    check_transfer (status);
    check_transfer (clEnqueueUnmapMemObject (current_queue (), memory, mapped,
                                             0, nullptr, nullptr));
    synchronize ();
  }

  void
  copy (device_address to, device_address from, size_t size) override
  {
    check_transfer (clEnqueueCopyBuffer (current_queue (), memory_of (from),
                                         memory_of (to), from.offset, to.offset,
                                         size, 0, nullptr, nullptr));
  }

  void
  download (void *to, device_address from, size_t size) override
  {
    check_transfer (clEnqueueReadBuffer (current_queue (), memory_of (from),
                                         CL_TRUE, from.offset, size, to, 0,
                                         nullptr, nullptr));
  }

  void
  synchronize () override
  {
    cl_int status = clFinish (current_queue ());
    if (status != CL_SUCCESS)
      blame_queued_call (STARPU_GCC_OPENCL,
                         starpu_opencl_error_string (status));
    check_transfer (status);
  }

  void
  launch (const starpu_gcc_kernel &kernel, const launch_shape &shape,
          kernel_arguments arguments) override
  {
    int index = starpu_worker_get_devid (starpu_worker_get_id ());
    cl_kernel loaded = m_loaded[index].find (kernel, index);
    if (m_loaded[index].is_new_launch (loaded, shape))
      has_built_kernel = true;
    set_arguments (loaded, kernel, arguments);
    if (cl_int status = clEnqueueNDRangeKernel (
            current_queue (), loaded, shape.dimensions, nullptr, shape.global,
            shape.has_local ? shape.local : nullptr, 0, nullptr, nullptr))
      fatal ({ kernel.file, kernel.line },
             "OpenCL kernel '%s' failed to launch (%s); check its sizes "
             "against the device's limits",
             kernel.name, starpu_opencl_error_string (status));
  }

  /* OpenCL returns each error to the call that caused it.  But StarPU would now
     spin until the kernels end, on a core that a CPU device needs.  */
  void
  check_errors (const char *, site) override
  {
    int index = starpu_worker_get_devid (starpu_worker_get_id ());
    if (property<cl_device_type> (index, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
      synchronize ();
  }

  size_t
  largest_allocation (int index) override
  {
    return property<cl_ulong> (index, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  }

  device_traits
  traits (int index) override
  {
    /* Test for the absence of other types, since a simulator claims to be every
       type.  */
    auto type = property<cl_device_type> (index, CL_DEVICE_TYPE);
    return { !(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)),
             property<cl_uint> (index, CL_DEVICE_MAX_COMPUTE_UNITS),
             features_of (index),
             property<cl_ulong> (index, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
             property<size_t> (index, CL_DEVICE_MAX_PARAMETER_SIZE),
             property<size_t> (index, CL_DEVICE_MAX_WORK_GROUP_SIZE) };
  }

  void
  forget_programs () override
  {
    for (loaded_kernels &each : m_loaded)
      each.clear ();
  }

private:
  loaded_kernels m_loaded[STARPU_MAXOPENCLDEVS];
};

}

std::unique_ptr<device>
make_opencl_device ()
{
  return std::make_unique<opencl> ();
}

int
opencl_accelerators ()
{
  cl_uint count = 0;
  if (clGetPlatformIDs (0, nullptr, &count) != CL_SUCCESS)
    return 0;
  cl_uint total = 0;
  std::vector<cl_platform_id> platforms (count);
  clGetPlatformIDs (count, platforms.data (), nullptr);
  for (cl_platform_id platform : platforms)
    if (clGetDeviceIDs (platform,
                        CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR, 0,
                        nullptr, &count)
        == CL_SUCCESS)
      total += count;
  return static_cast<int> (total);
}

}

#else

std::unique_ptr<starpu_gcc::device>
starpu_gcc::make_opencl_device ()
{
  return nullptr;
}

int
starpu_gcc::opencl_accelerators ()
{
  return 0;
}

#endif
