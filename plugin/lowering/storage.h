/* The memory that an operand or a variable stands for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_STORAGE_H
#define STARPU_GCC_PLUGIN_LOWERING_STORAGE_H

#include "gcc.h"

namespace starpu_gcc
{

/* The size of TYPE in bytes, or null if it is incomplete.  */
tree size_of (tree type);

/* Expressions for a run of elements.  */
struct element_run
{
  tree pointer;
  /* The number of elements, or null if it is not known.  */
  tree count;
  /* The size of an element, or null if its type has none.  */
  tree element_size;
};

/* The elements of the array, span or vector of type TYPE at ADDRESS, which may
   be evaluated more than once; or nothing for another type.  */
std::optional<element_run> elements_at (tree address, tree type);

/* Like `elements_at', but an object of any other type counts as one
   element.  */
element_run storage_at (tree address, tree type);

}

#endif
