/* Embedding a kernel, and launching it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_LAUNCH_H
#define STARPU_GCC_PLUGIN_LOWERING_LAUNCH_H

#include "frontend/model.h"
#include "lowering/programs.h"

namespace starpu_gcc
{

/* What a kernel gets for PASSED, which is in PARM.  */
kernel_argument argument_for (const parameter &passed, tree parm);

/* Define LAUNCHER, an implementation of OWNER that only launches a kernel.  */
void define_launcher (const task &owner, const implementation &launcher);

}

#endif
