/* Warnings about what the caller of a task does with the task's memory.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_CALLERS_H
#define STARPU_GCC_PLUGIN_CHECKS_CALLERS_H

#include "checks/survey.h"

namespace starpu_gcc
{

/* The warnings about the arguments that FUNCTION of FILE gives to tasks.  */
void check_caller (tree function, survey &file);

}

#endif
