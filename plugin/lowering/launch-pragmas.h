/* Turning `launch' pragmas into launches of embedded kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_LAUNCH_PRAGMAS_H
#define STARPU_GCC_PLUGIN_LOWERING_LAUNCH_PRAGMAS_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Whether T is the marker of such a pragma.  */
bool is_launch_marker (tree t);

/* Record that FUNCTION has a `launch' pragma.  Its marker stays until the tasks
   are known.  */
void note_launch_pragma (tree function);

/* Check and replace every `launch' pragma.  TASKS must still have all their
   implementations.  */
void lower_launch_pragmas (const std::vector<task> &tasks);

}

#endif
