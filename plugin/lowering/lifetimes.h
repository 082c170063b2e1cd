/* Waiting for the tasks that use a local or a temporary before it goes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_LIFETIMES_H
#define STARPU_GCC_PLUGIN_LOWERING_LIFETIMES_H

#include "gcc.h"

namespace starpu_gcc
{

/* Do so in all the file's functions, once it has been parsed.  */
void guard_lifetimes ();

}

#endif
