/* The macros and headers that the plugin supplies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_MACROS_H
#define STARPU_GCC_PLUGIN_FRONTEND_MACROS_H

#include "gcc.h"

namespace starpu_gcc
{

/* Act as if -DDEFINITION were on the command line.  */
void define_macro (const char *definition);

void predefine_macros ();

}

#endif
