/* Errors and warnings about a task as a whole.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_TASKS_H
#define STARPU_GCC_PLUGIN_CHECKS_TASKS_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Diagnose CHECKED, and drop the implementations that StarPU cannot use.  */
void check_task (task &checked);

}

#endif
