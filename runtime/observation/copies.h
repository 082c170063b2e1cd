/* Observing StarPU's copies between the host and devices.
   SPDX-License-Identifier: LGPL-2.1-or-later

   These need the recorder's mutex.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_COPIES_H
#define STARPU_GCC_RUNTIME_OBSERVATION_COPIES_H

#include "call.h"
#include "events.h"

namespace starpu_gcc::observation
{

void watch_copies ();

/* CALL starts on a device, so the copies of its ARGUMENTS were for it, and so
   are the next copies of what it writes.  */
void claim_copies (const event &call, const bound_arguments &arguments);

/* Record those that no call has claimed.  */
void flush_copies ();

}

#endif
