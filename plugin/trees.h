/* Small helpers for reading GCC's trees.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_TREES_H
#define STARPU_GCC_PLUGIN_TREES_H

#include "gcc.h"

namespace starpu_gcc
{

/* Call VISIT once on the place of each tree under ROOT, parents first.  It
   returns whether to go into that tree.  */
template <typename Visitor>
void
walk (tree &root, Visitor visit)
{
  hash_set<tree> seen;
  walk_tree (
      &root,
      [] (tree *place, int *go_in, void *data) -> tree {
        if (TYPE_P (*place) || !(*static_cast<Visitor *> (data)) (*place))
          *go_in = 0;
        return NULL_TREE;
      },
      &visit, &seen);
}

/* The first tree under ROOT that MATCHES, or null.  */
template <typename Predicate>
tree
find_tree (tree root, Predicate matches)
{
  tree found = NULL_TREE;
  walk (root, [&] (tree &each) {
    if (!found && matches (each))
      found = each;
    return !found;
  });
  return found;
}

inline bool
has_attribute (const_tree decl, const char *name)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (decl)) != NULL_TREE;
}

inline bool
is_task (const_tree decl)
{
  return decl && TREE_CODE (decl) == FUNCTION_DECL
         && has_attribute (decl, "task");
}

/* Marks the function that a task's body has been moved to.  */
constexpr const char *body_attribute = "starpu body";

/* Marks a task that may throw, other than for want of memory.  */
constexpr const char *throwing_attribute = "starpu throws";

/* Marks a task whose body may call tasks, that body, and its loops.  */
constexpr const char *parent_attribute = "starpu parent";

inline void
add_attribute (tree decl, const char *name, tree value = NULL_TREE)
{
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier (name),
                   value ? build_tree_list (NULL_TREE, value) : NULL_TREE,
                   DECL_ATTRIBUTES (decl));
}

/* The value that `add_attribute' has given the attribute NAME of DECL, or
   null.  */
inline tree
attribute_value (const_tree decl, const char *name)
{
  tree found = lookup_attribute (name, DECL_ATTRIBUTES (decl));
  return found && TREE_VALUE (found) ? TREE_VALUE (TREE_VALUE (found))
                                     : NULL_TREE;
}

/* Whether FUNCTION is the body of a task that may call tasks, or is written
   inside one.  */
inline bool
is_in_parent (tree function)
{
  for (; function; function = decl_function_context (function))
    if (has_attribute (function, parent_attribute))
      return true;
  return false;
}

/* Whether FUNCTION is a task's body, or is written inside one.  */
inline bool
is_in_task_body (tree function)
{
  for (; function; function = decl_function_context (function))
    if (is_task (function) || has_attribute (function, body_attribute))
      return true;
  return false;
}

inline bool
has_name (const_tree decl, const char *name)
{
  return decl && DECL_NAME (decl) && id_equal (DECL_NAME (decl), name);
}

/* Whether T is a call of the function called NAME.  */
inline bool
is_call_of (tree t, const char *name)
{
  return TREE_CODE (t) == CALL_EXPR && has_name (get_callee_fndecl (t), name);
}

inline bool
has_body (const_tree function)
{
  return DECL_SAVED_TREE (function) && DECL_STRUCT_FUNCTION (function);
}

/* The types of the parameters of the function type TYPE.  */
inline std::vector<tree>
parameter_types (const_tree type)
{
  std::vector<tree> types;
  for (tree each = TYPE_ARG_TYPES (type);
       each && !VOID_TYPE_P (TREE_VALUE (each)); each = TREE_CHAIN (each))
    types.push_back (TREE_VALUE (each));
  return types;
}

/* Whether the function types A and B have the same parameters.  */
inline bool
same_parameter_types (const_tree a, const_tree b)
{
  std::vector<tree> left = parameter_types (a);
  std::vector<tree> right = parameter_types (b);
  return std::equal (left.begin (), left.end (), right.begin (), right.end (),
                     [] (tree one, tree other) {
                       return one == error_mark_node || other == error_mark_node
                              || lang_hooks.types_compatible_p (
                                  TYPE_MAIN_VARIANT (one),
                                  TYPE_MAIN_VARIANT (other));
                     });
}

/* STATEMENT without the nodes that front ends wrap around one.  */
inline tree
bare_statement (tree statement)
{
  while (
      TREE_CODE (statement) == CLEANUP_POINT_EXPR || CONVERT_EXPR_P (statement)
      || strcmp (get_tree_code_name (TREE_CODE (statement)), "expr_stmt") == 0)
    statement = TREE_OPERAND (statement, 0);
  return statement;
}

/* The string literal that T is or points to, or null.  */
inline const char *
string_value (tree t)
{
  for (t = tree_strip_any_location_wrapper (t); CONVERT_EXPR_P (t)
                                                || TREE_CODE (t) == ADDR_EXPR
                                                || TREE_CODE (t) == ARRAY_REF;)
    t = tree_strip_any_location_wrapper (TREE_OPERAND (t, 0));
  return TREE_CODE (t) == STRING_CST ? TREE_STRING_POINTER (t) : nullptr;
}

/* A place to keep a tree under NAME.  Unlike a root of the plugin's own, it is
   saved in precompiled headers.  It lasts until parsing ends.  */
inline tree &
kept_tree (const char *name)
{
  return TREE_TYPE (
      get_identifier ((std::string ("*starpu ") + name).c_str ()));
}

}

#endif
