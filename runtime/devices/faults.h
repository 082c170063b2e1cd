/* Reporting a kernel's fault at the call that queued it.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A device tells of a fault later, to whoever next asks it for anything.  That
   is usually StarPU, which would abort or wait for ever.  */

#ifndef STARPU_GCC_RUNTIME_DEVICES_FAULTS_H
#define STARPU_GCC_RUNTIME_DEVICES_FAULTS_H

#include "base/error.h"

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

/* A device of TARGET has failed, for REASON.  This returns only if no call is
   queued that could be the cause.  */
void blame_queued_call (int target, const char *reason);

}

#endif
