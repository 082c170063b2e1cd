/* Finding and checking the bytes that a call's arguments name.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ARGUMENTS_H
#define STARPU_GCC_RUNTIME_ARGUMENTS_H

#include "call.h"

namespace starpu_gcc
{

/* Report an extent among SIZES, of a call of TASK at WHERE, that is negative
   or overflowed.  */
void check_extents (const starpu_gcc_task &task, const int64_t *sizes,
                    site where);

/* List the buffers of ARGUMENTS, whose extents are SIZES, and copy the
   constants that no task writes.  This needs the runtime's lock.  */
void find_buffers (bound_arguments &arguments, const int64_t *sizes,
                   site where);

/* Two buffers of ARGUMENTS that only shared memory can serve, because they
   overlap, differ and are not both read-only; or nulls.  */
std::pair<const buffer_argument *, const buffer_argument *>
find_aliases (const bound_arguments &arguments, site where);

}

#endif
