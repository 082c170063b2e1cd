/* For `starpu-gcc --info': start StarPU as a program would, and print its
   workers, the devices that have none, and why.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/settings.h"
#include "process/machine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sched.h>
#include <starpu-gcc-abi.h>
#include <starpu.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace
{

using starpu_gcc::value_of;
using std::string;
using std::to_string;

/* Print TEXT beside LABEL, folded between words.  */
void
print (const char *label, const string &text)
{
  const size_t width = 68;
  for (size_t start = 0; start < text.size (); label = "")
    {
      size_t end = text.size ();
      if (end - start > width)
        {
          end = text.rfind (' ', start + width);
          if (end == string::npos || end <= start)
            end = std::min (text.find (' ', start), text.size ());
        }
      printf ("%-10s %s\n", label, text.substr (start, end - start).c_str ());
      start = end + 1;
    }
}

void
explain (const string &text)
{
  print ("", text);
}

string
counted (long count, const char *noun)
{
  return (count == 0 ? "no" : to_string (count)) + " " + noun
         + (count > 1 ? "s" : "");
}

/* "NAME=VALUE" for the first of NAMES that is set, or an empty string.  */
string
setting (std::initializer_list<const char *> names)
{
  for (const char *name : names)
    if (const char *value = value_of (name))
      return string (name) + "=" + value;
  return "";
}

/* StarPU's numbers for the devices of its workers of TYPE.  */
[[maybe_unused]] std::vector<int>
devices_in_use (starpu_worker_archtype type)
{
  std::vector<int> result;
  for (int worker = 0; worker < static_cast<int> (starpu_worker_get_count ());
       worker++)
    if (starpu_worker_get_type (worker) == type)
      result.push_back (starpu_worker_get_devid (worker));
  return result;
}

void
print_starpu ()
{
  int major;
  int minor;
  int release;
  starpu_get_version (&major, &minor, &release);
  Dl_info library{};
  dladdr (dlsym (RTLD_DEFAULT, "starpu_get_version"), &library);
  printf ("%-10s %d.%d.%d (%s)\n", "StarPU", major, minor, release,
          library.dli_fname);
}

void
print_variables ()
{
  string found;
  for (char **each = environ; *each; each++)
    for (const char *prefix : { "STARPU_", "HWLOC_", "OCL_ICD_", "POCL_DEVICES",
                                "CUDA_VISIBLE_DEVICES" })
      if (strncmp (*each, prefix, strlen (prefix)) == 0)
        found += (found.empty () ? "" : " ") + string (*each);
  print ("Variables", found.empty () ? "none set" : found);
}

void
explain_affinity ()
{
  cpu_set_t allowed;
  long online = sysconf (_SC_NPROCESSORS_ONLN);
  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0
      || CPU_COUNT (&allowed) >= online)
    return;
  explain ("This process's affinity, as set by taskset, a container or a job "
           "scheduler, allows "
           + to_string (CPU_COUNT (&allowed)) + " of the machine's "
           + to_string (online) + " hardware threads.");
}

void
print_cpus ()
{
  print ("CPU", counted (starpu_cpu_worker_get_count (), "worker") + ", for "
                    + counted (starpu_gcc::allowed_cores (), "core"));
  if (std::optional<int> quota = starpu_gcc::cores_by_quota ())
    explain ("This process's CPU quota is the time of "
             + counted (*quota, "core") + ".");
  if (const char *name = starpu_gcc::cpu_count_variable ())
    explain (setting ({ name })
             + (starpu_get_env_number (name) > STARPU_MAXCPUS
                    ? " asks for more than this StarPU was built for."
                    : " asks for that many."));
  else if (int driving = starpu_gcc::driving_cores ())
    explain ("Driving devices takes " + counted (driving, "core")
             + "; STARPU_NCPU sets the number of workers regardless.");
  if (string reserved
      = setting ({ "STARPU_RESERVE_NCPU", "STARPU_MAIN_THREAD_BIND" });
      !reserved.empty () && reserved.substr (reserved.find ('=')) != "=0")
    explain (reserved + " keeps cores from the workers.");
  explain_affinity ();
  explain (starpu_gcc::unused_cores_advice ());
}

/* Why a device of KIND, of which StarPU has USED and can have MOST, has no
   worker, if the reason is one that all kinds share.  */
[[maybe_unused]] string
common_reason (const string &kind, size_t used, size_t most)
{
  string number = "STARPU_N" + kind;
  if (const char *value = value_of (number.c_str ());
      value && strtoul (value, nullptr, 10) <= used)
    return "because of " + setting ({ number.c_str () });
  if (string list = setting ({ ("STARPU_WORKERS_" + kind + "ID").c_str () });
      !list.empty ())
    return "because of " + list;
  if (used >= most)
    return "as this StarPU was built for at most " + to_string (most);
  return "";
}

[[maybe_unused]] void
print_device (const string &name, bool is_used, const string &reason)
{
  explain (name + (is_used ? ": in use" : ": unused")
           + (is_used || reason.empty () ? "" : ", " + reason) + ".");
}

#ifdef STARPU_USE_OPENCL

template <typename Query, typename Object>
string
opencl_name (Query query, Object object, cl_uint what)
{
  char name[256] = "";
  query (object, what, sizeof name - 1, name, nullptr);
  return name;
}

