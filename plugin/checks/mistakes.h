/* Warnings about what tasks and their callers do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_MISTAKES_H
#define STARPU_GCC_PLUGIN_CHECKS_MISTAKES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Look for them in the file's functions as they were written.  */
void warn_about_mistakes (const std::vector<task> &tasks);

}

#endif
