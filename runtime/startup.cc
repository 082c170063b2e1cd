/* Starting StarPU with our defaults.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "startup.h"

#include "devices.h"
#include "environment.h"
#include "scheduler.h"
#include "workers.h"
#include "observation/activation.h"

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <starpu.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace starpu_gcc
{

namespace
{

namespace fs = std::filesystem;

/* Values for the variables that the user has not set, for as long as StarPU
   starts: the program and its children should not see them.  */
class default_variables
{
public:
  default_variables () = default;
  default_variables (const default_variables &) = delete;
  default_variables &operator= (const default_variables &) = delete;

  ~default_variables ()
  {
    for (const char *name : m_names)
      unsetenv (name);
  }

  void
  set (const char *name, const char *value)
  {
    if (!getenv (name) && setenv (name, value, 0) == 0)
      m_names.push_back (name);
  }

private:
  std::vector<const char *> m_names;
};

/* Make FOLDER if need be, and tell whether we can write in it.  */
bool
make_writable (const fs::path &folder)
{
  std::error_code ignored;
  fs::create_directories (folder, ignored);
  return fs::is_directory (folder, ignored)
         && access (folder.c_str (), W_OK | X_OK) == 0;
}

/* A folder of this user's own among the temporary files, if there can be one.
 */
fs::path
temporary_home ()
{
  for (const char *parent : { const_cast<const char *> (getenv ("TMPDIR")),
                              "/tmp", "/var/tmp", "/dev/shm" })
    {
      if (!parent)
        continue;
      fs::path folder
          = fs::path (parent) / ("starpu-gcc-" + std::to_string (geteuid ()));
      mkdir (folder.c_str (), S_IRWXU);
      struct stat status;
      if (lstat (folder.c_str (), &status) == 0 && S_ISDIR (status.st_mode)
          && status.st_uid == geteuid () && make_writable (folder))
        return folder;
    }
  return {};
}

/* StarPU's folder in the user's home, if it can be written.  */
fs::path
folder_in_home ()
{
  for (const char *name : { "XDG_CACHE_HOME", "STARPU_HOME", "HOME" })
    if (const char *home = getenv (name))
      {
        fs::path folder = fs::path (home) / ".starpu" / "sampling";
        return *home && make_writable (folder) ? folder : fs::path ();
      }
  return {};
}

/* The folder where StarPU keeps its measurements.  StarPU aborts if it cannot
   write there, as in a read-only home, so then it is given another.  */
fs::path
choose_measurement_folder (default_variables &defaults, site where)
{
  if (const char *chosen = getenv ("STARPU_PERF_MODEL_DIR"))
    {
      if (!make_writable (chosen))
        fatal (where,
               "STARPU_PERF_MODEL_DIR names '%s', which cannot be written; "
               "unset it or name another folder",
               chosen);
      return chosen;
    }

  if (fs::path folder = folder_in_home (); !folder.empty ())
    return folder;

  fs::path home = temporary_home ();
  if (home.empty ())
    fatal (where, "StarPU has no folder to keep its measurements in; set "
                  "STARPU_HOME to one that can be written");
  defaults.set ("STARPU_PERF_MODEL_DIR", home.c_str ());
  /* PoCL offers no device if it cannot write its cache.  */
  defaults.set ("POCL_CACHE_DIR", (home / "pocl").c_str ());
  return home;
}

/* StarPU aborts on a count of workers that is not one.  */
void
check_worker_counts (site where)
{
  for (const char *name :
       { "STARPU_NCPU", "STARPU_NCPUS", "STARPU_NOPENCL", "STARPU_NCUDA" })
    if (const char *value = getenv (name))
      {
        char *end;
        if (strtol (value, &end, 10) < 0 || *end)
          fatal (where, "%s is '%s'; set it to a number of workers", name,
                 value);
      }
}

void
initialize (starpu_conf &configuration, site where)
{
  int status = starpu_init (&configuration);
  if (status == -ENODEV)
    fatal (where, "StarPU has no worker at all; check STARPU_NCPU, "
                  "STARPU_NOPENCL and STARPU_NCUDA");
  if (status != 0)
    fatal (where, "StarPU failed to start: %s", strerror (-status));
}

}

std::string
measurement_folder ()
{
  if (const char *chosen = getenv ("STARPU_PERF_MODEL_DIR"))
    return chosen;
  fs::path folder = folder_in_home ();
  return folder.empty () ? temporary_home () : folder;
}

void
start_starpu (site where, const std::map<std::string, std::string> &variables)
{
  check_worker_counts (where);
  default_variables defaults;
  for (const auto &[name, value] : variables)
    defaults.set (name.c_str (), value.c_str ());
  defaults.set ("STARPU_SILENT", "1");
  /* A crash should look as it does in the sequential program.  */
  defaults.set ("STARPU_CATCH_SIGNALS", "0");

  /* A first start measures the machine, and processes that do so at once read
     each other's half-written files.  */
  fs::path folder = choose_measurement_folder (defaults, where);
  int folder_lock = open (folder.c_str (), O_RDONLY | O_CLOEXEC);
  if (folder_lock >= 0)
    flock (folder_lock, LOCK_EX);

  if (preferred_target (where) == STARPU_GCC_OPENCL
      && !has_opencl_accelerator ())
    defaults.set ("STARPU_OPENCL_ON_CPUS", "1");

  /* StarPU would poll for a copy's end, on a core that PoCL needs to make it.
   */
  if (getenv ("STARPU_OPENCL_ON_CPUS") && !has_opencl_accelerator ())
    defaults.set ("STARPU_DISABLE_ASYNCHRONOUS_OPENCL_COPY", "1");

  /* StarPU does not tell when an asynchronous copy ends.  */
  if (observation::is_asked_for ())
    defaults.set ("STARPU_DISABLE_ASYNCHRONOUS_COPY", "1");

  starpu_conf configuration;
  starpu_conf_init (&configuration);
  if (!value_of ("STARPU_SCHED"))
    configuration.sched_policy = default_policy (preferred_target (where));
  /* StarPU leaves an OpenCL device that is also a CUDA one to CUDA.  */
  if (preferred_target (where) == STARPU_GCC_OPENCL && !getenv ("STARPU_NCUDA"))
    configuration.ncuda = 0;
  initialize (configuration, where);

  /* Each device takes a core from the CPU workers, which may leave none.  */
  if (starpu_cpu_worker_get_count () == 0 && configuration.ncpus < 0)
    {
      starpu_shutdown ();
      configuration.ncpus = 1;
      initialize (configuration, where);
    }

  if (folder_lock >= 0)
    close (folder_lock);
}

}
