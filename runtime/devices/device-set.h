/* The devices that StarPU has, and which of them a call may use.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DEVICES_DEVICE_SET_H
#define STARPU_GCC_RUNTIME_DEVICES_DEVICE_SET_H

#include "base/events.h"
#include "devices/device.h"
#include "memory/segments.h"
#include "tasks/table.h"

namespace starpu_gcc
{

/* How to get a worker for TARGET.  */
const char *how_to_get_worker (int target);

/* What STARPU_GCC_TARGET says.  WHERE is blamed if that makes no sense.  */
int preferred_target (site where);

struct device_worker
{
  struct allocation
  {
    uintptr_t address = 0;
    size_t size = 0;
  };

  int target;
  device &driver;
  device_traits traits;
  /* Whether it needs the cores that the workers are on.  */
  bool shares_cores;
  /* The bytes that it can hold, in all and in one piece.  */
  size_t capacity;
  size_t largest_allocation;
  /* Generated kernels' temporaries.  Its queue is in order, so one call after
     another may use the same.  */
  std::vector<allocation> pool{};

  /* Whether it has what CODE needs.  */
  bool can_run (const starpu_gcc_generated &code) const;

  /* On its own thread: queue the kernels of IMPLEMENTATION, for the call at
     WHERE.  The PACKED arguments and the BUFFERS are those on the device.  */
  void run_generated (const starpu_gcc_implementation &implementation,
                      void *packed, const access_list &buffers, site where);
};

/* Whether what CODE assumes holds for a call of TASK with PACKED arguments and
   BUFFERS.  */
bool assumptions_hold (const starpu_gcc_generated &code,
                       const starpu_gcc_task &task, void *packed,
                       const access_list &buffers);

class device_set
{
public:
  /* Look at the workers of a StarPU that has just started for WHERE.  */
  void survey (site where);

  /* What that found: the targets that have workers; the preferred one if there
     is one; and whether CPU workers may get copies, as under
     STARPU_USE_NUMA.  */
  uint32_t available = 0;
  uint32_t preferred = 0;
  bool has_several_rams = false;
  /* By their numbers.  */
  std::map<int, device_worker> workers;

  /* The one that the calling thread is.  */
  device_worker &
  own_worker ()
  {
    return workers.at (starpu_worker_get_id ());
  }

  /* The targets that CALL, which is OBSERVED or null, may run on.  It may have
     ASKED for one.  Having none is an error.  */
  uint32_t choose_targets (const footprint &call, int asked,
                           observation::step *observed) const;

  /* Whether a call of TASK on any of TARGETS can work in the user's memory.
     That takes generated kernels, as others may count on the alignment that a
     device's own memory has.  */
  bool works_in_place (const linked_task &task, uint32_t targets) const;

  /* Unload all kernels, or free all temporaries.  No task is running.  */
  void forget_programs ();
  void free_pools ();

private:
  uint32_t keep_fit_targets (const footprint &call, uint32_t targets,
                             const char *&reason) const;
  uint32_t keep_targets_with_room (const footprint &call,
                                   uint32_t targets) const;

  std::unique_ptr<device> m_drivers[STARPU_GCC_TARGET_COUNT]
      = { nullptr, make_opencl_device (), make_cuda_device () };
};

}

#endif
