/* Watching the IR go from one pass to the next.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_PASSES_H
#define STARPU_GCC_KERNELS_PASSES_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* How far a body has come, which says what it may hold.  */
enum class stage
{
  /* Sequential code.  */
  loops,
  /* Its parallel loops are nests.  */
  nests,
  /* Its nests have become launches.  */
  launches,
  /* Only kernels touch the device's memory.  */
  plan
};

/* A callback that is given the name of each pass as it ends, and the body that
   the pass made.  */
using pass_observer
    = std::function<void (const std::string &, stage, const statements &)>;

}

#endif
