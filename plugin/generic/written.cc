/* Reading the trees of a function as it was written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "generic/written.h"

namespace starpu_gcc
{

bool
is_scalar (tree type)
{
  return type
         && (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type)
             || FLOAT_TYPE_P (type) || VECTOR_TYPE_P (type)
             || TREE_CODE (type) == COMPLEX_TYPE
             || TREE_CODE (type) == NULLPTR_TYPE
             || TREE_CODE (type) == OFFSET_TYPE);
}

tree
object_type (tree decl)
{
  bool is_hidden_reference
      = (TREE_CODE (decl) == PARM_DECL || TREE_CODE (decl) == RESULT_DECL)
        && DECL_BY_REFERENCE (decl);
  return is_hidden_reference ? TREE_TYPE (TREE_TYPE (decl)) : TREE_TYPE (decl);
}

tree
bare_value (tree t)
{
  while (CONVERT_EXPR_P (t) || TREE_CODE (t) == NON_LVALUE_EXPR
         || TREE_CODE (t) == CLEANUP_POINT_EXPR || location_wrapper_p (t)
         || TREE_CODE (t) == EXPR_STMT)
    t = TREE_OPERAND (t, 0);
  return t;
}

tree
last_statement (tree body)
{
  while (body)
    if (TREE_CODE (body) == BIND_EXPR)
      body = BIND_EXPR_BODY (body);
    else if (TREE_CODE (body) == TREE_VEC && TREE_VEC_LENGTH (body) > 0)
      body = TREE_VEC_ELT (body, TREE_VEC_LENGTH (body) - 1);
    else
      return bare_value (body);
  return NULL_TREE;
}

bool
is_scoped_array (tree variable)
{
  return has_attribute (variable, "registered")
         || has_attribute (variable, "heap_allocated");
}

bool
is_increment (tree t)
{
  tree_code code = TREE_CODE (t);
  return code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR
         || code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR;
}

bool
is_another_name (tree variable)
{
  return VAR_P (variable) && DECL_HAS_VALUE_EXPR_P (variable)
         && !is_scoped_array (variable);
}

}