string
why_opencl_is_unused (bool is_cpu, size_t used)
{
  string reason = common_reason ("OPENCL", used, STARPU_MAXOPENCLDEVS);
  if (!reason.empty ())
    return reason;
  bool only_cpus = starpu_get_env_number ("STARPU_OPENCL_ONLY_ON_CPUS") > 0;
  if (!is_cpu && only_cpus)
    return "because of " + setting ({ "STARPU_OPENCL_ONLY_ON_CPUS" });
  if (is_cpu && !only_cpus
      && starpu_get_env_number ("STARPU_OPENCL_ON_CPUS") <= 0)
    return "as it shares the CPU workers' cores; STARPU_OPENCL_ON_CPUS=1 adds "
           "it, and so does STARPU_GCC_TARGET=opencl where there is no GPU";
  if (starpu_cuda_worker_get_count () > 0)
    return "as StarPU leaves to CUDA a device with the same number as a CUDA "
           "one; STARPU_NCUDA=0 or STARPU_GCC_TARGET=opencl prevents that";
  return "";
}

void
print_opencl_platform (cl_platform_id platform)
{
  string driver = opencl_name (clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  cl_uint count = 0;
  if (clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count)
      != CL_SUCCESS)
    {
      explain ("The driver " + driver + " offers no device.");
      return;
    }
  std::vector<cl_device_id> devices (count);
  clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, count, devices.data (),
                  nullptr);

  std::vector<int> used = devices_in_use (STARPU_OPENCL_WORKER);
  for (cl_device_id device : devices)
    {
      bool is_used = false;
      for (int number : used)
        {
          cl_device_id theirs;
          starpu_opencl_get_device (number, &theirs);
          is_used |= theirs == device;
        }
      cl_device_type type = 0;
      clGetDeviceInfo (device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
      print_device (
          opencl_name (clGetDeviceInfo, device, CL_DEVICE_NAME) + " (" + driver
              + ")",
          is_used,
          why_opencl_is_unused (type & CL_DEVICE_TYPE_CPU, used.size ()));
    }
}

#endif

void
print_opencl ()
{
  print ("OpenCL", counted (starpu_opencl_worker_get_count (), "worker"));
#ifdef STARPU_USE_OPENCL
  cl_uint count = 0;
  if (clGetPlatformIDs (0, nullptr, &count) != CL_SUCCESS || count == 0)
    {
      const char *vendors = getenv ("OCL_ICD_VENDORS");
      explain ("No driver (ICD) loads from "
               + string (vendors ? vendors : "/etc/OpenCL/vendors")
               + ". Install your device's, or pocl-opencl-icd for the CPU.");
      return;
    }
  std::vector<cl_platform_id> platforms (count);
  clGetPlatformIDs (count, platforms.data (), nullptr);
  for (cl_platform_id platform : platforms)
    print_opencl_platform (platform);
#else
  explain ("This StarPU was built without OpenCL; './bootstrap starpu PREFIX' "
           "builds one with it.");
#endif
}

#ifdef STARPU_USE_CUDA

string
why_no_cuda_device (cudaError_t status)
{
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
    return "There is no NVIDIA driver, or it is too old for CUDA "
           + to_string (CUDART_VERSION / 1000) + ".";
  if (status != cudaSuccess && status != cudaErrorNoDevice)
    return string ("CUDA does not start: ") + cudaGetErrorString (status) + ".";
  if (const char *visible = getenv ("CUDA_VISIBLE_DEVICES"))
    return string ("CUDA_VISIBLE_DEVICES=") + visible + " names no GPU here.";
  return "NVIDIA's driver finds no GPU.";
}

string
why_cuda_is_unused (size_t used)
{
  string reason = common_reason ("CUDA", used, STARPU_MAXCUDADEVS);
  const char *target = getenv ("STARPU_GCC_TARGET");
  if (reason.empty () && target && strcasecmp (target, "opencl") == 0)
    return "because of " + setting ({ "STARPU_GCC_TARGET" });
  return reason;
}

#endif

void
print_cuda ()
{
  print ("CUDA", counted (starpu_cuda_worker_get_count (), "worker"));
#ifdef STARPU_USE_CUDA
  int count = 0;
  if (cudaError_t status = cudaGetDeviceCount (&count);
      status != cudaSuccess || count == 0)
    {
      explain (why_no_cuda_device (status));
      return;
    }
  std::vector<int> used = devices_in_use (STARPU_CUDA_WORKER);
  for (int number = 0; number < count; number++)
    {
      cudaDeviceProp device{};
      cudaGetDeviceProperties (&device, number);
      print_device (string (device.name) + " (sm_" + to_string (device.major)
                        + to_string (device.minor) + ", "
                        + to_string (device.totalGlobalMem >> 20) + " MiB)",
                    std::count (used.begin (), used.end (), number) > 0,
                    why_cuda_is_unused (used.size ()));
    }
#else
  explain ("This StarPU was built without CUDA; './bootstrap build' builds one "
           "with it where there are an NVIDIA GPU and a CUDA toolkit.");
#endif
}

}

int
main ()
{
  print_starpu ();
  print_variables ();
  /* An error in starting comes after these.  */
  fflush (stdout);
  starpu_gcc_initialize ("<environment>", 0);
  print_cpus ();
  print_opencl ();
  print_cuda ();
}
