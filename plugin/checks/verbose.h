/* The notes that `verbose' asks for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_VERBOSE_H
#define STARPU_GCC_PLUGIN_CHECKS_VERBOSE_H

#include "frontend/model.h"

namespace starpu_gcc
{

void describe_task (const task &described);
void describe_call (location_t where, tree task);

}

#endif
