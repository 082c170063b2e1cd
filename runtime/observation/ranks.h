/* Observing several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Rank 0 follows the dependencies of every call, as it walks them all. The
   others time what they run, and send it that at the end. These take the
   recorder's mutex themselves.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_RANKS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_RANKS_H

#include "calls.h"
#include "network.h"

namespace starpu_gcc::observation
{

/* All ranks call these two, with the same TAG.  The few after it are used too.
   Rank 0's variables decide for all.  At the end, nothing is pending.  */
void join_ranks (network &means, int64_t tag);
void collect_ranks (network &means, int64_t tag);

/* All ranks see a call, which RUNNER is to run.  */
void share_call (const bound_arguments &arguments, site where, int runner);

/* Likewise a message, for TASK or for none.  The receiver gets a step, which it
   ends by end_call.  */
step *share_message (const starpu_gcc_task *task, byte_range range, int from,
                     int to);

}

#endif
