/* The function that a task's callers reach, and those that StarPU calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_WRAPPER_H
#define STARPU_GCC_PLUGIN_LOWERING_WRAPPER_H

#include "lowering/packing.h"

namespace starpu_gcc
{

/* Define the function of OWNER so that it submits a call.  DESCRIPTION is the
   task's variable.  */
void define_wrapper (const task &owner, const packed_arguments &packed,
                     tree description);

/* A function called SYMBOL that gives StarPU a task for the variable CODELET.
 */
tree define_inserter (const std::string &symbol, location_t where,
                      tree codelet);

/* A function called SYMBOL that calls IMPLEMENTATION with packed arguments.  */
tree define_invoker (const std::string &symbol, const task &owner,
                     const packed_arguments &packed, tree implementation);

/* A function called SYMBOL for the codelet, which has the runtime run the
   implementation that the variable DESCRIPTION is about.  */
tree define_thunk (const std::string &symbol, location_t where,
                   tree description);

}

#endif
