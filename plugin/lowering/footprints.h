/* The functions that list the regions of a task's call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_FOOTPRINTS_H
#define STARPU_GCC_PLUGIN_LOWERING_FOOTPRINTS_H

#include "lowering/packing.h"

namespace starpu_gcc
{

/* The addresses of the narrow and the wide lister of OWNER, either of which may
   be null.  */
std::pair<tree, tree> define_listers (const task &owner,
                                      const packed_arguments &packed);

}

#endif
