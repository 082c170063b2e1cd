/* Whether a body writes all of a buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_COVERAGE_H
#define STARPU_GCC_KERNELS_COVERAGE_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* Whether BODY surely writes the first COUNT elements of the buffer HANDLE.  */
bool writes_all (const statements &body, expr handle, expr count);

}

#endif
