/* The GPUs that this rank's StarPU would find.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MPI_GPUS_H
#define STARPU_GCC_RUNTIME_MPI_GPUS_H

#include <cstdint>
#include <map>
#include <vector>

namespace starpu_gcc
{

/* StarPU's number for each device, by the device's PCI address.  Numbers differ
   between ranks, and between CUDA and OpenCL; addresses do not.  Devices beyond
   the limit that StarPU was built with are left out.  */
struct visible_devices
{
  std::map<uint64_t, int> gpus;
  /* OpenCL devices that run on the rank's own cores, and need no dividing.  */
  std::vector<int> on_cpus;
};

/* These load the drivers, and make no context.  */
visible_devices visible_to_cuda ();
visible_devices visible_to_opencl ();

}

#endif
