/* The devices that StarPU has.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/device-set.h"

#include "base/settings.h"

namespace starpu_gcc
{

namespace
{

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

const char *
how_to_get_worker (int target)
{
  const char *const advice[] = {
    "let STARPU_NCPU be 1 or more",
#ifdef STARPU_USE_OPENCL
    ("check STARPU_NOPENCL and that an OpenCL driver is installed; one for "
     "CPUs, such as PoCL, needs STARPU_GCC_TARGET=opencl or "
     "STARPU_OPENCL_ON_CPUS=1; a library that is opened after the first call "
     "needs STARPU_NOPENCL set"),
#else
    "this StarPU was built without OpenCL",
#endif
#ifdef STARPU_USE_CUDA
    ("check STARPU_NCUDA and that there is an NVIDIA GPU with its driver; a "
     "library that is opened after the first call needs STARPU_NCUDA set")
#else
    ("this StarPU was built without CUDA; './bootstrap build' builds one with "
     "it where there are an NVIDIA GPU and a CUDA toolkit")
#endif
  };
  return advice[target];
}

int
preferred_target (site where)
{
  const char *value = value_of ("STARPU_GCC_TARGET");
  if (!value)
    return STARPU_GCC_ANY_TARGET;
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (strcasecmp (value, target_name (target)) == 0)
      return target;
  fatal (where,
         "STARPU_GCC_TARGET is '%s'; set it to 'cpu', 'opencl' or 'cuda'",
         value);
}

void
device_set::survey (site where)
{
  has_several_rams = starpu_memory_nodes_get_numa_count () > 1;
  available = 0;
  workers.clear ();
  for (int id = 0; id < static_cast<int> (starpu_worker_get_count ()); id++)
    {
      int target = target_of_worker (id);
      if (target == STARPU_GCC_ANY_TARGET)
        continue;
      available |= target_mask (target);
      if (target == STARPU_GCC_CPU)
        continue;
      device &driver = *m_drivers[target];
      int index = starpu_worker_get_devid (id);
      device_traits traits = driver.traits (index);
      bool shares_cores = traits.is_cpu;
      if (target == STARPU_GCC_OPENCL)
        traits.is_cpu = wants_cpu_kernels (traits.is_cpu, where);
      /* StarPU returns -1 if there is no limit, which becomes SIZE_MAX.  */
      size_t capacity
          = starpu_memory_get_total (starpu_worker_get_memory_node (id));
      workers.insert ({ id,
                        { target, driver, traits, shares_cores, capacity,
                          driver.largest_allocation (index) } });
    }

  int target = preferred_target (where);
  preferred = target == STARPU_GCC_ANY_TARGET ? 0 : target_mask (target);
  if (preferred & ~available)
    fatal (where, "STARPU_GCC_TARGET is '%s', but there is no such device; %s",
           target_name (target), how_to_get_worker (target));
}

bool
device_set::works_in_place (const linked_task &task, uint32_t targets) const
{
  return targets == STARPU_CPU
         || std::all_of (
             workers.begin (), workers.end (), [&] (const auto &each) {
               const device_worker &worker = each.second;
               return !(targets & target_mask (worker.target))
                      || (worker.shares_cores && worker.traits.is_cpu
                          && task.generated[worker.target]);
             });
}

void
device_set::forget_programs ()
{
  for (const auto &each : m_drivers)
    if (each)
      each->forget_programs ();
}

void
device_set::free_pools ()
{
  for (auto &[id, worker] : workers)
    for (scratch_pool *each : { &worker.temporaries, &worker.gathered })
      each->clear ();
}

}
