/* The bytes that a call of the known library waits for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_LIBRARY_H
#define STARPU_GCC_PLUGIN_GUARDS_LIBRARY_H

#include "guards/uses.h"
#include "library/table.h"

namespace starpu_gcc::guards
{

/* The known library's entry for FUNCTION, or null.  */
const known_function *find_known (tree function);

/* The uses of a CALL of KNOWN; or nothing if its arguments do not fit.  */
std::optional<use_list> known_uses (const known_function &known, gcall *call);

}

#endif
