/* Emitting tasks, and describing them to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_TASKS_H
#define STARPU_GCC_PLUGIN_LOWERING_TASKS_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Emit those of TASKS that belong to this file.  */
void lower_tasks (const std::vector<task> &tasks);

}

#endif
