/* The CUDA device of a worker.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/events.h"
#include "devices/device.h"
#include "devices/faults.h"

#include <starpu.h>

#ifdef STARPU_USE_CUDA

#include <cstddef>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace starpu_gcc
{

namespace
{

void *
pointer_to (device_address address)
{
  return reinterpret_cast<void *> (address.allocation + address.offset);
}

/* After a failed CUDA call, report an earlier kernel's fault if that is the
   cause.  Such an error is sticky: every later call returns it too.  */
void
check_for_fault ()
{
  cudaError_t status = cudaStreamQuery (starpu_cuda_get_local_stream ());
  if (status != cudaSuccess && status != cudaErrorNotReady)
    blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
}

/* LOG is what the driver's compiler has said.  */
void
check_load (cudaError_t status, const starpu_gcc_kernel &kernel,
            const char *log)
{
  if (status == cudaSuccess)
    return;
  check_for_fault ();
  if (status == cudaErrorSymbolNotFound)
    fatal ({ kernel.file, kernel.line },
           "'%s' has no CUDA kernel named '%s'; check its spelling, and "
           "declare it extern \"C\"",
           kernel.program->name, kernel.name);
  fatal ({ kernel.file, kernel.line },
         "CUDA kernel '%s' of '%s' failed to load (%s); compile it for this "
         "GPU with '-fplugin-arg-starpu-cuda-arch=sm_NN', or upgrade the "
         "driver%s%s",
         kernel.name, kernel.program->name, cudaGetErrorString (status),
         *log ? "; its log follows\n" : "", log);
}

class event_timer : public device_timer
{
public:
  event_timer () : m_start (record ()) {}
  event_timer (const event_timer &) = delete;
  event_timer &operator= (const event_timer &) = delete;

  ~event_timer () override
  {
    cudaEventDestroy (m_start);
    cudaEventDestroy (m_end);
  }

  void
  stop () override
  {
    m_end = record ();
  }

  float
  microseconds () override
  {
    float milliseconds = 0;
    check_cuda_transfer (cudaEventElapsedTime (&milliseconds, m_start, m_end));
    return 1000 * milliseconds;
  }

private:
  static cudaEvent_t
  record ()
  {
    cudaEvent_t event = nullptr;
    check_cuda_transfer (cudaEventCreateWithFlags (&event, cudaEventDefault));
    check_cuda_transfer (
        cudaEventRecord (event, starpu_cuda_get_local_stream ()));
    return event;
  }

  cudaEvent_t m_start;
  cudaEvent_t m_end = nullptr;
};

/* Check ARGUMENTS against the LOADED kernel's parameters.  The plugin cannot do
   so for a kernel in a binary file.  */
void
check_arguments (cudaKernel_t loaded, const starpu_gcc_kernel &kernel,
                 kernel_arguments arguments)
{
  std::vector<size_t> sizes;
  cudaError_t status;
  for (size_t offset, size;
       (status = cudaFuncGetParamInfo (loaded, sizes.size (), &offset, &size))
       == cudaSuccess;)
    sizes.push_back (size);
  cudaGetLastError ();
  /* Only this error means the end of the list; the launch reports others.  */
  if (status != cudaErrorInvalidValue)
    return;

  site where{ kernel.file, kernel.line };
  if (sizes.size () != static_cast<size_t> (arguments.count))
    fatal (where,
           "CUDA kernel '%s' has %zu parameters, but its implementation has "
           "%d; give them the same ones",
           kernel.name, sizes.size (), arguments.count);
  for (size_t i = 0; i < sizes.size (); i++)
    if (sizes[i] != arguments.sizes[i])
      fatal (where,
             "parameter %zu has %zu bytes, but %zu in CUDA kernel '%s'; give "
             "it the same type in both",
             i + 1, arguments.sizes[i], sizes[i], kernel.name);
}

/* A library serves all devices: CUDA loads it into each at its first use.  */
class loaded_libraries
{
public:
  cudaKernel_t
  find (const starpu_gcc_kernel &kernel, kernel_arguments arguments)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    if (m_launched.emplace (&kernel, starpu_worker_get_id ()).second)
      has_built_kernel = true;
    cudaKernel_t &loaded = m_kernels[&kernel];
    if (loaded)
      return loaded;
    library &owner = library_of (kernel);
    check_load (cudaLibraryGetKernel (&loaded, owner.handle, kernel.name),
                kernel, owner.log);
    if (!kernel.program->generated)
      check_arguments (loaded, kernel, arguments);
    return loaded;
  }

  /* KERNEL has failed to launch with STATUS.  The driver may have put off
     compiling it until then.  */
  void
  check_late_load (const starpu_gcc_kernel &kernel, cudaError_t status)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    if (const char *log = library_of (kernel).log; *log)
      check_load (status, kernel, log);
  }

  void
  clear ()
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    for (auto &[key, each] : m_libraries)
      cudaLibraryUnload (each.handle);
    m_launched.clear ();
    m_kernels.clear ();
    m_libraries.clear ();
  }

