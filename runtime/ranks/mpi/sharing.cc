/* Sharing a machine's cores and devices among the ranks that run on it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/mpi/sharing.h"

#include "base/settings.h"
#include "ranks/mpi/division.h"
#include "ranks/mpi/gpus.h"
#include "ranks/mpi/launcher.h"

#include <algorithm>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <set>
#include <sstream>

namespace starpu_gcc
{

namespace
{

int
rank_in (MPI_Comm machine)
{
  int rank;
  MPI_Comm_rank (machine, &rank);
  return rank;
}

/* What each rank of MACHINE passes as OWN.  */
std::vector<resources>
gather (MPI_Comm machine, const resources &own)
{
  int ranks;
  MPI_Comm_size (machine, &ranks);
  int own_size = static_cast<int> (own.size ());
  std::vector<int> sizes (ranks);
  MPI_Allgather (&own_size, 1, MPI_INT, sizes.data (), 1, MPI_INT, machine);
  std::vector<int> starts (ranks + 1);
  for (int i = 0; i < ranks; i++)
    starts[i + 1] = starts[i] + sizes[i];
  resources all (starts[ranks]);
  if (!all.empty ())
    MPI_Allgatherv (own.data (), own_size, MPI_UINT64_T, all.data (),
                    sizes.data (), starts.data (), MPI_UINT64_T, machine);
  std::vector<resources> result (ranks);
  for (int i = 0; i < ranks; i++)
    result[i].assign (all.begin () + starts[i], all.begin () + starts[i + 1]);
  return result;
}

/* The cores that a thread may run on.  A core's id is the number of the first
   of its processors that the thread may use.  */
struct core_list
{
  cpu_set_t allowed{};
  resources ids;
  std::map<uint64_t, cpu_set_t> processors;
};

core_list
cores_of (pid_t thread, hwloc_topology_t topology)
{
  core_list cores;
  sched_getaffinity (thread, sizeof cores.allowed, &cores.allowed);
  hwloc_bitmap_t given = hwloc_bitmap_alloc ();
  hwloc_bitmap_t part = hwloc_bitmap_alloc ();
  hwloc_cpuset_from_glibc_sched_affinity (topology, given, &cores.allowed,
                                          sizeof cores.allowed);
  int depth = hwloc_get_type_or_below_depth (topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr;
       (core = hwloc_get_next_obj_covering_cpuset_by_depth (topology, given,
                                                            depth, core));)
    {
      hwloc_bitmap_and (part, core->cpuset, given);
      uint64_t id = cores.ids.emplace_back (hwloc_bitmap_first (part));
      hwloc_cpuset_to_glibc_sched_affinity (
          topology, part, &cores.processors[id], sizeof (cpu_set_t));
    }
  hwloc_bitmap_free (part);
  hwloc_bitmap_free (given);
  return cores;
}

/* The process's cores, or the launcher's if that has bound it unasked.  */
core_list
usable_cores ()
{
  hwloc_topology_t topology;
  hwloc_topology_init (&topology);
  hwloc_topology_load (topology);
  core_list cores = cores_of (getpid (), topology);
  if (has_default_binding (cores.ids.size ()))
    if (core_list wider = cores_of (getppid (), topology); !wider.ids.empty ())
      cores = wider;
  hwloc_topology_destroy (topology);
  return cores;
}

/* StarPU's two variables for one kind of device.  */
struct device_variables
{
  const char *count;
  const char *list;
};

constexpr device_variables for_cuda
    = { "STARPU_NCUDA", "STARPU_WORKERS_CUDAID" };
constexpr device_variables for_opencl
    = { "STARPU_NOPENCL", "STARPU_WORKERS_OPENCLID" };

resources
addresses_of (const visible_devices &visible)
{
  resources addresses;
  for (const auto &[address, number] : visible.gpus)
    addresses.push_back (address);
  return addresses;
}

/* The devices that the user lists in VARIABLE, of which there are FOUND. StarPU
   would use any number as an index into its arrays.  */
std::set<int>
chosen_devices (const char *variable, int found, site where)
{
  std::istringstream text (getenv (variable));
  std::set<int> chosen;
  for (int number; text >> number;)
    chosen.insert (number);
  if (chosen.empty () || *chosen.begin () < 0 || *chosen.rbegin () >= found)
    fatal (where,
           "%s is '%s', but this rank's StarPU has only devices 0 to %d; unset "
           "it, and the ranks divide the devices among themselves",
           variable, getenv (variable), found - 1);
  return chosen;
}

