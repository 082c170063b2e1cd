/* Running one program on several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each rank walks every call, and posts the transfers that it takes
   part in.  The rank that runs a call then submits it as it would on
   one machine.  On one rank none of this does anything.  Everything here
   needs the runtime's lock, which may be released meanwhile.  */

#ifndef STARPU_GCC_RUNTIME_DISTRIBUTION_H
#define STARPU_GCC_RUNTIME_DISTRIBUTION_H

#include "activity.h"
#include "address-map.h"
#include "network.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* Whether there are several ranks, and calls are being shared among them.  This
   alone needs no lock.  */
inline std::atomic<bool> distributing{ false };

/* StarPU runs, with nothing pending.  Begin, as WHERE asks.  */
void begin_distribution (network &means, const job_place &place, site where);

/* End, as WHAT at WHERE asks, with all values on all ranks; or if not
   WITH_OWNED, all but those that have a named owner.  */
void end_distribution (runtime_lock &lock, bool with_owned, site where,
                       const char *what);

/* Bring a call's buffers to the rank that runs it, and tell whether that is
   this one.  The second follows once this rank has submitted it, or need not.
 */
bool distribute_call (const starpu_gcc_task &task, const void *packed,
                      const int64_t *sizes, site where);
void finish_distributed_call (runtime_lock &lock);

/* RANGE is being registered, for OWNER or with -1 for none.  */
void distribute_registration (runtime_lock &lock, byte_range range, int owner,
                              site where);

/* What a collective point does about a range's value.  */
enum class gathering
{
  /* Put that of unregistered memory in place.  */
  wait,
  /* Put all in place.  */
  read,
  read_and_write,
  unregister,
  /* It is no longer needed.  */
  discard
};

/* Check that all ranks have come to WHAT at WHERE, and post the transfers.  */
void gather (runtime_lock &lock, byte_range range, gathering kind, site where,
             const char *what);

/* Likewise for the end of a local, which is collective only if tasks have
   written it or it has an owner.  */
void gather_local (runtime_lock &lock, byte_range range, gathering kind,
                   site where, const char *what);

/* This thread has waited for a long time.  Perhaps ranks have differed.  */
void check_ranks_while_waiting ();

/* These last beyond the end.  */
int this_rank ();
int rank_count ();

}

#endif
