/* Finding the locals and temporaries whose storage reaches a task.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/named-storage.h"

#include "frontend/cxx.h"
#include "lowering/call-sites.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

bool
is_hidden_reference (tree decl)
{
  return (TREE_CODE (decl) == PARM_DECL || TREE_CODE (decl) == RESULT_DECL)
         && DECL_BY_REFERENCE (decl);
}

/* Whether a value of TYPE may lead to memory elsewhere.  */
bool
may_point (tree type)
{
  return POINTER_TYPE_P (type) || AGGREGATE_TYPE_P (type);
}

bool
is_aggregate_initializer (tree t)
{
  return strcmp (get_tree_code_name (TREE_CODE (t)), "aggr_init_expr") == 0;
}

/* The arguments of the call or constructor call T.  */
std::vector<tree>
arguments_of (tree t)
{
  /* Both have their length, their callee and one more operand first.  */
  std::vector<tree> arguments;
  for (int i = 3; i < TREE_OPERAND_LENGTH (t); i++)
    arguments.push_back (TREE_OPERAND (t, i));
  return arguments;
}

/* The variable that the lvalue or address T is or is part of, or null.  */
tree
root_variable (tree t)
{
  while (CONVERT_EXPR_P (t) || handled_component_p (t)
         || TREE_CODE (t) == ADDR_EXPR)
    t = TREE_OPERAND (t, 0);
  return VAR_P (t) || TREE_CODE (t) == PARM_DECL ? t : NULL_TREE;
}

/* Whether DECL, which may be null, is a container of pointers or spans.  */
bool
holds_views (tree decl)
{
  auto container = decl ? cxx::as_container (object_type (decl)) : std::nullopt;
  return container
         && (POINTER_TYPE_P (container->element)
             || cxx::is_std (container->element, "span"));
}

/* Whether a call of CALLEE may keep its other ARGUMENTS in the first.  */
bool
keeps_arguments (tree callee, const std::vector<tree> &arguments)
{
  return DECL_CXX_CONSTRUCTOR_P (callee)
         || (TREE_CODE (TREE_TYPE (callee)) == METHOD_TYPE
             && holds_views (root_variable (arguments[0])));
}

/* Pointers are followed backwards from tasks' arguments, with no regard for
   the order of statements.  Too large a result only costs a look-up at the end
   of a scope.  */
class flow_graph
{
public:
  void
  add_function (tree function)
  {
    walk (DECL_SAVED_TREE (function), [this] (tree &t) {
      if (TREE_CODE (t) == CALL_EXPR && CALL_EXPR_FN (t))
        add_call (t);
      else if (TREE_CODE (t) == MODIFY_EXPR || TREE_CODE (t) == INIT_EXPR)
        add_flow (root_variable (TREE_OPERAND (t, 0)), TREE_OPERAND (t, 1));
      else if (TREE_CODE (t) == BIND_EXPR)
        for (tree each = BIND_EXPR_VARS (t); each; each = DECL_CHAIN (each))
          if (VAR_P (each))
            add_variable (each);
      return true;
    });
  }

  std::unordered_set<tree>
  solve ()
  {
    while (!m_pending.empty ())
      {
        tree t = m_pending.back ();
        m_pending.pop_back ();
        if (t && m_followed.insert (t).second)
          follow (t);
      }
    /* The elements of a vector that a task has may move to another.  */
    if (std::any_of (m_named.begin (), m_named.end (), is_vector))
      m_named.insert (m_vectors.begin (), m_vectors.end ());
    return m_named;
  }

private:
  static bool
  is_vector (tree decl)
  {
    return cxx::is_std (object_type (decl), "vector");
  }

  void
  add_flow (tree variable, tree value)
  {
    if (variable && value && may_point (TREE_TYPE (variable)))
      m_sources[variable].push_back (value);
  }

  void
  add_variable (tree variable)
  {
    add_flow (variable, DECL_INITIAL (variable));
    if (is_vector (variable) && cxx::as_container (TREE_TYPE (variable))
        && cxx::is_plain (cxx::as_container (TREE_TYPE (variable))->element))
      m_vectors.push_back (variable);
  }

  void
  add_call (tree t)
  {
    tree callee = get_callee_fndecl (t);
    tree type = TREE_TYPE (TREE_TYPE (CALL_EXPR_FN (t)));
    std::vector<tree> arguments = arguments_of (t);
    if (callee ? is_task (callee) : may_be_task_type (type))
      add_task_call (arguments, parameter_types (type));
    else if (has_name (callee, "starpu_gcc_register")
             || has_name (callee, "starpu_gcc_register_array"))
      m_pending.push_back (arguments[2]);
    else if (callee && keeps_arguments (callee, arguments))
      for (size_t i = 1; i < arguments.size (); i++)
        add_flow (root_variable (arguments[0]), arguments[i]);
    else if (callee && has_body (callee) && !DECL_IN_SYSTEM_HEADER (callee))
      {
        tree parm = DECL_ARGUMENTS (callee);
        for (size_t i = 0; parm && i < arguments.size (); i++)
          add_flow (std::exchange (parm, DECL_CHAIN (parm)), arguments[i]);
      }
  }

