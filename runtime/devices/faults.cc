/* Reporting a kernel's fault at the call that queued it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/faults.h"

#include "process/imports.h"
#include "tasks/targets.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

namespace starpu_gcc
{

namespace
{

/* The queued calls of all devices, oldest first.  */
std::mutex queued_calls_mutex;
auto &queued_calls = *new std::vector<const queued_call *>;

/* These stand in for the functions through which StarPU hears of a fault.  */

#ifdef STARPU_USE_CUDA

cudaError_t
query_cuda_event (cudaEvent_t event)
{
  cudaError_t status = cudaEventQuery (event);
  if (status != cudaSuccess && status != cudaErrorNotReady)
    blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
  return status;
}

void
report_cuda_error (const char *function, const char *file, int line,
                   cudaError_t status)
{
  blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
  fatal ({ file, line }, "CUDA failed in '%s': %s", function,
         cudaGetErrorString (status));
}

#endif

#ifdef STARPU_USE_OPENCL

cl_int
query_opencl_event (cl_event event, cl_event_info name, size_t size,
                    void *value, size_t *size_made)
{
  cl_int result = clGetEventInfo (event, name, size, value, size_made);
  if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || !value)
    return result;
  /* A command that has failed has an error for its status.  */
  if (cl_int status
      = result != CL_SUCCESS ? result : *static_cast<cl_int *> (value);
      status < 0)
    blame_queued_call (STARPU_GCC_OPENCL, starpu_opencl_error_string (status));
  return result;
}

#endif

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

#ifdef STARPU_USE_CUDA
void
check_cuda_transfer (cudaError_t status)
{
  if (status == cudaSuccess)
    return;
  blame_queued_call (STARPU_GCC_CUDA, cudaGetErrorString (status));
  fatal ({ "libstarpu-gcc", 0 }, "a CUDA transfer failed: %s",
         cudaGetErrorString (status));
}
#endif

void
watch_for_faults ()
{
#ifdef STARPU_USE_CUDA
  REDIRECT_STARPU_IMPORT (cudaEventQuery, query_cuda_event);
  REDIRECT_STARPU_IMPORT (starpu_cuda_report_error, report_cuda_error);
#endif
#ifdef STARPU_USE_OPENCL
  REDIRECT_STARPU_IMPORT (clGetEventInfo, query_opencl_event);
#endif
}

}
