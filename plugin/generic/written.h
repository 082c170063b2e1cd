/* Reading the trees of a function as it was written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_WRITTEN_H
#define STARPU_GCC_PLUGIN_GENERIC_WRITTEN_H

#include "generic/calls.h"
#include "trees.h"

namespace starpu_gcc
{

/* Whether TYPE, which may be null, is neither a structure, an array nor
   void.  */
bool is_scalar (tree type);

/* The type of the object that DECL is, which the ABI may pass by reference.  */
tree object_type (tree decl);

/* T without conversions and wrappers.  */
tree bare_value (tree t);

/* The last statement of BODY, or null.  */
tree last_statement (tree body);

/* Whether VARIABLE only stands for an expression, as a lambda's captures
   do.  */
bool is_another_name (tree variable);

/* Whether VARIABLE is a local array that is `registered' or
   `heap_allocated'.  */
bool is_scoped_array (tree variable);

/* Whether T is a `++' or a `--'.  */
bool is_increment (tree t);

}

#endif
