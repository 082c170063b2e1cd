/* Reading and comparing the expressions in a parallel loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/expressions.h"

#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

bool
keeps_kind (tree conversion)
{
  tree to = TREE_TYPE (conversion);
  tree from = TREE_TYPE (TREE_OPERAND (conversion, 0));
  return from
         && (VOID_TYPE_P (to)
             || (INTEGRAL_TYPE_P (to) && INTEGRAL_TYPE_P (from))
             || (POINTER_TYPE_P (to) && POINTER_TYPE_P (from))
             || TREE_CODE (to) == TREE_CODE (from));
}

/* Whether E, which is evaluated for its effects alone, is a sanitizer's check.
   What that saves is evaluated again where it is used.  */
bool
is_check (tree e)
{
  e = bare_statement (e);
  switch (TREE_CODE (e))
    {
    case CALL_EXPR:
      return !CALL_EXPR_FN (e)
             || (direct_callee (e)
                 && is_builtin_with (direct_callee (e), "__ubsan_handle_"));
    case COND_EXPR:
      return is_check (TREE_OPERAND (e, 1)) && is_check (TREE_OPERAND (e, 2));
    case COMPOUND_EXPR:
      return is_check (TREE_OPERAND (e, 0)) && is_check (TREE_OPERAND (e, 1));
    default:
      return (flag_sanitize & SANITIZE_UNDEFINED)
             && (TREE_CODE (e) == SAVE_EXPR || TREE_CODE (e) == TARGET_EXPR
                 || !TREE_SIDE_EFFECTS (e));
    }
}

}

tree
bare (tree e)
{
  for (;;)
    {
      tree_code code = TREE_CODE (e);
      if (code == SAVE_EXPR || code == NON_LVALUE_EXPR
          || code == CLEANUP_POINT_EXPR || location_wrapper_p (e)
          || ((CONVERT_EXPR_P (e) || code == VIEW_CONVERT_EXPR)
              && keeps_kind (e)))
        e = TREE_OPERAND (e, 0);
      else if (code == C_MAYBE_CONST_EXPR
               || (code == COMPOUND_EXPR && is_check (TREE_OPERAND (e, 0))))
        e = TREE_OPERAND (e, 1);
      else if (code == TARGET_EXPR && TARGET_EXPR_INITIAL (e)
               && !AGGREGATE_TYPE_P (TREE_TYPE (e))
               && !VOID_TYPE_P (TREE_TYPE (TARGET_EXPR_INITIAL (e))))
        e = TARGET_EXPR_INITIAL (e);
      else if (tree address
               = code == INDIRECT_REF ? bare (TREE_OPERAND (e, 0)) : NULL_TREE;
               address && TREE_CODE (address) == ADDR_EXPR
               && TYPE_MAIN_VARIANT (TREE_TYPE (TREE_OPERAND (address, 0)))
                      == TYPE_MAIN_VARIANT (TREE_TYPE (e)))
        e = TREE_OPERAND (address, 0);
      else
        return e;
    }
}

bool
same (tree a, tree b, tree from, tree to)
{
  if (!a || !b)
    return a == b;
  a = bare (a);
  b = bare (b);
  if (a == from)
    return b == to;
  if (a == b && !from)
    return true;
  if (TREE_CODE (a) != TREE_CODE (b) || !EXPR_P (a))
    return a == b
           || (CONSTANT_CLASS_P (a) && CONSTANT_CLASS_P (b)
               && operand_equal_p (a, b, 0));
  if (TREE_OPERAND_LENGTH (a) != TREE_OPERAND_LENGTH (b) || is_increment (a)
      || TREE_CODE (a) == MODIFY_EXPR)
    return false;
  for (int i = 0; i < TREE_OPERAND_LENGTH (a); i++)
    if (!same (TREE_OPERAND (a, i), TREE_OPERAND (b, i), from, to))
      return false;
  return true;
}

bool
mentions (tree e, tree part)
{
  part = bare (part);
  return find_tree (e,
                    [=] (tree t) {
                      return TREE_CODE (t) == TREE_CODE (part)
                             && same (t, part);
                    })
         != NULL_TREE;
}

tree
call_in (tree e)
{
  e = bare (e);
  if (TREE_CODE (e) == INDIRECT_REF
      || (TREE_CODE (e) == TARGET_EXPR && TARGET_EXPR_INITIAL (e)))
    e = bare (TREE_OPERAND (e, TREE_CODE (e) == TARGET_EXPR));
  return TREE_CODE (e) == CALL_EXPR && CALL_EXPR_FN (e) ? e : NULL_TREE;
}

bool
is_builtin_with (tree function, const char *part)
{
  return fndecl_built_in_p (function)
         && strstr (IDENTIFIER_POINTER (DECL_NAME (function)), part);
}

bool
is_operator (tree function, const char *symbol)
{
  return has_name (function, (std::string ("operator") + symbol).c_str ());
}

