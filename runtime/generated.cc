/* Running the kernels that were generated from a task's body.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "generated.h"

#include "devices.h"
#include "environment.h"
#include "workers.h"

#include <map>

namespace starpu_gcc
{

namespace
{

/* The kernels for GPUs have groups of up to this many work-items.  */
constexpr size_t gpu_group_size = 256;

/* In statements: what one core, or one group, runs in the time of a launch.  */
constexpr int64_t small_nest_on_cpu = 32768;
constexpr int64_t small_nest_on_gpu = 8192;

struct allocation
{
  uintptr_t address = 0;
  size_t size = 0;
};

struct device_worker
{
  int target;
  device_traits traits;
  /* Whether it needs the cores that the workers are on.  */
  bool shares_cores;
  /* Its queue is in order, so one call after another may use the same.  */
  std::vector<allocation> pool{};
};

std::map<int, device_worker> &workers = *new std::map<int, device_worker>;

/* The call that this thread is queueing the kernels of.  */
struct running_call
{
  device_worker &worker;
  const bound_arguments &arguments;
  site where;
  /* What has been fetched from buffers that the call only reads.  */
  std::map<std::tuple<const void *, int64_t, size_t>, std::vector<char>>
      fetched{};
};

thread_local running_call *running;

std::vector<int64_t>
sizes_of (const bound_arguments &arguments)
{
  const starpu_gcc_task &task = *arguments.task;
  std::vector<int64_t> sizes (task.parameter_count);
  for (size_t i = 0; i < sizes.size (); i++)
    for (const buffer_argument &buffer : arguments.buffers)
      if (buffer.parameter == task.parameters[i])
        sizes[i] = static_cast<int64_t> (buffer.range.size ());
  return sizes;
}

bool
can_run (const device_traits &traits, const starpu_gcc_generated &code)
{
  return (code.needs & ~traits.features) == 0
         && code.table_bytes <= traits.table_bytes
         && code.argument_bytes <= traits.argument_bytes
         && (traits.is_cpu || traits.group_size >= gpu_group_size);
}

bool
holds (const starpu_gcc_generated &code, const bound_arguments &arguments,
       const std::vector<int64_t> &sizes)
{
  int result = 0;
  code.check (arguments.packed, sizes.data (), &result);
  return result != 0;
}

/* Whether the user wants an OpenCL device to run the kernels for CPUs.  */
bool
wants_cpu_kernels (bool by_default, site where)
{
  const char *value = value_of ("STARPU_GCC_KERNELS");
  if (!value)
    return by_default;
  if (strcmp (value, "cpu") != 0 && strcmp (value, "gpu") != 0)
    fatal (where, "STARPU_GCC_KERNELS is '%s'; set it to 'cpu' or 'gpu'",
           value);
  return value[0] == 'c';
}

}

void
survey_devices (site where)
{
  for (int id = 0; id < static_cast<int> (starpu_worker_get_count ()); id++)
    {
      starpu_worker_archtype type = starpu_worker_get_type (id);
      if (type != STARPU_OPENCL_WORKER && type != STARPU_CUDA_WORKER)
        continue;
      int target
          = type == STARPU_CUDA_WORKER ? STARPU_GCC_CUDA : STARPU_GCC_OPENCL;
      device_traits traits
          = device_for (target).traits (starpu_worker_get_devid (id));
      bool shares_cores = traits.is_cpu;
      if (target == STARPU_GCC_OPENCL)
        traits.is_cpu = wants_cpu_kernels (traits.is_cpu, where);
      workers.insert ({ id, { target, traits, shares_cores } });
    }
}

unfitness
unfit_targets (const linked_task &task, const bound_arguments &arguments,
               uint32_t targets)
{
  uint32_t unfit = 0;
  const starpu_gcc_generated *checked = nullptr;
  for (const auto &[id, worker] : workers)
    if (const starpu_gcc_generated *code = task.generated[worker.target];
        code && (targets & target_mask (worker.target)))
      {
        checked = code;
        if (!can_run (worker.traits, *code))
          unfit |= target_mask (worker.target);
      }
  if (checked && !holds (*checked, arguments, sizes_of (arguments)))
    return { targets & ~target_mask (STARPU_GCC_CPU),
             "its arguments break what its generated kernels assume, such as "
             "that buffers are apart and that loops stay within their extents; "
             "the plugin's 'verbose' argument lists that" };
  return { unfit,
           "the device lacks something that its generated kernels need, such "
           "as double precision, exact floats or room for their tables" };
}

void
run_generated (const starpu_gcc_implementation &implementation,
               const bound_arguments &arguments, site where)
{
  const starpu_gcc_generated &code = *implementation.generated;
  running_call current{ workers.at (starpu_worker_get_id ()), arguments,
                        where };
  std::vector<int64_t> sizes = sizes_of (arguments);
  /* Only a task that was inserted directly has not been checked.  */
  if (!can_run (current.worker.traits, code) || !holds (code, arguments, sizes))
    fatal (where,
           "task '%s' was inserted directly, with arguments or on a device "
           "that its generated kernels cannot take; call it as a function, or "
           "add 'STARPU_EXECUTE_WHERE, STARPU_CPU'",
           arguments.task->name);
  running = &current;
  (current.worker.traits.is_cpu ? code.run_on_cpu : code.run_on_gpu) (
      arguments.packed, sizes.data ());
  running = nullptr;
  /* StarPU would spin until the kernels end.  */
  if (current.worker.shares_cores)
    device_for (current.worker.target).synchronize ();
}

void
free_scratch_pools ()
{
  for (const auto &[id, worker] : workers)
    for (const allocation &each : worker.pool)
      if (each.address)
        device_for (worker.target).deallocate (each.address);
  workers.clear ();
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
  std::vector<allocation> &pool = running->worker.pool;
  pool.resize (std::max (pool.size (), static_cast<size_t> (slot) + 1));
  allocation &kept = pool[slot];
  if (kept.size < static_cast<size_t> (size))
    {
      device &owner = device_for (running->worker.target);
      if (kept.address)
        {
          owner.synchronize ();
          owner.deallocate (kept.address);
        }
      /* A size that creeps up in a loop should not wait each time.  */
      kept.size
          = std::max (static_cast<size_t> (size), kept.size + kept.size / 2);
      kept.address = owner.allocate (kept.size);
      if (!kept.address)
        fatal (
            running->where,
            "task '%s': the device has no room for %zu bytes of temporaries; "
            "use smaller slices, or run it on the CPU",
            running->arguments.task->name, kept.size);
    }
  return reinterpret_cast<void *> (kept.address);
}

void
starpu_gcc_fetch (void *to, const void *buffer, int64_t offset, size_t size)
{
  auto address = reinterpret_cast<uintptr_t> (buffer);
  size_t available = 0;
  bool may_change = false;
  for (const allocation &each : running->worker.pool)
    if (each.address == address)
      std::tie (available, may_change) = std::pair (each.size, true);
  for (const buffer_argument &each : running->arguments.buffers)
    if (get_pointer (running->arguments.packed, *each.parameter) == buffer)
      {
        available = each.range.size ();
        may_change |= each.mode != STARPU_R;
      }

  /* A size or an assumption may be computed from what the body never reads.  */
  memset (to, 0, size);
  if (offset < 0 || static_cast<size_t> (offset) + size > available)
    return;
  device &owner = device_for (running->worker.target);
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