  /* Constants and class values are copied or moved by the call.  */
  void
  add_task_call (const std::vector<tree> &arguments,
                 const std::vector<tree> &types)
  {
    for (size_t i = 0; i < std::min (arguments.size (), types.size ()); i++)
      if (POINTER_TYPE_P (types[i]) || cxx::is_std (types[i], "span"))
        if (!is_copied_temporary (arguments[i], types[i]))
          m_pending.push_back (arguments[i]);
  }

  static bool
  is_copied_temporary (tree argument, tree type)
  {
    STRIP_NOPS (argument);
    return TREE_CODE (type) == REFERENCE_TYPE
           && !AGGREGATE_TYPE_P (TREE_TYPE (type))
           && TREE_CODE (argument) == ADDR_EXPR
           && TREE_CODE (TREE_OPERAND (argument, 0)) == TARGET_EXPR;
  }

  /* T is a value that may point to storage which a task uses.  */
  void
  follow (tree t)
  {
    if (DECL_P (t))
      follow_variable (t);
    else if (TREE_CODE (t) == ADDR_EXPR)
      name_object (TREE_OPERAND (t, 0));
    else if (TREE_CODE (t) == CONSTRUCTOR)
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS (t); i++)
        m_pending.push_back (CONSTRUCTOR_ELT (t, i)->value);
    else if (TREE_CODE (t) == TARGET_EXPR)
      m_pending.push_back (TARGET_EXPR_INITIAL (t));
    else if (TREE_CODE (t) == CALL_EXPR || is_aggregate_initializer (t))
      follow_all (arguments_of (t));
    else if (TREE_CODE (t) == COMPOUND_LITERAL_EXPR)
      follow_variable (COMPOUND_LITERAL_EXPR_DECL (t));
    else if (EXPR_P (t))
      for (int i = 0; i < TREE_OPERAND_LENGTH (t); i++)
        follow_all ({ TREE_OPERAND (t, i) });
  }

  /* An index or a count leads nowhere.  */
  void
  follow_all (const std::vector<tree> &values)
  {
    for (tree each : values)
      if (each && TREE_TYPE (each)
          && (may_point (TREE_TYPE (each)) || VOID_TYPE_P (TREE_TYPE (each))))
        m_pending.push_back (each);
  }

  void
  follow_variable (tree decl)
  {
    if (!VAR_P (decl) && TREE_CODE (decl) != PARM_DECL
        && TREE_CODE (decl) != RESULT_DECL)
      return;
    if (is_hidden_reference (decl) || has_attribute (decl, "cleanup"))
      m_named.insert (decl);
    if (tree captured = cxx::captured_variable (decl))
      name_object (captured);
    /* A lambda may have a copy of its own.  */
    if (DECL_HAS_VALUE_EXPR_P (decl))
      m_pending.push_back (DECL_VALUE_EXPR (decl));
    /* What a container was made from has been copied into it.  */
    if (auto found = m_sources.find (decl);
        found != m_sources.end () && (!is_vector (decl) || holds_views (decl)))
      follow_all (found->second);
  }

  void
  name_object (tree object)
  {
    while (handled_component_p (object) || CONVERT_EXPR_P (object))
      object = TREE_OPERAND (object, 0);
    if (TREE_CODE (object) == COMPOUND_LITERAL_EXPR)
      object = COMPOUND_LITERAL_EXPR_DECL (object);

    /* A structured binding stands for a part of an unnamed variable.  */
    if (VAR_P (object) && DECL_HAS_VALUE_EXPR_P (object))
      name_object (DECL_VALUE_EXPR (object));

    if (TREE_CODE (object) == TARGET_EXPR)
      m_named.insert (TARGET_EXPR_SLOT (object));
    else if (is_c_temporary (object)
             || (DECL_P (object) && TREE_CODE (object) != FUNCTION_DECL))
      m_named.insert (object);
    if (TREE_CODE (object) != TARGET_EXPR
        || !is_vector (TARGET_EXPR_SLOT (object)))
      m_pending.push_back (object);
  }

  std::unordered_map<tree, std::vector<tree>> m_sources;
  std::vector<tree> m_vectors;
  std::vector<tree> m_pending;
  std::unordered_set<tree> m_followed;
  std::unordered_set<tree> m_named;
};

}

bool
is_c_temporary (tree object)
{
  return !c_dialect_cxx () && EXPR_P (object) && !REFERENCE_CLASS_P (object)
         && TREE_CODE (object) != COMPOUND_LITERAL_EXPR
         && RECORD_OR_UNION_TYPE_P (TREE_TYPE (object))
         && int_size_in_bytes (TREE_TYPE (object)) >= 0;
}

tree
object_type (tree decl)
{
  return is_hidden_reference (decl) ? TREE_TYPE (TREE_TYPE (decl))
                                    : TREE_TYPE (decl);
}

std::unordered_set<tree>
find_named_storage (const std::vector<tree> &functions)
{
  flow_graph graph;
  for (tree function : functions)
    graph.add_function (function);
  return graph.solve ();
}

}
