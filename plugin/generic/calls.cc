/* Decoding calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "generic/calls.h"

namespace starpu_gcc
{

namespace
{

/* Both kinds of call have their operands in the same places.  */
constexpr int function_operand = 1;
constexpr int first_argument_operand = 3;

}

bool
is_call (tree t)
{
  return TREE_CODE (t) == CALL_EXPR || TREE_CODE (t) == AGGR_INIT_EXPR;
}

tree
called_expression (tree call)
{
  return TREE_OPERAND (call, function_operand);
}

tree
direct_callee (tree call)
{
  tree called = called_expression (call);
  while (called && (CONVERT_EXPR_P (called) || location_wrapper_p (called)))
    called = TREE_OPERAND (called, 0);
  return called && TREE_CODE (called) == ADDR_EXPR
                 && TREE_CODE (TREE_OPERAND (called, 0)) == FUNCTION_DECL
             ? TREE_OPERAND (called, 0)
             : NULL_TREE;
}

size_t
argument_count (tree call)
{
  return TREE_OPERAND_LENGTH (call) - first_argument_operand;
}

tree
call_argument (tree call, size_t index)
{
  return TREE_OPERAND (call, first_argument_operand + static_cast<int> (index));
}

std::vector<tree>
call_arguments (tree call)
{
  std::vector<tree> arguments (argument_count (call));
  for (size_t i = 0; i < arguments.size (); i++)
    arguments[i] = call_argument (call, i);
  return arguments;
}

tree
result_slot (tree call)
{
  return TREE_CODE (call) == AGGR_INIT_EXPR ? AGGR_INIT_EXPR_SLOT (call)
                                            : NULL_TREE;
}

bool
constructs_slot (tree call)
{
  return result_slot (call) && AGGR_INIT_VIA_CTOR_P (call);
}

tree
written_as (tree function)
{
  return c_dialect_cxx () && DECL_LANG_SPECIFIC (function)
                 && DECL_CLONED_FUNCTION_P (function)
             ? DECL_CLONED_FUNCTION (function)
             : function;
}

bool
is_from_library (tree decl)
{
  return DECL_IN_SYSTEM_HEADER (decl) || DECL_IS_UNDECLARED_BUILTIN (decl)
         || (TREE_CODE (decl) == FUNCTION_DECL && fndecl_built_in_p (decl));
}

std::string
name_without_builtin (tree function)
{
  std::string name
      = DECL_NAME (function) ? IDENTIFIER_POINTER (DECL_NAME (function)) : "";
  return name.rfind ("__builtin_", 0) == 0 ? name.substr (strlen ("__builtin_"))
                                           : name;
}

std::string
library_name (tree function)
{
  return function && is_from_library (function)
             ? name_without_builtin (function)
             : "";
}

}
