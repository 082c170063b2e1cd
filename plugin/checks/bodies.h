/* Errors and warnings about what a task's footprint has turned out to be.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_BODIES_H
#define STARPU_GCC_PLUGIN_CHECKS_BODIES_H

#include "checks/survey.h"

namespace starpu_gcc
{

/* Report the errors and warnings about the body of CHECKED, a task of FILE.  */
void check_bodies (const task &checked, survey &file);

}

#endif
