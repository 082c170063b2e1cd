/* What mpirun, or another launcher, has done for this process.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/mpi/launcher.h"

#include "base/settings.h"

#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

namespace starpu_gcc
{

namespace
{

/* The text that the launcher has stored for the job under KEY, or "".  Open MPI
   5 loads the PMIx library but may not install its header, so this declares
   what it needs of PMIx's standard ABI.  */
std::string
job_attribute (const char *key)
{
  struct process
  {
    char job[256];
    uint32_t rank;
  };
  struct value
  {
    uint16_t type;
    char *text;
  };
  constexpr uint32_t any_rank = UINT32_MAX - 1;
  constexpr uint16_t text_type = 3;
  using getter = int (const process *, const char *, void *, size_t, value **);

  auto *get = reinterpret_cast<getter *> (dlsym (RTLD_DEFAULT, "PMIx_Get"));
  const char *job = getenv ("PMIX_NAMESPACE");
  if (!get || !job)
    return "";
  process all = { "", any_rank };
  snprintf (all.job, sizeof all.job, "%s", job);
  value *found = nullptr;
  if (get (&all, key, nullptr, 0, &found) != 0 || !found)
    return "";
  std::string text;
  if (found->type == text_type && found->text)
    {
      text = found->text;
      free (found->text);
    }
  free (found);
  return text;
}

/* Open MPI 5 describes a binding as "CORE:IF-SUPPORTED" unless it comes from
   --bind-to, and a mapping as "BYCORE:NOOVERSUBSCRIBE".  */
bool
has_default_binding_of_version_5 (size_t cores)
{
  std::string binding = job_attribute ("pmix.bindto");
  if (binding.find (":IF-SUPPORTED") == std::string::npos)
    return false;
  std::string mapping = job_attribute ("pmix.mapby");
  mapping = mapping.substr (0, mapping.find (':'));
  /* Any other binding to cores comes from --cpu-set, a rank file or --map-by's
     PE option.  */
  if (binding.rfind ("CORE:", 0) == 0)
    return mapping == "BYCORE" && cores == 1;
  return mapping == "BYCORE" || mapping == "BYNUMA" || mapping == "BYPACKAGE";
}

bool
is_pipe_with_bytes (int file)
{
  struct stat status;
  int unread = 0;
  return fstat (file, &status) == 0 && S_ISFIFO (status.st_mode)
         && ioctl (file, FIONREAD, &unread) == 0 && unread > 0;
}

}

bool
has_default_binding (size_t cores)
{
  /* Open MPI 4 passes its options on as variables.  */
  for (const char *chosen :
       { "OMPI_MCA_hwloc_base_binding_policy",
         "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_hwloc_base_cpu_list",
         "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_rmaps_rank_file_path",
         "OMPI_MCA_orte_rankfile" })
    if (getenv (chosen))
      return false;
  return getenv ("OMPI_MCA_orte_bound_at_launch")
         || (getenv ("PRTE_LAUNCHED")
             && has_default_binding_of_version_5 (cores));
}

void
let_launcher_read_output ()
{
  for (int milliseconds = 0; milliseconds < 500; milliseconds++)
    if (is_pipe_with_bytes (STDERR_FILENO)
        || is_pipe_with_bytes (STDOUT_FILENO))
      usleep (1000);
    else
      return;
}

void
check_launched_alone (site where)
{
  /* Open MPI's launcher sets the first; MPICH's and Slurm's, the second.  */
  for (const char *variable : { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE" })
    if (const char *size = value_of (variable);
        size && strtol (size, nullptr, 10) > 1)
      fatal (where,
             "the launcher has started %s ranks, but this one cannot reach the "
             "others; use the mpirun that 'starpu-gcc --info' names, as this "
             "one is for another MPI",
             size);
}

}
