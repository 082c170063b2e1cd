/* Telling values from buffers, and finding buffers' modes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_PARAMETERS_H
#define STARPU_GCC_PLUGIN_FRONTEND_PARAMETERS_H

#include "frontend/declarations.h"
#include "frontend/model.h"

namespace starpu_gcc
{

/* Fill in the parameters of MODELLED from its DECLARATIONS.  The result is
   false if an error was reported.  */
bool model_parameters (task &modelled, std::vector<declaration> declarations);

/* The runtime's code for the number type TYPE, or nothing if the runtime cannot
   reduce that type.  */
std::optional<starpu_gcc_number> number_kind (tree type);

}

#endif
