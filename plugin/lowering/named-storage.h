/* Finding the locals and temporaries whose storage reaches a task.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_NAMED_STORAGE_H
#define STARPU_GCC_PLUGIN_LOWERING_NAMED_STORAGE_H

#include "gcc.h"

namespace starpu_gcc
{

/* The variables, parameters, results and temporaries' slots whose storage a
   task's argument or a registration may name: directly, or through pointers,
   spans and calls of functions of this file.  FUNCTIONS are all that it has. */
std::unordered_set<tree>
find_named_storage (const std::vector<tree> &functions);

/* Whether OBJECT, whose address is taken, is a C structure that is no lvalue.
   It has no slot yet, so the set above has the expression itself.  */
bool is_c_temporary (tree object);

/* The type of the object that DECL is, which the ABI may pass by reference.  */
tree object_type (tree decl);

}

#endif
