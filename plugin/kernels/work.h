/* How much work some code is, and computing such things ahead of it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_WORK_H
#define STARPU_GCC_KERNELS_WORK_H

#include "kernels/effects.h"

namespace starpu_gcc::ir
{

/* About how many simple statements LIST runs, or more, inside LOOPS.  The
   result does not overflow, and uses no buffer, no counter of theirs and
   nothing that VARYING changes.  */
expr work_of (const statements &list, std::vector<const statement *> loops,
              const effects &varying);

/* Whether `work_of' is more than a guess for LIST, because each of its loops
   has a known bound.  */
bool is_steady (const statements &list);

/* E, with 0 for each element that is outside its buffer, as LENGTHS has them;
   or null if some buffer has no length.  */
expr with_checked_loads (expr e, const expr_map &lengths);

}

#endif
