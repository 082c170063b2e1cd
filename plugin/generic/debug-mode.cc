/* What _GLIBCXX_DEBUG adds to the C++ library, which kernels do without.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "generic/debug-mode.h"

#include "generic/records.h"
#include "trees.h"

namespace starpu_gcc::debug_mode
{

namespace
{

bool
is_system_class (tree type)
{
  return c_dialect_cxx () && type && CLASS_TYPE_P (type)
         && TYPE_NAME (TYPE_MAIN_VARIANT (type))
         && DECL_IN_SYSTEM_HEADER (TYPE_NAME (TYPE_MAIN_VARIANT (type)));
}

/* The names that are given to this are libstdc++'s.  */
bool
is_class_named (tree type, const char *name)
{
  return is_system_class (type)
         && has_name (TYPE_NAME (TYPE_MAIN_VARIANT (type)), name);
}

}

bool
is_bookkeeping (tree type)
{
  return is_class_named (type, "_Safe_iterator_base")
         || is_class_named (type, "_Safe_sequence_base")
         || is_class_named (type, "__scoped_lock");
}

bool
is_otherwise_plain (tree type)
{
  if (is_bookkeeping (type) || is_class_named (type, "_Safe_iterator"))
    return true;
  if (!is_system_class (type))
    return false;

  /* Adaptors, such as std::reverse_iterator, hold such iterators.  */
  bool holds_one = false;
  for (tree field : data_fields (type))
    if (TREE_ADDRESSABLE (TREE_TYPE (field)))
      {
        if (!is_otherwise_plain (TREE_TYPE (field)))
          return false;
        holds_one = true;
      }
  return holds_one;
}

bool
only_copies (tree function)
{
  return is_class_named (DECL_CONTEXT (function), "_Safe_iterator")
         && (DECL_CXX_CONSTRUCTOR_P (function)
             || has_name (function, "operator="))
         && (copy_fn_p (function) || move_fn_p (function));
}

bool
always_holds (tree function)
{
  return is_class_named (DECL_CONTEXT (function), "_Safe_iterator")
         && has_name (function, "_M_can_advance");
}

bool
is_failure (tree statement)
{
  while (statement && TREE_CODE (statement) == TREE_VEC
         && TREE_VEC_LENGTH (statement) == 1)
    statement = TREE_VEC_ELT (statement, 0);
  if (!statement || !is_call_of (bare_statement (statement), "_M_error"))
    return false;
  tree function = get_callee_fndecl (bare_statement (statement));
  return is_class_named (DECL_CONTEXT (function), "_Error_formatter");
}

}
