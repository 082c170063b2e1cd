/* The attributes, and what can be checked as soon as one is read.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_ATTRIBUTES_H
#define STARPU_GCC_PLUGIN_FRONTEND_ATTRIBUTES_H

#include "gcc.h"

namespace starpu_gcc
{

/* What `#pragma starpu opencl' becomes: (FILE, KERNEL, N, IMPL).  */
constexpr const char *opencl_attribute = "starpu_opencl_pragma";

void register_attributes (const char *plugin);

bool any_attribute_seen ();

/* Whether FUNCTION may be a task; if not, say why.  */
bool check_task_function (tree function);

/* The operator that a `reduction' attribute spells NAME.  */
std::optional<starpu_gcc_operator> find_operator (const char *name);

}

#endif
