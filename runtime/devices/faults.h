/* Reporting a kernel's fault at the call that queued it.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A device tells of a fault later, to whoever next asks it for anything.  That
   is usually StarPU, which would abort or wait for ever.  */

#ifndef STARPU_GCC_RUNTIME_DEVICES_FAULTS_H
#define STARPU_GCC_RUNTIME_DEVICES_FAULTS_H

#include "base/error.h"

#include <starpu.h>

namespace starpu_gcc
{

/* While this lives, a call of TASK at WHERE may have work in the queue of the
   device whose worker made it.  */
class queued_call
{
public:
  queued_call (const char *task, site where);
  queued_call (const queued_call &) = delete;
  queued_call &operator= (const queued_call &) = delete;
  ~queued_call ();

  const char *const task;
  const site where;
  const int worker;
};

/* From now on, hear of a fault before StarPU does.  */
void watch_for_faults ();

/* A device of TARGET has failed, for REASON.  This returns only if no call is
   queued that could be the cause.  */
void blame_queued_call (int target, const char *reason);

#ifdef STARPU_USE_CUDA
/* End the program unless STATUS, which is that of a copy or a wait, is
   good.  */
void check_cuda_transfer (cudaError_t status);
#endif

}

#endif
