/* Reporting a kernel's fault at the call that queued it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/faults.h"

#include "devices/drivers.h"
#include "process/entry.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

namespace starpu_gcc
{

namespace
{

/* Those of all devices, the oldest first.  */
std::mutex queued_calls_mutex;
auto &queued_calls = *new std::vector<const queued_call *>;

/* Whether this thread is a worker of TARGET, and in none of the program's
   code.  */
[[maybe_unused]] bool
is_starpu_polling (int target)
{
  int worker = starpu_worker_get_id ();
  return worker >= 0 && target_of_worker (worker) == target
         && !own_thread.innermost;
}

}

queued_call::queued_call (const char *task, site where)
    : task (task), where (where), worker (starpu_worker_get_id ())
{
  std::lock_guard<std::mutex> guard (queued_calls_mutex);
  queued_calls.push_back (this);
}

queued_call::~queued_call ()
{
  std::lock_guard<std::mutex> guard (queued_calls_mutex);
  queued_calls.erase (
      std::find (queued_calls.begin (), queued_calls.end (), this));
}

void
blame_queued_call (int target, const char *reason)
{
  int own = starpu_worker_get_id ();
  bool is_own_device = own >= 0 && target_of_worker (own) == target;
  std::lock_guard<std::mutex> guard (queued_calls_mutex);
  const queued_call *oldest = nullptr;
  std::string others;
  for (const queued_call *each : queued_calls)
    if (is_own_device ? each->worker != own
                      : target_of_worker (each->worker) != target)
      continue;
    else if (!oldest)
      oldest = each;
    else
      others += std::string (others.empty () ? "" : " or of") + " '"
                + each->task + "' at " + each->where.file + ":"
                + std::to_string (each->where.line);
  if (!oldest)
    return;
  const char *platform = target == STARPU_GCC_CUDA ? "CUDA" : "OPENCL";
  if (!others.empty ())
    others = ".  It may also have been the call of" + others
             + ", which was queued too; STARPU_" + platform
             + "_PIPELINE=1 runs one call at a time";
  fatal (oldest->where,
         "task '%s': a kernel failed on the %s device (%s); check the "
         "subscripts and sizes that it uses%s",
         oldest->task, target_name (target), reason, others.c_str ());
}

}

/* These come before the libraries' own functions, since we are linked before
   StarPU is.  They are where StarPU first hears of a fault.  */

#ifdef STARPU_USE_CUDA

extern "C" __attribute__ ((visibility ("default"))) cudaError_t
cudaEventQuery (cudaEvent_t event)
{
  using namespace starpu_gcc;
  static auto *const next = NEXT_DEFINITION (cudaEventQuery);
  cudaError_t status = next (event);
  if (status != cudaSuccess && status != cudaErrorNotReady
      && is_starpu_polling (STARPU_GCC_CUDA))
    blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
  return status;
}

extern "C" __attribute__ ((visibility ("default"))) void
starpu_cuda_report_error (const char *func, const char *file, int line,
                          cudaError_t status)
{
  starpu_gcc::blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
  starpu_gcc::fatal ({ file, line }, "CUDA failed in '%s': %s", func,
                     cudaGetErrorString (status));
}

#endif

#ifdef STARPU_USE_OPENCL

extern "C" __attribute__ ((visibility ("default"))) cl_int
clGetEventInfo (cl_event event, cl_event_info param_name,
                size_t param_value_size, void *param_value,
                size_t *param_value_size_ret)
{
  using namespace starpu_gcc;
  static auto *const next = NEXT_DEFINITION (clGetEventInfo);
  cl_int result = next (event, param_name, param_value_size, param_value,
                        param_value_size_ret);
  if (param_name != CL_EVENT_COMMAND_EXECUTION_STATUS || !param_value)
    return result;
  /* A command that has failed has an error for its status.  */
  cl_int status
      = result != CL_SUCCESS ? result : *static_cast<cl_int *> (param_value);
  if (status < 0 && is_starpu_polling (STARPU_GCC_OPENCL))
    blame_queued_call (STARPU_GCC_OPENCL, starpu_opencl_error_string (status));
  return result;
}

#endif
