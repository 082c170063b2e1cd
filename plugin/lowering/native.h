/* Emitting the code that runs an offloaded task on the host's cores.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_NATIVE_H
#define STARPU_GCC_LOWERING_NATIVE_H

#include "lowering/packing.h"

namespace starpu_gcc
{

/* Define the function SYMBOL, as the member `native' of
   starpu_gcc_implementation, for GENERATED from OWNER.  */
tree define_native (const std::string &symbol, const task &owner,
                    const packed_arguments &packed,
                    const offloaded_task &generated);

/* The address of a new starpu_gcc_loop for the loop at WHERE.  */
tree describe_loop (location_t where, bool calls_anything, bool is_steady);

}

#endif
