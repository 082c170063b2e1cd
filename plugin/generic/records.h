/* The members of structures and classes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_RECORDS_H
#define STARPU_GCC_PLUGIN_GENERIC_RECORDS_H

#include "gcc.h"

namespace starpu_gcc
{

/* The fields of TYPE that hold data, in the order of their offsets.  Empty
   classes and the bookkeeping of _GLIBCXX_DEBUG are left out.  */
std::vector<tree> data_fields (tree type);

/* Whether TYPE is a record with no such field.  */
bool is_empty_record (tree type);

}

#endif