bool
is_accessor (tree called)
{
  tree callee = get_callee_fndecl (called);
  if (!callee || TREE_CODE (TREE_TYPE (callee)) != METHOD_TYPE)
    return false;
  for (const char *name : { "size", "empty", "length", "begin", "end" })
    if (has_name (callee, name))
      return true;
  if (POINTER_TYPE_P (TREE_TYPE (called)))
    for (const char *name :
         { "operator[]", "operator()", "operator*", "operator->", "at", "get",
           "data", "front", "back" })
      if (has_name (callee, name))
        return true;
  return false;
}

std::string
quoted_name (tree place)
{
  for (place = bare (place);
       !DECL_P (place) && EXPR_P (place) && TREE_OPERAND_LENGTH (place) > 0;)
    if (TREE_CODE (place) == CALL_EXPR)
      place = call_expr_nargs (place) > 0 ? bare (CALL_EXPR_ARG (place, 0))
                                          : void_node;
    else
      place = bare (
          TREE_OPERAND (place, TREE_CODE (place) == COMPONENT_REF
                                   && DECL_NAME (TREE_OPERAND (place, 1))));
  return DECL_P (place) && DECL_NAME (place)
             ? "'" + std::string (IDENTIFIER_POINTER (DECL_NAME (place))) + "'"
             : "one place";
}

bool
is_number (tree e)
{
  return INTEGRAL_TYPE_P (TREE_TYPE (e)) || SCALAR_FLOAT_TYPE_P (TREE_TYPE (e));
}

bool
is_untracked (tree place)
{
  for (place = bare (place);
       handled_component_p (place) || TREE_CODE (place) == INDIRECT_REF
       || TREE_CODE (place) == POINTER_PLUS_EXPR
       || TREE_CODE (place) == ADDR_EXPR;
       place = bare (TREE_OPERAND (place, 0)))
    if (TREE_CODE (place) == COMPONENT_REF
        && has_attribute (TREE_OPERAND (place, 1), "untracked"))
      return true;
  return VAR_P (place) && has_attribute (place, "untracked");
}

bool
is_tracked_thread_local (tree t)
{
  return VAR_P (t) && DECL_THREAD_LOCAL_P (t) && !DECL_ARTIFICIAL (t)
         && !DECL_IN_SYSTEM_HEADER (t) && !has_attribute (t, "untracked");
}

tree
expand_call (tree called)
{
  tree callee
      = TREE_CODE (called) == CALL_EXPR ? direct_callee (called) : NULL_TREE;
  if (!callee || !has_body (callee) || is_task (callee)
      || has_attribute (callee, "weak")
      || list_length (DECL_ARGUMENTS (callee)) != call_expr_nargs (called))
    return NULL_TREE;

  tree result = NULL_TREE;
  bool is_simple = true;
  walk (DECL_SAVED_TREE (callee), [&] (tree t) {
    tree_code code = TREE_CODE (t);
    if (code == RETURN_EXPR && !result && TREE_OPERAND (t, 0))
      {
        tree store = bare (TREE_OPERAND (t, 0));
        if (TREE_CODE (store) == MODIFY_EXPR || TREE_CODE (store) == INIT_EXPR)
          result = TREE_OPERAND (store, 1);
        is_simple &= result && !find_tree (result, [] (tree part) {
                       return is_call (part) || is_increment (part)
                              || TREE_CODE (part) == MODIFY_EXPR;
                     });
        return false;
      }
    is_simple
        &= code == BIND_EXPR || code == STATEMENT_LIST
           || code == CLEANUP_POINT_EXPR || code == DEBUG_BEGIN_STMT
           || code == BLOCK
           || strcmp (get_tree_code_name (code), "must_not_throw_expr") == 0;
    return is_simple;
  });
  if (!result || !is_simple)
    return NULL_TREE;

  std::function<tree (tree)> substitute = [&] (tree e) {
    int index = 0;
    for (tree parm = DECL_ARGUMENTS (callee); parm;
         parm = DECL_CHAIN (parm), index++)
      if (e == parm)
        return CALL_EXPR_ARG (called, index);
    if (!e || !EXPR_P (e))
      return e;
    tree copy = copy_node (e);
    for (int i = 0; i < TREE_OPERAND_LENGTH (e); i++)
      TREE_OPERAND (copy, i) = substitute (TREE_OPERAND (e, i));
    return copy;
  };
  return substitute (result);
}

bool
is_local (tree decl)
{
  return (VAR_P (decl) && !is_global_var (decl))
         || TREE_CODE (decl) == PARM_DECL || TREE_CODE (decl) == RESULT_DECL;
}

tree
when (tree condition, tree code, tree otherwise)
{
  return build3 (COND_EXPR, void_type_node, condition, code,
                 otherwise ? otherwise : build_empty_stmt (UNKNOWN_LOCATION));
}

}
