/* Sharing a machine's cores and devices among the ranks that run on it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/mpi/sharing.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <unistd.h>
#include <vector>

namespace starpu_gcc
{

namespace
{

/* What a rank has been given.  Ranks that have the same must share it.  */
struct holdings
{
  cpu_set_t cpus;
  size_t visible_gpus;
};

/* A rank's place among those that it shares with.  */
struct turn
{
  int index = 0;
  int count = 0;

  /* Its part of COUNT things, which has one at least.  */
  std::pair<int, int>
  part_of (int things) const
  {
    int first = index * things / count;
    return { first, std::max ((index + 1) * things / count, first + 1) };
  }
};

template <typename Same>
turn
turn_among (const std::vector<holdings> &ranks, int own, Same same)
{
  turn result;
  for (int i = 0; i < static_cast<int> (ranks.size ()); i++)
    if (same (ranks[i], ranks[own]))
      {
        result.index += i < own;
        result.count++;
      }
  return result;
}

/* Unless it is told otherwise, mpirun binds a rank to one core or one socket,
   which suits programs that have one thread.  */
void
undo_default_binding ()
{
  for (const char *chosen :
       { "OMPI_MCA_hwloc_base_binding_policy",
         "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_hwloc_base_cpu_list",
         "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_rmaps_rank_file_path",
         "OMPI_MCA_orte_rankfile" })
    if (getenv (chosen))
      return;
  cpu_set_t launchers;
  if (getenv ("OMPI_MCA_orte_bound_at_launch")
      && sched_getaffinity (getppid (), sizeof launchers, &launchers) == 0)
    sched_setaffinity (0, sizeof launchers, &launchers);
}

/* Keep to this rank's part of CPUS, and return how many cores that has.  */
int
take_cores (const cpu_set_t &cpus, turn own)
{
  hwloc_topology_t topology;
  hwloc_topology_init (&topology);
  hwloc_topology_load (topology);
  hwloc_bitmap_t given = hwloc_bitmap_alloc ();
  hwloc_bitmap_t taken = hwloc_bitmap_alloc ();
  hwloc_cpuset_from_glibc_sched_affinity (topology, given, &cpus, sizeof cpus);

  std::vector<hwloc_obj_t> cores;
  int depth = hwloc_get_type_or_below_depth (topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr;
       (core = hwloc_get_next_obj_covering_cpuset_by_depth (topology, given,
                                                            depth, core));)
    cores.push_back (core);
  int count = static_cast<int> (cores.size ());
  auto [first, end] = own.part_of (count);
  /* With too few cores, the system does better at sharing them.  */
  if (count >= own.count)
    {
      for (int i = first; i < end; i++)
        hwloc_bitmap_or (taken, taken, cores[i]->cpuset);
      hwloc_bitmap_and (taken, taken, given);
      hwloc_set_cpubind (topology, taken, HWLOC_CPUBIND_THREAD);
    }
  hwloc_bitmap_free (taken);
  hwloc_bitmap_free (given);
  hwloc_topology_destroy (topology);
  return end - first;
}

int
cuda_device_count ()
{
  int count = 0;
#ifdef STARPU_USE_CUDA
  if (cudaGetDeviceCount (&count) != cudaSuccess)
    return 0;
#endif
  return count;
}

int
opencl_accelerator_count ()
{
  int total = 0;
#ifdef STARPU_USE_OPENCL
  std::vector<cl_platform_id> platforms (16);
  cl_uint found = 0;
  clGetPlatformIDs (platforms.size (), platforms.data (), &found);
  platforms.resize (std::min<size_t> (found, platforms.size ()));
  for (cl_platform_id platform : platforms)
    if (cl_uint count = 0;
        clGetDeviceIDs (platform,
                        CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR, 0,
                        nullptr, &count)
        == CL_SUCCESS)
      total += static_cast<int> (count);
#endif
  return total;
}

/* Give PLACE its part of the devices of KIND, unless the user has chosen some.
   The result is how many it has.  */
int
take_devices (job_place &place, const std::string &kind, int (*count) (),
              turn own)
{
  std::string number = "STARPU_N" + kind;
  std::string list = "STARPU_WORKERS_" + kind + "ID";
  const char *wanted = getenv (number.c_str ());
  if (getenv (list.c_str ()) || (wanted && strcmp (wanted, "0") == 0))
    return 0;
  int devices = count ();
  if (devices == 0)
    return 0;
  auto [first, end] = own.part_of (devices);
  /* The others follow, in case the user asks for more.  */
  for (int i = 0; i < devices; i++)
    place.variables[list]
        += (i ? " " : "") + std::to_string ((first + i) % devices);
  place.variables[number] = std::to_string (end - first);
  return end - first;
}

}

void
share_machine (MPI_Comm job, job_place &place)
{
  MPI_Comm machine;
  MPI_Comm_split_type (job, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int own;
  int count;
  MPI_Comm_rank (machine, &own);
  MPI_Comm_size (machine, &count);

  undo_default_binding ();
  holdings mine{};
  sched_getaffinity (0, sizeof mine.cpus, &mine.cpus);
  const char *visible = getenv ("CUDA_VISIBLE_DEVICES");
  mine.visible_gpus = std::hash<std::string> () (visible ? visible : "");
  std::vector<holdings> ranks (count);
  MPI_Allgather (&mine, sizeof mine, MPI_BYTE, ranks.data (), sizeof mine,
                 MPI_BYTE, machine);
  MPI_Comm_free (&machine);
  /* A running StarPU has its workers already.  */
  if (place.ranks == 1 || starpu_is_initialized ())
    return;

  turn at_gpus = turn_among (ranks, own, [] (auto &a, auto &b) {
    return a.visible_gpus == b.visible_gpus;
  });
  int devices = std::max (
      take_devices (place, "CUDA", cuda_device_count, at_gpus),
      take_devices (place, "OPENCL", opencl_accelerator_count, at_gpus));
  if (getenv ("STARPU_WORKERS_CPUID") || getenv ("STARPU_WORKERS_COREID"))
    return;

  int cores
      = take_cores (mine.cpus, turn_among (ranks, own, [] (auto &a, auto &b) {
                      return CPU_EQUAL (&a.cpus, &b.cpus);
                    }));
  /* StarPU-MPI's thread polls, and gets a core where one can be spared.  */
  int workers = cores - devices - (cores >= 8 ? 1 : 0);
  if (!getenv ("STARPU_NCPUS"))
    place.variables["STARPU_NCPU"]
        = std::to_string (std::clamp (workers, 1, STARPU_MAXCPUS));
  /* Each rank's StarPU would bind its workers to the machine's first cores.  */
  place.variables["STARPU_WORKERS_NOBIND"] = "1";
}

}
