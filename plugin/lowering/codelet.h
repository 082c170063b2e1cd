/* A task's struct starpu_codelet.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_CODELET_H
#define STARPU_GCC_PLUGIN_LOWERING_CODELET_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Define the codelet of OWNER, which all its files share.  THUNKS go with its
   implementations.  */
tree define_codelet (const task &owner, const std::vector<tree> &thunks);

/* The size of struct starpu_codelet in the StarPU that the plugin was built
   with.  It depends on that library's build options.  */
size_t codelet_size ();

}

#endif
