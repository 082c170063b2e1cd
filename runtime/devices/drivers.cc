/* Loading devices' drivers only for a program that has a use for them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/drivers.h"

#include "base/settings.h"
#include "devices/device-set.h"

#include <cstring>
#include <link.h>
#include <string_view>

namespace starpu_gcc
{

namespace
{

thread_local bool is_starting_devices;
thread_local uint32_t hidden_devices;

/* The names of what OBJECT imports and exports, each ended by a null.  */
std::string_view
dynamic_names (const dl_phdr_info &object)
{
  ElfW (Addr) start = 0;
  size_t size = 0;
  for (int i = 0; i < object.dlpi_phnum; i++)
    {
      const ElfW (Phdr) &header = object.dlpi_phdr[i];
      if (header.p_type != PT_DYNAMIC)
        continue;
      for (auto *each = reinterpret_cast<const ElfW (Dyn) *> (object.dlpi_addr
                                                              + header.p_vaddr);
           each->d_tag != DT_NULL; each++)
        if (each->d_tag == DT_STRTAB)
          start = each->d_un.d_ptr;
        else if (each->d_tag == DT_STRSZ)
          size = each->d_un.d_val;
    }
  /* The loader has added the object's address, unless the table is
     read-only.  */
  if (start < object.dlpi_addr)
    start += object.dlpi_addr;
  return { reinterpret_cast<const char *> (start), size };
}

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
}

starting_devices::~starting_devices ()
{
  is_starting_devices = false;
  hidden_devices = 0;
}

}

/* These come before the libraries' own functions, since we are linked before
   StarPU is.  Hiding the devices by a variable would hide them for good, from
   the program too.  */

#ifdef STARPU_USE_CUDA

extern "C" __attribute__ ((visibility ("default"))) cudaError_t
cudaGetDeviceCount (int *count)
{
  static auto *const next = NEXT_DEFINITION (cudaGetDeviceCount);
  if (!(starpu_gcc::hidden_devices & STARPU_CUDA))
    return next (count);
  *count = 0;
  return cudaErrorNoDevice;
}

extern "C" __attribute__ ((visibility ("default"))) cudaError_t
cudaDeviceReset ()
{
  static auto *const next = NEXT_DEFINITION (cudaDeviceReset);
  return starpu_gcc::is_starting_devices ? cudaSuccess : next ();
}

#endif

#ifdef STARPU_USE_OPENCL

extern "C" __attribute__ ((visibility ("default"))) cl_int
clGetPlatformIDs (cl_uint num_entries, cl_platform_id *platforms,
                  cl_uint *num_platforms)
{
  static auto *const next = NEXT_DEFINITION (clGetPlatformIDs);
  if (next && !(starpu_gcc::hidden_devices & STARPU_OPENCL))
    return next (num_entries, platforms, num_platforms);
  if (num_platforms)
    *num_platforms = 0;
  return CL_INVALID_PLATFORM;
}

#endif
