/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "device.h"

#include "allocations.h"
#include "call.h"
#include "kernels.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <vector>

using namespace fake_cuda;

namespace
{

thread_local int chosen_device;
unsigned faulted_devices;

int
setting (const char *name, int by_default)
{
  const char *value = std::getenv (name);
  return value ? static_cast<int> (std::strtol (value, nullptr, 10))
               : by_default;
}

/* More than one by default, so that work is split between blocks.  */
int
multiprocessors ()
{
  return setting ("CUDA_DOUBLE_MULTIPROCESSORS", 2);
}

/* The machine's number for each device that this process sees.  As in CUDA,
   the list ends at its first bad entry.  */
std::vector<int>
visible_devices ()
{
  int count = std::clamp<int> (setting ("CUDA_DOUBLE_DEVICES", 1), 0,
                               CUDA_DOUBLE_MOST_DEVICES);
  std::vector<int> numbers;
  const char *list = std::getenv ("CUDA_VISIBLE_DEVICES");
  if (!list)
    {
      numbers.resize (count);
      std::iota (numbers.begin (), numbers.end (), 0);
      return numbers;
    }
  std::istringstream entries (list);
  for (int number; entries >> number && number >= 0 && number < count;
       entries.ignore ())
    numbers.push_back (number);
  return numbers;
}

int
device_count ()
{
  static const int count = static_cast<int> (visible_devices ().size ());
  return count;
}

cudaError_t
check_device (int device)
{
  if (device_count () == 0)
    return fail (cudaErrorNoDevice);
  return device >= 0 && device < device_count ()
             ? cudaSuccess
             : fail (cudaErrorInvalidDevice);
}

int
bus_of (int device)
{
  return 1 + setting ("CUDA_DOUBLE_FIRST_BUS", 0) + visible_devices ()[device];
}

} // namespace

int
fake_cuda::current_device ()
{
  the<cuda_double_counts> ().devices_used |= 1U << chosen_device;
  return chosen_device;
}

void
fake_cuda::set_fault (int device)
{
  faulted_devices |= 1U << device;
}

bool
fake_cuda::has_fault (int device)
{
  return faulted_devices >> device & 1;
}

cudaError_t
fake_cuda::status_of (int device)
{
  return has_fault (device) ? fail (cudaErrorIllegalAddress) : cudaSuccess;
}

cudaError_t
cudaGetDeviceCount (int *count)
{
  *count = device_count ();
  return check_device (0);
}

cudaError_t
cudaSetDevice (int device)
{
  if (cudaError_t status = check_device (device))
    return status;
  auto guard = lock ();
  chosen_device = device;
  return status_of (current_device ());
}

cudaError_t
cudaGetDevice (int *device)
{
  *device = chosen_device;
  return check_device (chosen_device);
}

cudaError_t
cudaGetDeviceProperties (cudaDeviceProp *prop, int device)
{
  *prop = {};
  if (cudaError_t status = check_device (device))
    return status;
  std::snprintf (prop->name, sizeof prop->name, "libcudart double");
  prop->totalGlobalMem = device_memory_size;
  prop->maxThreadsPerBlock = max_threads_per_block;
  prop->warpSize = 32;
  prop->major = 8;
  prop->multiProcessorCount = multiprocessors ();
  prop->concurrentKernels = 1;
  prop->asyncEngineCount = 2;
  prop->unifiedAddressing = 1;
  prop->pciBusID = bus_of (device);
  prop->uuid.bytes[0] = static_cast<char> (bus_of (device));
  return cudaSuccess;
}

cudaError_t
cudaDeviceGetPCIBusId (char *pciBusId, int len, int device)
{
  if (cudaError_t status = check_device (device))
    return status;
  std::snprintf (pciBusId, len, "0000:%02X:00.0", bus_of (device));
  return cudaSuccess;
}

cudaError_t
cudaDeviceGetAttribute (int *value, cudaDeviceAttr attr, int device)
{
  if (cudaError_t status = check_device (device))
    return status;
  switch (attr)
    {
    case cudaDevAttrMultiProcessorCount:
      *value = multiprocessors ();
      return cudaSuccess;
    case cudaDevAttrPciBusId:
      *value = bus_of (device);
      return cudaSuccess;
    case cudaDevAttrPciDomainId:
    case cudaDevAttrPciDeviceId:
      *value = 0;
      return cudaSuccess;
    default:
      return fail (cudaErrorInvalidValue);
    }
}

cudaError_t
cudaDeviceCanAccessPeer (int *canAccessPeer, int device, int peerDevice)
{
  *canAccessPeer = device != peerDevice;
  return check_device (std::max (device, peerDevice));
}

cudaError_t
cudaDeviceEnablePeerAccess (int peerDevice, unsigned /* flags */)
{
  return check_device (peerDevice);
}
