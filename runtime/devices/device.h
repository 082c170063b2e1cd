/* What the runtime asks of OpenCL and CUDA.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DEVICES_DEVICE_H
#define STARPU_GCC_RUNTIME_DEVICES_DEVICE_H

#include "base/error.h"

#include <memory>
#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* A byte of one of StarPU's allocations on a device.  */
struct device_address
{
  uintptr_t allocation;
  size_t offset;
};

/* Sizes in work-items.  GLOBAL is a multiple of LOCAL, and not empty.  */
struct launch_shape
{
  int dimensions;
  size_t global[3];
  size_t local[3];
  bool has_local;
};

struct kernel_arguments
{
  int count;
  void **values;
  const size_t *sizes;
};

/* What generated kernels may ask of a device.  */
struct device_traits
{
  bool is_cpu;
  int64_t units;
  /* The set of starpu_gcc_need that the device meets.  */
  int features;
  size_t table_bytes;
  size_t argument_bytes;
  size_t group_size;
};

/* Times some work by the device's own clock, from its making until `stop'.  */
class device_timer
{
public:
  virtual ~device_timer () = default;
  virtual void stop () = 0;
  /* The measured time.  Call this only after the work has finished.  */
  virtual float microseconds () = 0;
};

/* The device of the calling worker.  Work goes to that worker's queue.  */
class device
{
public:
  virtual ~device () = default;

  /* What an implementation gets for a buffer that starts at ADDRESS, or 0 if
     the target cannot name such a place.  */
  virtual uintptr_t as_argument (device_address address) = 0;

  /* Memory outside StarPU's share of the device, or 0 if there is none.  */
  virtual uintptr_t allocate (size_t size) = 0;
  virtual void deallocate (uintptr_t allocation) = 0;

  /* For a device that is the host's own processor: wrap the SIZE bytes at
     MEMORY as an allocation without copying them, or return 0.  give_back waits
     until MEMORY holds what kernels wrote to such an allocation.  */
  virtual uintptr_t
  borrow (void *, size_t, bool /* is_written */)
  {
    return 0;
  }
  virtual void
  give_back (uintptr_t /* allocation */, size_t)
  {
  }

  virtual void copy (device_address to, device_address from, size_t size) = 0;

  /* These two block until the device has finished, whereas `copy' and `launch'
     only queue work.  */
  virtual void download (void *to, device_address from, size_t size) = 0;
  virtual void synchronize () = 0;

  virtual void launch (const starpu_gcc_kernel &kernel,
                       const launch_shape &shape, kernel_arguments arguments)
      = 0;

  /* The result is null if the device has no clock that we can read.  */
  virtual std::unique_ptr<device_timer>
  start_timer ()
  {
    return nullptr;
  }

  /* Report what went wrong in TASK, called at WHERE, before StarPU asserts.  */
  virtual void check_errors (const char *task, site where) = 0;

  /* The limit, if any, on one allocation in the device numbered INDEX.  Any
     thread may ask.  */
  virtual size_t largest_allocation (int index) = 0;
  virtual device_traits traits (int index) = 0;

  /* Unload all kernels.  None is being launched.  */
  virtual void forget_programs () = 0;
};

/* Each is null if StarPU lacks the target.  */
std::unique_ptr<device> make_opencl_device ();
std::unique_ptr<device> make_cuda_device ();

/* A device sets this when the calling worker's launch builds a kernel.  */
inline thread_local bool has_built_kernel;

/* How many OpenCL devices there are, other than CPUs.  */
int opencl_accelerators ();

}

#endif
