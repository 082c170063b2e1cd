/* Starting StarPU with our defaults.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "base/settings.h"
#include "devices/drivers.h"
#include "placement/earliest-finish.h"
#include "process/machine.h"
#include "process/measurements.h"
#include "process/stacks.h"

#include <cstdlib>
#include <cstring>
#include <starpu.h>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

/* The stack that StarPU is started on.  Drivers' compilers need far more than a
   small thread has.  */
constexpr size_t stack_for_starting = size_t{ 2 } << 20;

/* Report a count of workers that is negative or not a number.  StarPU would
   abort on it.  */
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

/* StarPU binds its workers to the machine's first cores, whatever the process's
   affinity and whoever else is there.  */
void
leave_workers_unbound (default_variables &defaults)
{
  if (getenv ("STARPU_WORKERS_CPUID") || getenv ("STARPU_WORKERS_COREID"))
    return;
  defaults.set ("STARPU_WORKERS_NOBIND", "1");
  defaults.set ("STARPU_WORKERS_GETBIND", "1");
}

void
prepare_opencl (default_variables &defaults, site where)
{
  if (preferred_target (where) == STARPU_GCC_OPENCL
      && opencl_accelerators () == 0)
    defaults.set ("STARPU_OPENCL_ON_CPUS", "1");

  /* StarPU would poll for a copy's end, on a core that PoCL needs to make
     it.  */
  if (getenv ("STARPU_OPENCL_ON_CPUS") && opencl_accelerators () == 0)
    defaults.set ("STARPU_DISABLE_ASYNCHRONOUS_OPENCL_COPY", "1");
}

/* The host name under which StarPU stores its measurements.  StarPU measures
   again whenever the cores or devices differ from the stored ones, so each
   configuration gets its own name.  */
std::string
name_of_configuration (uint32_t devices)
{
  std::string host = host_name ();
  std::string name = host.substr (0, host.find ('.')) + "-"
                     + std::to_string (allowed_processors ());
  if (devices & STARPU_OPENCL)
    name += getenv ("STARPU_OPENCL_ON_CPUS") ? "-opencl-on-cpus" : "-opencl";
  if (int gpus = devices & STARPU_OPENCL ? opencl_accelerators () : 0)
    name += "-" + std::to_string (gpus);
  if (int gpus = devices & STARPU_CUDA ? visible_cuda_devices () : 0)
    name += "-cuda-" + std::to_string (gpus);
  return name;
}

void
start_workers (uint32_t devices, site where)
{
  starpu_conf configuration;
  starpu_conf_init (&configuration);
  if (!value_of ("STARPU_SCHED"))
    configuration.sched_policy = &earliest_finish_policy ();
  if (!(devices & STARPU_OPENCL))
    configuration.nopencl = 0;
  if (!(devices_with_workers (devices, where) & STARPU_CUDA))
    configuration.ncuda = 0;
  if (configuration.ncpus < 0)
    configuration.ncpus = cores_by_quota ().value_or (-1);

  state.hooks.hold_workers_back ();
  initialize (configuration, where);

  /* Each device takes a core from the CPU workers, which may leave none.  */
  if (starpu_cpu_worker_get_count () == 0 && configuration.ncpus < 0)
    {
      starpu_shutdown ();
      configuration.ncpus = 1;
      initialize (configuration, where);
    }
}

bool
start_with_defaults (site where)
{
  const auto &variables = state.own_place.variables;
  starting_thread inherited;
  uint32_t devices = wanted_devices (state.tasks, where);
  default_variables defaults;
  for (const auto &[name, value] : variables)
    defaults.set (name, value);
  defaults.set ("STARPU_SILENT", "1");
  /* A crash should look as it does in the sequential program.  */
  defaults.set ("STARPU_CATCH_SIGNALS", "0");
  leave_workers_unbound (defaults);
  /* A call works on the user's memory, so a copy on each NUMA node is a
     loss.  */
  if (!uses_starpu_directly ())
    defaults.hide ("STARPU_USE_NUMA");
  /* StarPU does not tell when an asynchronous copy ends.  */
  if (observation::is_asked_for ())
    defaults.set ("STARPU_DISABLE_ASYNCHRONOUS_COPY", "1");
  /* hwloc is slow to find devices, and only CUDA needs them.  PoCL also sets
     HWLOC_PLUGINS_PATH.  If the variable exists already, PoCL's setenv does not
     reallocate the environment.  */
  if (!(devices & STARPU_CUDA))
    {
      defaults.set ("HWLOC_PLUGINS_PATH", "/dev/null");
      defaults.set ("HWLOC_COMPONENTS", "-linux:pci,-linux:io,-linux:misc");
    }

  std::string folder = choose_measurement_folder (defaults, where);
  if (folder.empty () && devices == 0 && variables.empty ())
    return false;
  if (folder.empty ())
    fatal (where,
           "StarPU has no room to keep its measurements; free some, or set "
           "STARPU_HOME to a folder that can be written");

  if (devices & STARPU_OPENCL)
    prepare_opencl (defaults, where);
  starting_devices starting (devices);
  defaults.set ("STARPU_HOSTNAME", name_of_configuration (devices));
  measurements_lock measurements (folder, getenv ("STARPU_HOSTNAME"));
  start_workers (devices, where);
  return true;
}

}

bool
start_starpu (site where)
{
  check_worker_counts (where);
  bool started = false;
  run_with_stack (stack_for_starting, where,
                  [&] { started = start_with_defaults (where); });
  return started;
}

}
