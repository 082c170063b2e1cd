/* The machine's cores, and those that StarPU leaves unused.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/machine.h"

#include "base/settings.h"
#include "process/quota.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sched.h>
#include <starpu.h>

namespace starpu_gcc
{

int
allowed_processors ()
{
  cpu_set_t allowed;
  return sched_getaffinity (0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT (&allowed)
             : static_cast<int> (sysconf (_SC_NPROCESSORS_ONLN));
}

std::optional<int>
cores_by_quota ()
{
  double quota = std::ceil (cpu_quota (""));
  if (quota >= std::min (allowed_processors (), STARPU_MAXCPUS))
    return {};
  return static_cast<int> (quota);
}

int
allowed_cores ()
{
#ifdef STARPU_HAVE_HWLOC
  hwloc_topology_t topology = starpu_get_hwloc_topology ();
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc ();
  if (hwloc_get_cpubind (topology, allowed, HWLOC_CPUBIND_THREAD) != 0)
    hwloc_bitmap_fill (allowed);
  int depth = hwloc_get_type_or_below_depth (topology, HWLOC_OBJ_CORE);
  int count = 0;
  for (hwloc_obj_t core = nullptr;
       (core = hwloc_get_next_obj_covering_cpuset_by_depth (topology, allowed,
                                                            depth, core));)
    count++;
  hwloc_bitmap_free (allowed);
  return count;
#else
  return allowed_processors ();
#endif
}

int
driving_cores ()
{
  /* A device has one thread and one memory node, but may have several workers.
   */
  int count = 0;
  for (unsigned node = 0; node < starpu_memory_nodes_get_count (); node++)
    count += starpu_node_get_kind (node) != STARPU_CPU_RAM
             && starpu_node_get_kind (node) != STARPU_DISK_RAM;
  return count;
}

const char *
cpu_count_variable ()
{
  for (const char *name : { "STARPU_NCPU", "STARPU_NCPUS" })
    if (value_of (name))
      return name;
  return nullptr;
}

std::string
unused_cores_advice ()
{
  if (starpu_cpu_worker_get_count () < STARPU_MAXCPUS)
    return "";
  if (const char *name = cpu_count_variable ();
      name && strtol (getenv (name), nullptr, 10) <= STARPU_MAXCPUS)
    return "";
  int cores = allowed_cores ();
  int unused = cores - driving_cores () - STARPU_MAXCPUS;
  if (unused <= 0)
    return "";

  return "This StarPU was built for at most " + std::to_string (STARPU_MAXCPUS)
         + " CPU workers, which leaves " + std::to_string (unused) + " of the "
         + std::to_string (cores)
         + " cores unused. To use them all, run './bootstrap build' on this "
           "machine in starpu-gcc's "
           "sources, with no StarPU in PKG_CONFIG_PATH, and install again.";
}

}
