/* What the library's types, and the program's, may point to.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LIBRARY_TYPES_H
#define STARPU_GCC_PLUGIN_LIBRARY_TYPES_H

#include "trees.h"

namespace starpu_gcc
{

/* Whether a TYPE holds a pointer to data that is not `untracked'.  With
   WRITABLE, only one that leads to something which is not const counts.  */
bool holds_data_pointers (tree type, bool writable = false);

/* Whether a C++ value of TYPE holds pointers to memory that it does not
   own.  */
bool borrows_memory (tree type);

/* Whether TYPE is std::string.  */
bool is_std_string (tree type);

/* The shape of TYPE if it is FILE or one of the C++ library's streams, and
   otherwise nothing.  */
std::optional<starpu_gcc_shape> stream_shape (tree type);

/* The member of the class of FIELD that is called NAME, or null.  */
tree sibling_field (tree field, const char *name);

}

#endif