private:
  struct library
  {
    /* Aligned, as a binary has to be, and with the null that ends PTX.  */
    std::vector<std::max_align_t> image;
    cudaLibrary_t handle = nullptr;
    /* The driver keeps pointers to the log and the options for as long as the
       library is loaded.  */
    char log[4096] = "";
    cudaJitOption options[2]
        = { cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes };
    void *values[2] = { log, reinterpret_cast<void *> (sizeof log - 1) };
  };

  library &
  library_of (const starpu_gcc_kernel &kernel)
  {
    const starpu_gcc_program &program = *kernel.program;
    library &found = m_libraries[&program];
    if (found.handle)
      return found;
    found.image.resize (program.image_size / sizeof found.image[0] + 1);
    memcpy (found.image.data (), program.image, program.image_size + 1);
    check_load (cudaLibraryLoadData (&found.handle, found.image.data (),
                                     found.options, found.values,
                                     std::size (found.options), nullptr,
                                     nullptr, 0),
                kernel, found.log);
    notify (&observer::program_built);
    return found;
  }

  std::mutex m_mutex;
  std::map<const starpu_gcc_program *, library> m_libraries;
  std::map<const starpu_gcc_kernel *, cudaKernel_t> m_kernels;
  /* Each pair is a kernel and a worker that has launched it.  */
  std::set<std::pair<const starpu_gcc_kernel *, int>> m_launched;
};

constexpr size_t max_grid[] = { 0x7fffffff, 0xffff, 0xffff };
constexpr size_t max_block[] = { 1024, 1024, 64 };

/* Give SHAPE local sizes that divide its global ones, so that no work-item is
   added, as in OpenCL.  */
void
choose_block (launch_shape &shape)
{
  size_t room = 256;
  /* Sizes that the grid alone cannot hold choose first.  */
  for (bool too_long : { true, false })
    for (int i = 0; i < 3; i++)
      if ((shape.global[i] > max_grid[i]) == too_long)
        {
          size_t &size = shape.local[i] = std::min (room, max_block[i]);
          while (shape.global[i] % size != 0)
            size--;
          room /= size;
        }
}

class cuda : public device
{
public:
  uintptr_t
  as_argument (device_address address) override
  {
    return address.allocation + address.offset;
  }

  uintptr_t
  allocate (size_t size) override
  {
    void *allocation;
    /* Clear any error left by StarPU's own failed allocation, so that the task
       is not blamed for it.  */
    cudaGetLastError ();
    if (cudaMalloc (&allocation, size) == cudaSuccess)
      return reinterpret_cast<uintptr_t> (allocation);
    check_for_fault ();
    /* Clear our own failure too, since the caller may find room in another
       way.  */
    cudaGetLastError ();
    return 0;
  }

  void
  deallocate (uintptr_t allocation) override
  {
    cudaFree (pointer_to ({ allocation, 0 }));
  }

  void
  copy (device_address to, device_address from, size_t size) override
  {
    check_cuda_transfer (cudaMemcpyAsync (pointer_to (to), pointer_to (from),
                                          size, cudaMemcpyDeviceToDevice,
                                          starpu_cuda_get_local_stream ()));
  }

  void
  download (void *to, device_address from, size_t size) override
  {
    check_cuda_transfer (cudaMemcpyAsync (to, pointer_to (from), size,
                                          cudaMemcpyDeviceToHost,
                                          starpu_cuda_get_local_stream ()));
    synchronize ();
  }

  void
  synchronize () override
  {
    check_cuda_transfer (
        cudaStreamSynchronize (starpu_cuda_get_local_stream ()));
  }

  void
  launch (const starpu_gcc_kernel &kernel, const launch_shape &given,
          kernel_arguments arguments) override
  {
    site where{ kernel.file, kernel.line };
    launch_shape shape = given;
    if (!shape.has_local)
      choose_block (shape);
    size_t blocks[3];
    for (int i = 0; i < 3; i++)
      {
        blocks[i] = shape.global[i] / shape.local[i];
        if (blocks[i] > max_grid[i] || shape.local[i] > max_block[i])
          fatal (where,
                 "CUDA kernel '%s' is launched with %zu blocks of %zu in "
                 "dimension %d, which allows %zu of %zu; change its 'local' "
                 "size",
                 kernel.name, blocks[i], shape.local[i], i + 1, max_grid[i],
                 max_block[i]);
      }

    cudaError_t status = cudaLaunchKernel (
        m_loaded.find (kernel, arguments),
        dim3 (blocks[0], blocks[1], blocks[2]),
        dim3 (shape.local[0], shape.local[1], shape.local[2]), arguments.values,
        0, starpu_cuda_get_local_stream ());
    if (status == cudaSuccess)
      return;
    check_for_fault ();
    m_loaded.check_late_load (kernel, status);
    fatal (where,
           "CUDA kernel '%s' failed to launch (%s); check its sizes against "
           "the GPU's limits, and that it is compiled for this GPU",
           kernel.name, cudaGetErrorString (status));
  }

  std::unique_ptr<device_timer>
  start_timer () override
  {
    return std::make_unique<event_timer> ();
  }

  void
  check_errors (const char *task, site where) override
  {
    cudaError_t status = cudaGetLastError ();
    if (status == cudaSuccess || status == cudaErrorNotReady)
      return;
    check_for_fault ();
    fatal (where, "task '%s': CUDA reports \"%s\"; check its kernel's launch",
           task, cudaGetErrorString (status));
  }

  device_traits
  traits (int index) override
  {
    int units = 1;
    cudaDeviceGetAttribute (&units, cudaDevAttrMultiProcessorCount, index);
    return { false, units, ~0, SIZE_MAX, 4096, 1024 };
  }

  size_t
  largest_allocation (int) override
  {
    return SIZE_MAX;
  }

  void
  forget_programs () override
  {
    m_loaded.clear ();
  }

private:
  loaded_libraries m_loaded;
};

}

std::unique_ptr<device>
make_cuda_device ()
{
  return std::make_unique<cuda> ();
}

}

#else

std::unique_ptr<starpu_gcc::device>
starpu_gcc::make_cuda_device ()
{
  return nullptr;
}

#endif
