/* The kinds of worker that StarPU has, and the one the user prefers.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "workers.h"

#include "devices.h"
#include "environment.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <starpu.h>

namespace starpu_gcc
{

namespace
{

struct target_facts
{
  const char *name;
  uint32_t mask;
  starpu_worker_archtype worker;
  const char *advice;
};

const target_facts facts[STARPU_GCC_TARGET_COUNT] = {
  { "cpu", STARPU_CPU, STARPU_CPU_WORKER, "let STARPU_NCPU be 1 or more" },
  { "opencl", STARPU_OPENCL, STARPU_OPENCL_WORKER,
#ifdef STARPU_USE_OPENCL
    "check STARPU_NOPENCL and that an OpenCL driver is installed; one for "
    "CPUs, such as PoCL, needs STARPU_GCC_TARGET=opencl or "
    "STARPU_OPENCL_ON_CPUS=1; a library that is opened after the first call "
    "needs STARPU_NOPENCL set"
#else
    "this StarPU was built without OpenCL"
#endif
  },
  { "cuda", STARPU_CUDA, STARPU_CUDA_WORKER,
#ifdef STARPU_USE_CUDA
    "check STARPU_NCUDA and that there is an NVIDIA GPU with its driver; a "
    "library that is opened after the first call needs STARPU_NCUDA set"
#else
    "this StarPU was built without CUDA; './bootstrap starpu PREFIX' builds "
    "one with it"
#endif
  },
};

uint32_t available;
uint32_t preferred;
bool several_rams;

/* What the smallest worker of a target can hold.  */
struct capacity
{
  size_t total = SIZE_MAX;
  size_t largest = SIZE_MAX;
};

capacity capacities[STARPU_GCC_TARGET_COUNT];

capacity
measure_devices (int target)
{
  capacity result;
  for (int worker = 0; worker < static_cast<int> (starpu_worker_get_count ());
       worker++)
    if (starpu_worker_get_type (worker) == facts[target].worker)
      {
        starpu_ssize_t total
            = starpu_memory_get_total (starpu_worker_get_memory_node (worker));
        if (total >= 0)
          result.total = std::min<size_t> (result.total, total);
        result.largest
            = std::min (result.largest, device_for (target).largest_allocation (
                                            starpu_worker_get_devid (worker)));
      }
  return result;
}

}

uint32_t
target_mask (int target)
{
  return facts[target].mask;
}

const char *
target_name (int target)
{
  return facts[target].name;
}

std::string
describe_targets (uint32_t targets)
{
  std::string result;
  for (const target_facts &each : facts)
    if (targets & each.mask)
      result += (result.empty () ? "" : " and ") + std::string (each.name);
  return result;
}

const char *
how_to_get_worker (int target)
{
  return facts[target].advice;
}

starpu_gcc_target
preferred_target (site where)
{
  const char *value = value_of ("STARPU_GCC_TARGET");
  if (!value)
    return STARPU_GCC_ANY_TARGET;
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (strcasecmp (value, facts[target].name) == 0)
      return static_cast<starpu_gcc_target> (target);
  fatal (where,
         "STARPU_GCC_TARGET is '%s'; set it to 'cpu', 'opencl' or 'cuda'",
         value);
}

void
survey_workers (site where)
{
  several_rams = starpu_memory_nodes_get_numa_count () > 1;
  available = 0;
  for (const target_facts &each : facts)
    if (starpu_worker_get_count_by_type (each.worker) > 0)
      available |= each.mask;
  for (int target : { STARPU_GCC_OPENCL, STARPU_GCC_CUDA })
    capacities[target] = measure_devices (target);

  starpu_gcc_target target = preferred_target (where);
  preferred = target == STARPU_GCC_ANY_TARGET ? 0 : target_mask (target);
  if (preferred & ~available)
    fatal (where, "STARPU_GCC_TARGET is '%s', but there is no such device; %s",
           target_name (target), how_to_get_worker (target));
}

uint32_t
available_targets ()
{
  return available;
}

uint32_t
preferred_targets ()
{
  return preferred;
}

uint32_t
targets_with_room (size_t total, size_t largest)
{
  uint32_t result = 0;
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (total <= capacities[target].total
        && largest <= capacities[target].largest)
      result |= target_mask (target);
  return result & available;
}

bool
has_several_rams ()
{
  return several_rams;
}

}
