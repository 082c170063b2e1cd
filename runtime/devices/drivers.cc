/* Loading devices' drivers only for a program that has a use for them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/drivers.h"

#include "base/settings.h"
#include "devices/device-set.h"
#include "process/imports.h"

#include <cstring>
#include <dlfcn.h>

namespace starpu_gcc
{

namespace
{

thread_local bool is_starting_devices;
thread_local uint32_t hidden_devices;

#ifdef STARPU_USE_CUDA

cudaError_t
count_unless_hidden (int *count)
{
  if (!(hidden_devices & STARPU_CUDA))
    return cudaGetDeviceCount (count);
  *count = 0;
  return cudaErrorNoDevice;
}

cudaError_t
reset_unless_starting ()
{
  return is_starting_devices ? cudaSuccess : cudaDeviceReset ();
}

#endif

/* Whether a program that has the symbol NAME may give StarPU tasks of its own.
   The plugin's wrappers call only starpu_task_insert, and our functions.  */
bool
is_direct_use (std::string_view name)
{
  if (name.rfind ("starpu_gcc_", 0) == 0)
    return name == "starpu_gcc_handle_at" || name == "starpu_gcc_codelet_at";
  return name.rfind ("starpu_", 0) == 0 && name != "starpu_task_insert";
}

int
has_direct_use (dl_phdr_info *object, size_t, void *)
{
  if (strncmp (basename (object->dlpi_name), "libstarpu", strlen ("libstarpu"))
      == 0)
    return 0;
  std::string_view names = dynamic_names (*object);
  constexpr std::string_view prefix ("\0starpu_", 8);
  for (size_t at = 0; (at = names.find (prefix, at)) != std::string_view::npos;)
    if (is_direct_use (names.data () + ++at))
      return 1;
  return 0;
}

/* Whether the kernel has a driver for some GPU or accelerator.  If not,
   generated kernels have no use for OpenCL, whose drivers take ten times as
   long to load as all else does.  */
bool
has_accelerator_file ()
{
  static const bool answer = [] {
    for (const char *name :
         { "/dev/nvidiactl", "/dev/kfd", "/dev/dri", "/dev/dxg", "/dev/accel",
           "/dev/mali0", "/dev/kgsl-3d0", "/dev/galcore" })
      if (access (name, F_OK) == 0)
        return true;
    return false;
  }();
  return answer;
}

bool
asks_for_some (const char *variable)
{
  const char *value = value_of (variable);
  return value && strtol (value, nullptr, 10) > 0;
}

}

bool
uses_starpu_directly ()
{
  return dl_iterate_phdr (has_direct_use, nullptr) != 0;
}

int
visible_cuda_devices ()
{
#ifdef STARPU_USE_CUDA
  if (int count; cudaGetDeviceCount (&count) == cudaSuccess)
    return count;
#endif
  return 0;
}

uint32_t
devices_with_workers (uint32_t wanted, site where)
{
  /* StarPU leaves an OpenCL device that is also a CUDA one to CUDA.  */
  if (preferred_target (where) == STARPU_GCC_OPENCL && !getenv ("STARPU_NCUDA"))
    return wanted & ~STARPU_CUDA;
  return wanted;
}

uint32_t
wanted_devices (task_table &tasks, site where)
{
  if (uses_starpu_directly ())
    return STARPU_OPENCL | STARPU_CUDA;
  uint32_t wanted = tasks.all_targets (has_accelerator_file ());
  if (int preferred = preferred_target (where);
      preferred != STARPU_GCC_ANY_TARGET)
    wanted |= target_mask (preferred);
  if (asks_for_some ("STARPU_NOPENCL")
      || asks_for_some ("STARPU_OPENCL_ON_CPUS")
      || asks_for_some ("STARPU_OPENCL_ONLY_ON_CPUS"))
    wanted |= STARPU_OPENCL;
  if (asks_for_some ("STARPU_NCUDA"))
    wanted |= STARPU_CUDA;
  return wanted & ~STARPU_CPU;
}

starting_devices::starting_devices (uint32_t devices)
{
  is_starting_devices = true;
  hidden_devices = ~devices;
#ifdef STARPU_USE_CUDA
  REDIRECT_STARPU_IMPORT (cudaGetDeviceCount, count_unless_hidden);
  REDIRECT_STARPU_IMPORT (cudaDeviceReset, reset_unless_starting);
#endif
}

starting_devices::~starting_devices ()
{
  is_starting_devices = false;
  hidden_devices = 0;
}

}

#ifdef STARPU_USE_OPENCL

/* Interposes on the OpenCL library's function, for StarPU and for the plugin
   that hwloc loads.  Hiding the drivers with an environment variable instead
   would hide them permanently, from the program too.  */
extern "C" __attribute__ ((visibility ("default"))) cl_int
clGetPlatformIDs (cl_uint num_entries, cl_platform_id *platforms,
                  cl_uint *num_platforms)
{
  static auto *const next = reinterpret_cast<decltype (&clGetPlatformIDs)> (
      dlsym (RTLD_NEXT, "clGetPlatformIDs"));
  if (next && !(starpu_gcc::hidden_devices & STARPU_OPENCL))
    return next (num_entries, platforms, num_platforms);
  if (num_platforms)
    *num_platforms = 0;
  return CL_INVALID_PLATFORM;
}

#endif