/* Set VARIABLES so that StarPU starts the OWN ones of the VISIBLE devices, and
   return how many workers that makes.  It may take others of the USABLE ones if
   the user asks for more.  */
int
take_devices (worker_variables &variables, device_variables names,
              const visible_devices &visible, const resources &usable,
              const resources &own, site where)
{
  if (visible.gpus.empty ())
    return static_cast<int> (visible.on_cpus.size ());
  std::vector<int> numbers;
  for (uint64_t address : own)
    numbers.push_back (visible.gpus.at (address));
  numbers.insert (numbers.end (), visible.on_cpus.begin (),
                  visible.on_cpus.end ());
  size_t wanted = numbers.size ();
  if (const char *count = value_of (names.count))
    wanted = strtoul (count, nullptr, 10);
  else if (getenv (names.list))
    wanted = SIZE_MAX;
  else
    variables[names.count] = std::to_string (wanted);

  if (getenv (names.list))
    {
      size_t found = visible.gpus.size () + visible.on_cpus.size ();
      return std::min (wanted,
                       chosen_devices (names.list, found, where).size ());
    }

  /* Append the other ranks' devices, starting with the next rank's, in case the
     user asks for more workers.  */
  if (!own.empty ())
    {
      size_t last = std::find (usable.begin (), usable.end (), own.back ())
                    - usable.begin ();
      for (size_t i = 1; i < usable.size (); i++)
        if (uint64_t address = usable[(last + i) % usable.size ()];
            std::count (own.begin (), own.end (), address) == 0)
          numbers.push_back (visible.gpus.at (address));
    }
  numbers.resize (std::min (wanted, numbers.size ()));
  /* To StarPU, -1 ends the list.  */
  std::string &list = variables[names.list];
  for (int number : numbers)
    list += std::to_string (number) + " ";
  list += "-1";
  return static_cast<int> (numbers.size ());
}

bool
is_turned_off (device_variables names)
{
  const char *count = value_of (names.count);
  return count && strtol (count, nullptr, 10) <= 0;
}

}

int
share_cores (MPI_Comm machine)
{
  bool is_placed = starpu_is_initialized () || getenv ("STARPU_WORKERS_CPUID")
                   || getenv ("STARPU_WORKERS_COREID");
  core_list cores = usable_cores ();
  cpu_set_t &allowed = cores.allowed;
  portion own = divide (gather (machine, cores.ids), rank_in (machine));

  /* If there are too few cores to divide, leave the ranks unbound, as the
     kernel shares the cores better.  */
  if (!is_placed && !own.is_shared && !own.ids.empty ())
    {
      CPU_ZERO (&allowed);
      for (uint64_t id : own.ids)
        CPU_OR (&allowed, &allowed, &cores.processors[id]);
    }
  for (pid_t thread : { getpid (), gettid () })
    sched_setaffinity (thread, sizeof allowed, &allowed);
  return is_placed ? 0 : static_cast<int> (own.ids.size ());
}

worker_variables
share_devices (MPI_Comm machine, int cores, uint32_t devices, site where)
{
  worker_variables variables;
  int own = rank_in (machine);

  visible_devices visible;
  if ((devices & STARPU_CUDA) && !is_turned_off (for_cuda))
    visible = visible_to_cuda ();
  std::vector<resources> cudas = gather (machine, addresses_of (visible));
  int drivers = take_devices (variables, for_cuda, visible, cudas[own],
                              divide (cudas, own).ids, where);

  visible = {};
  if ((devices & STARPU_OPENCL) && !is_turned_off (for_opencl))
    visible = visible_to_opencl ();
  /* NVIDIA's GPUs are OpenCL devices too.  Any rank's CUDA comes first.  */
  resources usable = addresses_of (visible);
  for (const resources &each : cudas)
    for (uint64_t address : each)
      usable.erase (std::remove (usable.begin (), usable.end (), address),
                    usable.end ());
  drivers += take_devices (variables, for_opencl, visible, usable,
                           divide (gather (machine, usable), own).ids, where);

  /* StarPU-MPI's thread polls, and gets a core where one can be spared.  */
  int workers = cores - drivers - (cores >= 8 ? 1 : 0);
  if (cores > 0 && !getenv ("STARPU_NCPUS"))
    variables["STARPU_NCPU"]
        = std::to_string (std::clamp (workers, 1, STARPU_MAXCPUS));
  return variables;
}

}
