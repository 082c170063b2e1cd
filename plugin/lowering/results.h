/* Letting a task's call return before it has its result.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_RESULTS_H
#define STARPU_GCC_PLUGIN_LOWERING_RESULTS_H

#include "guards/middle-end.h"

namespace starpu_gcc
{

/* In BODY, have the runtime deliver the results of task calls.  Each goes to
   memory, so a guard waits at its first use.  Return the calls that this
   applies to.  */
std::unordered_set<gimple *> defer_results (gimple_seq *body);

}

#endif
