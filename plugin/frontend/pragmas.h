/* The grammar of each pragma, and the code that stands for it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_PRAGMAS_H
#define STARPU_GCC_PLUGIN_FRONTEND_PRAGMAS_H

#include "gcc.h"

namespace starpu_gcc
{

void register_pragmas (const char *plugin);

}

#endif
