/* Reading buffers' extents from their declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_EXTENTS_H
#define STARPU_GCC_PLUGIN_FRONTEND_EXTENTS_H

#include "frontend/declarations.h"
#include "frontend/model.h"

namespace starpu_gcc
{

/* Give the pointer parameters of MODELLED the extents that its DECLARATIONS
   and `access' attributes have.  The result is false if an error was
   reported.  */
bool model_extents (task &modelled,
                    const std::vector<declaration> &declarations);

/* The value of type TYPE at OFFSET in OBJECT, a class or a pointer to one.  */
tree member_value (tree object, tree type, size_t offset);

}

#endif
