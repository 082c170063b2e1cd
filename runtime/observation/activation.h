/* Starting and ending what STARPU_GCC_REPORT, _TRACE and _GRAPH ask for.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_ACTIVATION_H
#define STARPU_GCC_RUNTIME_OBSERVATION_ACTIVATION_H

#include "error.h"

#include <atomic>

namespace starpu_gcc::observation
{

/* Unless this is set, observation costs a test of it.  */
inline std::atomic<bool> is_on{ false };

inline bool
on ()
{
  return __builtin_expect (is_on.load (std::memory_order_relaxed), false);
}

/* Whether any of the variables is set, and whether the first is.  */
bool is_asked_for ();
bool wants_report ();

/* StarPU has started, for WHERE.  RANK is 0 unless it is known to be another.
 */
void activate (site where, int rank);

/* Rank 0 has said whether it observes, and this is another rank.  */
void defer_to_rank_0 (bool observes);

}

#endif
