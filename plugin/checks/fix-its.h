/* Changes to the source that mend a mistake.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_FIX_ITS_H
#define STARPU_GCC_PLUGIN_CHECKS_FIX_ITS_H

#include "gcc.h"

#include "diagnostic.h"

namespace starpu_gcc
{

/* Each adds its change to NOTED only if the source has a form that it knows,
   and returns whether it did.  */

/* `const' for the elements of the parameter whose NAME is there.  */
bool suggest_const (rich_location &noted, location_t name);

/* `<' for the `<=' of the COMPARISON there.  */
bool suggest_strict_bound (rich_location &noted, location_t comparison);

}

#endif
