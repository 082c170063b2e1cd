/* Deciding which reductions can have private copies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_REDUCTIONS_H
#define STARPU_GCC_PLUGIN_CHECKS_REDUCTIONS_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Give each `reduction' parameter of the TASKS either the rule by which its
   private copies are merged, or the obstacle that keeps its calls in order.
   Copies are used only if merging them gives what the body would.  */
void plan_reductions (std::vector<task> &tasks);

}

#endif
