/* Moving a task's body into a function of its own.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/body.h"

#include "lowering/build.h"
#include "trees.h"

// clang-format off
#include "function.h"
#include "cgraph.h"
#include "tree-nested.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

/* Makes the locals, labels and nested functions of one function another's.  */
class adoption
{
public:
  adoption (tree from, tree to) : m_from (from), m_to (to) {}

  void
  adopt_all_in (tree root)
  {
    walk_tree (&root, visit, this, &m_seen);
  }

  void
  adopt_chain (tree first)
  {
    for (tree decl = first; decl; decl = DECL_CHAIN (decl))
      adopt_all_in (decl);
  }

  void
  adopt_blocks (tree first)
  {
    for (tree block = first; block; block = BLOCK_CHAIN (block))
      {
        adopt_chain (BLOCK_VARS (block));
        adopt_blocks (BLOCK_SUBBLOCKS (block));
      }
  }

private:
  static tree
  visit (tree *place, int *, void *data)
  {
    auto *self = static_cast<adoption *> (data);
    tree t = *place;
    if (TREE_CODE (t) == BIND_EXPR)
      self->adopt_chain (BIND_EXPR_VARS (t));
    else if (TREE_CODE (t) == DECL_EXPR)
      self->adopt_all_in (DECL_EXPR_DECL (t));
    else if (DECL_P (t) && DECL_CONTEXT (t) == self->m_from)
      self->adopt (t);
    return NULL_TREE;
  }

  void
  adopt (tree decl)
  {
    /* C++ mangles the names of local classes and statics with the task's.  */
    if (TREE_CODE (decl) == TYPE_DECL && c_dialect_cxx ()
        && !DECL_ORIGINAL_TYPE (decl))
      return;
    if (VAR_P (decl) && TREE_STATIC (decl))
      (void)DECL_ASSEMBLER_NAME (decl);
    DECL_CONTEXT (decl) = m_to;

    if (TREE_CODE (decl) == FUNCTION_DECL)
      adopt_nested_function (decl);
    if (TREE_CODE (decl) == TYPE_DECL || VAR_P (decl)
        || TREE_CODE (decl) == PARM_DECL)
      adopt_bounds (TREE_TYPE (decl));
    if (!VAR_P (decl) && TREE_CODE (decl) != PARM_DECL)
      return;
    if (VAR_P (decl))
      adopt_all_in (DECL_INITIAL (decl));
    adopt_all_in (DECL_SIZE (decl));
    adopt_all_in (DECL_SIZE_UNIT (decl));
    if (DECL_HAS_VALUE_EXPR_P (decl))
      adopt_all_in (DECL_VALUE_EXPR (decl));
  }

  /* A variable-length type's size may be in a temporary.  */
  void
  adopt_bounds (tree type)
  {
    for (; type && (POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE);
         type = TREE_TYPE (type))
      if (TREE_CODE (type) == ARRAY_TYPE && TYPE_DOMAIN (type))
        adopt_all_in (TYPE_MAX_VALUE (TYPE_DOMAIN (type)));
  }

  void
  adopt_nested_function (tree decl)
  {
    cgraph_node *node = cgraph_node::get (decl);
    if (node && nested_function_origin (node))
      {
        unnest_function (node);
        cgraph_node::get_create (m_to);
        maybe_record_nested_function (node);
      }
  }

  tree m_from;
  tree m_to;
  hash_set<tree> m_seen;
};

/* The attributes of FUNCTION that are about its code, not its symbol.  */
tree
body_attributes (tree function)
{
  tree kept = is_in_task_body (function)
                  ? build_tree_list (get_identifier (body_attribute), NULL_TREE)
                  : NULL_TREE;
  for (const char *name :
       { parent_attribute, "target", "optimize", "hot", "cold", "flatten",
         "noinline", "no_sanitize", "no_stack_protector", "stack_protect" })
    if (tree found = lookup_attribute (name, DECL_ATTRIBUTES (function)))
      kept = tree_cons (get_identifier (name), TREE_VALUE (found), kept);
  return kept;
}

}

void
inherit_options (tree part, tree whole)
{
  DECL_ATTRIBUTES (part) = body_attributes (whole);
  DECL_FUNCTION_SPECIFIC_TARGET (part) = DECL_FUNCTION_SPECIFIC_TARGET (whole);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (part)
      = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (whole);
  DECL_ARTIFICIAL (part) = 0;
}

tree
declare_body (tree task, const char *suffix)
{
  /* The body has the task's name, so that a debugger's breakpoint on the task
     stops there.  */
  tree type = TREE_TYPE (task);
  if (TREE_CODE (type) == METHOD_TYPE)
    type = build_function_type (TREE_TYPE (type), TYPE_ARG_TYPES (type));
  tree body = build_decl (DECL_SOURCE_LOCATION (task), FUNCTION_DECL,
                          DECL_NAME (task), type);
  SET_DECL_ASSEMBLER_NAME (body,
                           get_identifier (symbol_for (task, suffix).c_str ()));
  if (DECL_CONTEXT (task) && !TYPE_P (DECL_CONTEXT (task)))
    DECL_CONTEXT (body) = DECL_CONTEXT (task);
  TREE_STATIC (body) = TREE_USED (body) = 1;
  TREE_NOTHROW (body) = TREE_NOTHROW (task);
  inherit_options (body, task);
  DECL_UNINLINABLE (body) = DECL_UNINLINABLE (task);
  return body;
}

tree
move_body (tree task)
{
  tree body = declare_body (task, "cpu");
  /* The body of a task that calls tasks has guards, which it would lose if it
     were inlined.  */
  DECL_UNINLINABLE (body) |= has_attribute (task, parent_attribute);

  DECL_ARGUMENTS (body) = std::exchange (DECL_ARGUMENTS (task), NULL_TREE);
  DECL_RESULT (body) = std::exchange (DECL_RESULT (task), NULL_TREE);
  DECL_SAVED_TREE (body) = std::exchange (DECL_SAVED_TREE (task), NULL_TREE);
  DECL_INITIAL (body) = DECL_INITIAL (task);
  DECL_STRUCT_FUNCTION (body)
      = std::exchange (DECL_STRUCT_FUNCTION (task), nullptr);
  DECL_STRUCT_FUNCTION (body)->decl = body;
  BLOCK_SUPERCONTEXT (DECL_INITIAL (body)) = body;
  DECL_CONTEXT (DECL_RESULT (body)) = body;

  adoption adopter (task, body);
  adopter.adopt_chain (DECL_ARGUMENTS (body));
  adopter.adopt_all_in (DECL_SAVED_TREE (body));
  adopter.adopt_blocks (DECL_INITIAL (body));
  cgraph_node::finalize_function (body, true);
  return body;
}

}
