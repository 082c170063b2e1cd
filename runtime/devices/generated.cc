/* Running the kernels that were generated from a task's body.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/settings.h"
#include "devices/device-set.h"

namespace starpu_gcc
{

namespace
{

/* The kernels for GPUs have groups of up to this many work-items.  */
constexpr size_t gpu_group_size = 256;

/* In statements: what one core, or one group, runs in the time of a launch.  */
constexpr int64_t small_nest_on_cpu = 32768;
constexpr int64_t small_nest_on_gpu = 8192;

/* The call that this thread is queueing the kernels of.  */
struct running_call
{
  device_worker &worker;
  const starpu_gcc_task &task;
  const void *packed;
  const access_list &buffers;
  site where;
  /* What has been fetched from buffers that the call only reads.  */
  std::map<std::tuple<const void *, int64_t, size_t>, std::vector<char>>
      fetched{};
};

thread_local running_call *running;

}

bool
device_worker::can_run (const starpu_gcc_generated &code) const
{
  return (code.needs & ~traits.features) == 0
         && code.table_bytes <= traits.table_bytes
         && code.argument_bytes <= traits.argument_bytes
         && (traits.is_cpu || traits.group_size >= gpu_group_size);
}

bool
assumptions_hold (const starpu_gcc_generated &code, const starpu_gcc_task &task,
                  void *packed, const access_list &buffers)
{
  int result = 0;
  std::vector<int64_t> sizes;
  code.check (packed, list_sizes (task, buffers, sizes), &result);
  return result != 0;
}

void
device_worker::run_generated (const starpu_gcc_implementation &implementation,
                              void *packed, const access_list &buffers,
                              site where)
{
  const starpu_gcc_generated &code = *implementation.generated;
  const starpu_gcc_task &task = *implementation.task;
  /* Only a task that was inserted directly has not been checked.  */
  if (!can_run (code) || !assumptions_hold (code, task, packed, buffers))
    fatal (where,
           "task '%s' was inserted directly, with arguments or on a device "
           "that its generated kernels cannot take; call it as a function, or "
           "add 'STARPU_EXECUTE_WHERE, STARPU_CPU'",
           task.name);

  running_call current{ *this, task, packed, buffers, where };
  running = &current;
  std::vector<int64_t> sizes;
  (traits.is_cpu ? code.run_on_cpu
                 : code.run_on_gpu) (packed, list_sizes (task, buffers, sizes));
  running = nullptr;
  /* Block until the kernels end.  StarPU would spin instead, on a core that the
     device needs.  */
  if (shares_cores)
    driver.synchronize ();
}

}

using namespace starpu_gcc;

int64_t
starpu_gcc_device_units ()
{
  return std::max<int64_t> (running->worker.traits.units, 1);
}

int64_t
starpu_gcc_small_nest ()
{
  static const char *chosen = value_of ("STARPU_GCC_SMALL_NEST");
  if (chosen)
    return strtoll (chosen, nullptr, 10);
  return running->worker.traits.is_cpu ? small_nest_on_cpu : small_nest_on_gpu;
}

void *
starpu_gcc_scratch (int slot, int64_t size)
{
  uintptr_t address = running->worker.temporaries.take (slot, size);
  if (!address && size > 0)
    fatal (running->where,
           "task '%s': the device has no room for %zu bytes of temporaries; "
           "use smaller slices, or run it on the CPU",
           running->task.name, static_cast<size_t> (size));
  return reinterpret_cast<void *> (address);
}

void
starpu_gcc_fetch (void *to, const void *buffer, int64_t offset, size_t size)
{
  auto address = reinterpret_cast<uintptr_t> (buffer);
  size_t available = running->worker.temporaries.size_at (address);
  bool may_change = available > 0;
  for (const byte_access &each : running->buffers)
    if (get_pointer (running->packed, *each.parameter) == buffer)
      {
        available = std::max (available, each.device_end ());
        may_change |= each.writes ();
      }

  /* Out-of-range bytes read as zero.  A size or an assumption may be computed
     from an element that the body itself never reads.  */
  memset (to, 0, size);
  if (offset < 0 || static_cast<size_t> (offset) + size > available)
    return;
  device &owner = running->worker.driver;
  device_address from{ address, static_cast<size_t> (offset) };
  if (may_change)
    return owner.download (to, from, size);
  std::vector<char> &known = running->fetched[{ buffer, offset, size }];
  if (known.empty ())
    {
      known.resize (size);
      owner.download (known.data (), from, size);
    }
  memcpy (to, known.data (), size);
}
