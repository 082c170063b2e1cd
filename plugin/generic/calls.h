/* Decoding calls.
   SPDX-License-Identifier: GPL-3.0-or-later

   GENERIC has two kinds: CALL_EXPR, and C++'s AGGR_INIT_EXPR, which puts its
   result in a slot.  These functions take either.  */

#ifndef STARPU_GCC_PLUGIN_GENERIC_CALLS_H
#define STARPU_GCC_PLUGIN_GENERIC_CALLS_H

#include "gcc.h"

namespace starpu_gcc
{

bool is_call (tree t);

/* The expression for the function that CALL calls.  It is null if that is one
   of GCC's internal functions, such as a sanitizer's check.  */
tree called_expression (tree call);

/* The function that CALL names, or null if the call is virtual, internal or
   through a pointer.  */
tree direct_callee (tree call);

size_t argument_count (tree call);
tree call_argument (tree call, size_t index);
std::vector<tree> call_arguments (tree call);

/* The slot in which CALL puts its result, or null if it has a plain value.  */
tree result_slot (tree call);

/* Whether CALL runs a constructor on that slot.  Its first argument is then
   only a placeholder for the slot's address.  */
bool constructs_slot (tree call);

/* The function whose body stands for FUNCTION's.  GCC clones each constructor
   and destructor into variants, and only the original is as it was written.  */
tree written_as (tree function);

/* Whether DECL is from a system header, or is built in.  */
bool is_from_library (tree decl);

/* The name of FUNCTION without any `__builtin_'.  It is empty if FUNCTION has
   no name.  */
std::string name_without_builtin (tree function);

/* Likewise, but empty unless FUNCTION, which may be null, is from the
   library.  */
std::string library_name (tree function);

}

#endif
