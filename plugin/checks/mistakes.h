/* Warnings about what tasks and their callers do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_MISTAKES_H
#define STARPU_GCC_PLUGIN_CHECKS_MISTAKES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Warn about mistakes in TASKS and their callers.  This reads the functions as
   they were written, before any lowering.  */
void warn_about_mistakes (const std::vector<task> &tasks);

}

#endif
