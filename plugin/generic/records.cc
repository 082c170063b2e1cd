/* The members of structures and classes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "generic/records.h"

#include "generic/debug-mode.h"

namespace starpu_gcc
{

std::vector<tree>
data_fields (tree type)
{
  std::vector<tree> fields;
  if (debug_mode::is_bookkeeping (type))
    return fields;
  for (tree each = TYPE_FIELDS (type); each; each = DECL_CHAIN (each))
    if (TREE_CODE (each) == FIELD_DECL && !is_empty_record (TREE_TYPE (each))
        && TREE_CODE (byte_position (each)) == INTEGER_CST)
      fields.push_back (each);
  std::stable_sort (fields.begin (), fields.end (), [] (tree a, tree b) {
    return int_byte_position (a) < int_byte_position (b);
  });
  return fields;
}

bool
is_empty_record (tree type)
{
  return RECORD_OR_UNION_TYPE_P (type) && COMPLETE_TYPE_P (type)
         && data_fields (type).empty ();
}

}
