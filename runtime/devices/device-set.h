/* The devices that StarPU has, and which of them a call may use.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DEVICES_DEVICE_SET_H
#define STARPU_GCC_RUNTIME_DEVICES_DEVICE_SET_H

#include "base/events.h"
#include "devices/scratch.h"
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
  int target;
  device &driver;
  device_traits traits;
  /* Whether it needs the cores that the workers are on.  */
  bool shares_cores;
  /* The bytes that it can hold, in all and in one piece.  */
  size_t capacity;
  size_t largest_allocation;
  /* For generated kernels, and for buffers that have to be gathered.  */
  scratch_pool temporaries{ driver };
  scratch_pool gathered{ driver };

  /* How much gathered memory it can always find.  StarPU leaves a tenth of a
     device unused, and evicts nothing to make room for such memory.  */
  size_t
  room_for_gathering () const
  {
    return capacity / 12;
  }

  /* True if the device has the features and the limits that CODE needs.  */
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

/* Where a call may run.  */
struct call_places
{
  uint32_t targets = STARPU_CPU;
  /* A bit for each worker of those targets whose device cannot take it.  */
  uint64_t unfit_workers = 0;

  bool
  has_unfit (int worker) const
  {
    return worker < 64 && (unfit_workers >> worker & 1);
  }
};

class device_set
{
public:
  /* Look at the workers of a StarPU that has just started for WHERE.  */
  void survey (site where);

  /* The results of `survey': the mask of targets that have workers, the mask of
     the preferred target or 0, and whether CPU workers may get copies of data,
     as under STARPU_USE_NUMA.  */
  uint32_t available = 0;
  uint32_t preferred = 0;
  bool has_several_rams = false;
  /* True if the scheduler can keep a call away from individual unfit workers.
     Otherwise one unfit worker rules out its whole target.  */
  bool may_skip_workers = false;
  /* The devices' workers, by StarPU's worker id.  */
  std::map<int, device_worker> workers;

  /* The record of the calling thread, which must be a device's worker.  */
  device_worker &
  own_worker ()
  {
    return workers.at (starpu_worker_get_id ());
  }

  /* The places where CALL may run.  ASKED is the target that it requests, or
     STARPU_GCC_ANY_TARGET.  Fallbacks are reported to OBSERVED unless that is
     null.  It is a fatal error if there is no place.  */
  call_places choose_places (const footprint &call, int asked,
                             observation::step *observed) const;

  /* Whether each device among TARGETS has room to gather BINDING's buffers.  */
  bool can_gather (const handle_binding &binding, uint32_t targets) const;

  /* If CALL is large and has generated kernels for a GPU among TARGETS, a time
     in microseconds that all the cores could not beat.  Otherwise 0.  */
  double least_time_on_cpus (const footprint &call, uint32_t targets) const;

  /* Whether a call of TASK on any of TARGETS can work in the user's memory.
     That takes generated kernels, as others may count on the alignment that a
     device's own memory has.  */
  bool works_in_place (const linked_task &task, uint32_t targets) const;

  /* Unload all kernels, or free all temporaries.  No task is running.  */
  void forget_programs ();
  void free_pools ();

private:
  template <typename Test>
  void drop_workers (call_places &places, Test is_unfit) const;
  const char *drop_unable (const footprint &call, call_places &places) const;
  void drop_too_small (const footprint &call, call_places &places) const;

  std::unique_ptr<device> m_drivers[STARPU_GCC_TARGET_COUNT]
      = { nullptr, make_opencl_device (), make_cuda_device () };
};

}

#endif
