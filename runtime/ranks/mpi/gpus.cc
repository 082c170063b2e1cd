/* The GPUs that this rank's StarPU would find.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/mpi/gpus.h"

#include <algorithm>
#include <optional>
#include <starpu.h>

#ifdef STARPU_USE_OPENCL
#include <hwloc/opencl.h>
#endif

namespace starpu_gcc
{

namespace
{

/* A key for a PCI address.  It leaves out the PCI function number, which CUDA
   does not report.  */
[[maybe_unused]] uint64_t
pci_address (uint64_t domain, unsigned bus, unsigned device)
{
  return domain << 16 | bus << 8 | device;
}

/* A device with no address of its own, such as one of two parts of a card, is
   known by its NUMBER instead.  */
[[maybe_unused]] void
add_gpu (visible_devices &found, std::optional<uint64_t> address, int number)
{
  if (!address || !found.gpus.emplace (*address, number).second)
    found.gpus.emplace (uint64_t{ 1 } << 63 | number, number);
}

#ifdef STARPU_USE_OPENCL

std::optional<uint64_t>
address_of (cl_device_id device)
{
  /* From cl_khr_pci_bus_info, which older headers and hwloc lack.  */
  constexpr cl_device_info pci_bus_info = 0x410F;
  struct
  {
    cl_uint domain, bus, device, function;
  } at;
  if (clGetDeviceInfo (device, pci_bus_info, sizeof at, &at, nullptr)
          == CL_SUCCESS
      || hwloc_opencl_get_device_pci_busid (device, &at.domain, &at.bus,
                                            &at.device, &at.function)
             == 0)
    return pci_address (at.domain, at.bus, at.device);
  return std::nullopt;
}

/* The devices in the order that StarPU numbers them.  */
std::vector<cl_device_id>
opencl_devices ()
{
  cl_device_type types = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
  if (starpu_get_env_number ("STARPU_OPENCL_ON_CPUS") > 0)
    types |= CL_DEVICE_TYPE_CPU;
  if (starpu_get_env_number ("STARPU_OPENCL_ONLY_ON_CPUS") > 0)
    types = CL_DEVICE_TYPE_CPU;

  /* StarPU looks at no more platforms than this.  */
  constexpr cl_uint most_platforms = 4;
  cl_platform_id platforms[most_platforms];
  cl_uint count = 0;
  if (clGetPlatformIDs (most_platforms, platforms, &count) != CL_SUCCESS)
    return {};
  std::vector<cl_device_id> devices;
  for (cl_uint i = 0; i < std::min (count, most_platforms); i++)
    {
      cl_device_id more[STARPU_MAXOPENCLDEVS];
      cl_uint room = STARPU_MAXOPENCLDEVS - devices.size ();
      cl_uint found = 0;
      if (room > 0
          && clGetDeviceIDs (platforms[i], types, room, more, &found)
                 == CL_SUCCESS)
        devices.insert (devices.end (), more, more + std::min (found, room));
    }
  return devices;
}

#endif

}

visible_devices
visible_to_cuda ()
{
  visible_devices found;
#ifdef STARPU_USE_CUDA
  int count = 0;
  if (cudaGetDeviceCount (&count) != cudaSuccess)
    return found;
  for (int number = 0; number < std::min (count, STARPU_MAXCUDADEVS); number++)
    {
      std::optional<uint64_t> address;
      if (cudaDeviceProp its;
          cudaGetDeviceProperties (&its, number) == cudaSuccess)
        address = pci_address (its.pciDomainID, its.pciBusID, its.pciDeviceID);
      add_gpu (found, address, number);
    }
#endif
  return found;
}

visible_devices
visible_to_opencl ()
{
  visible_devices found;
#ifdef STARPU_USE_OPENCL
  int number = 0;
  for (cl_device_id device : opencl_devices ())
    {
      cl_device_type type = 0;
      clGetDeviceInfo (device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
      if (type & CL_DEVICE_TYPE_CPU)
        found.on_cpus.push_back (number++);
      else
        add_gpu (found, address_of (device), number++);
    }
#endif
  return found;
}

}
