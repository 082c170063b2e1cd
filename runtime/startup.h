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
   which include VARIABLES.  */
void start_starpu (site where,
                   const std::map<std::string, std::string> &variables);

/* The folder that StarPU keeps its measurements in when we start it, or an
   empty string if there is none.  */
std::string measurement_folder ();

}

#endif
