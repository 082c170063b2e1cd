/* Warnings about the types of a task's parameters.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_TYPES_H
#define STARPU_GCC_PLUGIN_CHECKS_TYPES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Warn where the kernel of the OpenCL IMPLEMENTATION cannot use C's type.  */
void warn_about_opencl_types (const task &checked, tree implementation);

}

#endif
