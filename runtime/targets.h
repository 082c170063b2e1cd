/* Which targets a call may run on.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TARGETS_H
#define STARPU_GCC_RUNTIME_TARGETS_H

#include "grain.h"

namespace starpu_gcc
{

/* Those for SUBMITTED, whose buffers are known.  Having none is an error.  */
uint32_t choose_targets (const call &submitted, const call_options &options);

}

#endif
