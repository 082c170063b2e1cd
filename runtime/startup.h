/* Starting StarPU with our defaults.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_STARTUP_H
#define STARPU_GCC_RUNTIME_STARTUP_H

#include "error.h"

#include <map>
#include <string>

namespace starpu_gcc
{

/* Start StarPU, which WHERE needs.  Its own variables win over our choices,
   which include VARIABLES.  The result is false if it cannot start, for want of
   any room on disk, and the program can do without it.  */
bool start_starpu (site where,
                   const std::map<std::string, std::string> &variables);

}

#endif
