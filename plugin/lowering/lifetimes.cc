/* Waiting for the tasks that use a local or a temporary before it goes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/lifetimes.h"

#include "frontend/cxx.h"
#include "lowering/named-storage.h"
#include "lowering/runtime.h"
#include "lowering/scoped-arrays.h"
#include "lowering/storage.h"
#include "trees.h"

// clang-format off
#include "function.h"
#include "cgraph.h"
#include "gimple-expr.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

bool
has_variable_size (tree decl)
{
  return TREE_CODE (TYPE_SIZE_UNIT (object_type (decl))) != INTEGER_CST;
}

/* Whether VARIABLE is only a name for storage that is not its own.  */
bool
is_alias (tree variable)
{
  return DECL_HAS_VALUE_EXPR_P (variable)
         && !cxx::is_in_coroutine_frame (variable);
}

/* Whether the user's code runs when the life of VARIABLE ends.  */
bool
has_cleanup (tree variable)
{
  return cxx::has_destructor (TREE_TYPE (variable))
         || has_attribute (variable, "cleanup");
}

/* Gives the temporaries of a C function that tasks use what C++ gives them: a
   slot, and a point at the end of the full expression to run its cleanup.  */
class temporary_maker
{
public:
  temporary_maker (tree function, std::unordered_set<tree> &named)
      : m_function (function), m_named (named)
  {
  }

  void
  visit_statements (tree &root)
  {
    walk (root, [this] (tree &t) {
      if (TREE_CODE (t) == BIND_EXPR)
        visit_statements (BIND_EXPR_BODY (t));
      else if (TREE_CODE (t) == DECL_EXPR && VAR_P (DECL_EXPR_DECL (t)))
        visit_statements (DECL_INITIAL (DECL_EXPR_DECL (t)));
      else if (!is_full_expression (t))
        return true;
      else if (make_slots (t))
        {
          t = build1 (CLEANUP_POINT_EXPR, TREE_TYPE (t), t);
          TREE_SIDE_EFFECTS (t) = 1;
        }
      return false;
    });
  }

private:
  /* T is a part of a statement.  */
  static bool
  is_full_expression (tree t)
  {
    if (TREE_CODE (t) == COND_EXPR)
      return !VOID_TYPE_P (TREE_TYPE (t));
    return TREE_CODE (t) == RETURN_EXPR
           || (EXPR_P (t) && !STATEMENT_CLASS_P (t));
  }

  /* Returns whether EXPRESSION has such temporaries.  */
  bool
  make_slots (tree &expression)
  {
    bool found = false;
    walk (expression, [&] (tree &t) {
      if (TREE_CODE (t) == BIND_EXPR || TREE_CODE (t) == STATEMENT_LIST)
        {
          visit_statements (t);
          return false;
        }
      if (TREE_CODE (t) == COMPOUND_LITERAL_EXPR)
        found |= make_slots (DECL_INITIAL (COMPOUND_LITERAL_EXPR_DECL (t)));
      else if (TREE_CODE (t) == TARGET_EXPR)
        found |= m_named.count (TARGET_EXPR_SLOT (t)) != 0;
      else if (handled_component_p (t) && is_c_temporary (TREE_OPERAND (t, 0))
               && m_named.erase (TREE_OPERAND (t, 0)))
        TREE_OPERAND (t, 0) = in_slot (TREE_OPERAND (t, 0));
      return true;
    });
    return found;
  }

  tree
  in_slot (tree value)
  {
    tree slot = create_tmp_var_raw (TREE_TYPE (value));
    DECL_CONTEXT (slot) = m_function;
    DECL_SOURCE_LOCATION (slot) = EXPR_LOCATION (value);
    TREE_ADDRESSABLE (slot) = 1;
    m_named.insert (slot);
    tree target = build4 (TARGET_EXPR, TREE_TYPE (value), slot, value,
                          NULL_TREE, NULL_TREE);
    TREE_SIDE_EFFECTS (target) = 1;
    return target;
  }

  tree m_function;
  std::unordered_set<tree> &m_named;
};

/* Adds the waits to one function.  */
class guard_writer
{
public:
  guard_writer (tree function, const std::unordered_set<tree> &named)
      : m_function (function), m_named (named)
  {
  }

  void
  write ()
  {
    tree &body = DECL_SAVED_TREE (m_function);
    /* The places are found first, as the waits mention the variables too.  */
    std::vector<tree> places;
    std::vector<tree *> returns;
    walk (body, [&] (tree &t) {
      tree_code code = TREE_CODE (t);
      if (code == BIND_EXPR || code == TRY_FINALLY_EXPR || code == TARGET_EXPR)
        places.push_back (t);
      else if (code == RETURN_EXPR)
        returns.push_back (&t);
      return true;
    });
    for (tree *each : returns)
      *each = guard_return (*each);
    for (tree each : places)
      guard_at (each);

    /* Its address is valid only once its declaration has been reached.  */
    rewrite_scopes (
        body,
        [this] (tree variable) {
          return is_guarded (variable) && has_variable_size (variable);
        },
        [this] (tree variable, tree declaration, tree rest) {
          return in_sequence (
              { declaration, with_cleanup (rest, wait_for (variable, true)) });
        });

    for (tree parm = DECL_ARGUMENTS (m_function); parm;
         parm = DECL_CHAIN (parm))
      if (is_guarded (parm))
        guard_scope (body, wait_for (parm, true));
  }

private:
  bool
  is_guarded (tree decl) const
  {
    if (!m_named.count (decl) || is_global_var (decl))
      return false;
    tree type = object_type (decl);
    return COMPLETE_TYPE_P (type) && TREE_CODE (type) != REFERENCE_TYPE
           && !cxx::is_std (type, "span")
           && !(VAR_P (decl) && (is_scoped_array (decl) || is_alias (decl)));
  }

  /* Wait for the tasks that use DECL.  ENDS says that its life is over.  */
  tree
  wait_for (tree decl, bool ends) const
  {
    location_t where = DECL_SOURCE_LOCATION (decl);
    if (where == UNKNOWN_LOCATION)
      where = DECL_SOURCE_LOCATION (m_function);
    tree type = object_type (decl);
    std::optional<cxx::container> container = cxx::as_container (type);

    /* There is no telling what memory other classes and cleanups free.  */
    if (cxx::has_destructor (container ? container->element : type)
        || has_attribute (decl, "cleanup"))
      return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_settle),
                             { null_pointer_node, int_constant (-1) });
    element_run run = storage_at (
        type == TREE_TYPE (decl) ? address_of (decl) : decl, type);
    return call_with_site (where,
                           ends ? RUNTIME_FUNCTION (starpu_gcc_end_of_life)
                                : RUNTIME_FUNCTION (starpu_gcc_settle),
                           { run.pointer, run.size () });
  }

  static void
  guard_scope (tree &body, tree wait)
  {
    tree &inside = TREE_CODE (body) == BIND_EXPR ? BIND_EXPR_BODY (body) : body;
    tree type = TREE_TYPE (body);
    inside = with_cleanup (inside, wait);
    /* That of a statement expression.  */
    if (type)
      TREE_TYPE (inside) = type;
    TREE_SIDE_EFFECTS (body) = 1;
  }

  /* The guarded variables that CODE mentions and that are WANTED.  */
  template <typename Predicate>
  std::vector<tree>
  mentioned (tree code, Predicate wanted) const
  {
    std::vector<tree> variables;
    std::unordered_set<tree> own;
    walk (code, [&] (tree &t) {
      if (TREE_CODE (t) == TARGET_EXPR)
        own.insert (TARGET_EXPR_SLOT (t));
      else if (TREE_CODE (t) == BIND_EXPR)
        for (tree each = BIND_EXPR_VARS (t); each; each = DECL_CHAIN (each))
          own.insert (each);
      else if (DECL_P (t) && !own.count (t) && is_guarded (t) && wanted (t))
        variables.push_back (t);
      return true;
    });
    return variables;
  }

  static void
  prepend (tree &code, tree wait)
  {
    code = code ? build2 (COMPOUND_EXPR, TREE_TYPE (code), wait, code) : wait;
  }

  void
  guard_at (tree place)
  {
    switch (TREE_CODE (place))
      {
      case BIND_EXPR:
        for (tree each = BIND_EXPR_VARS (place); each; each = DECL_CHAIN (each))
          if (VAR_P (each) && is_guarded (each) && !has_variable_size (each)
              && !has_cleanup (each))
            guard_scope (place, wait_for (each, true));
        break;

      case TRY_FINALLY_EXPR:
        /* This is where a variable's destructor is called.  */
        for (tree each : mentioned (TREE_OPERAND (place, 1), [] (tree decl) {
               return VAR_P (decl) && has_cleanup (decl);
             }))
          prepend (TREE_OPERAND (place, 1), wait_for (each, true));
        break;

      default:
        if (is_guarded (TARGET_EXPR_SLOT (place)) && !CLEANUP_EH_ONLY (place))
          prepend (TARGET_EXPR_CLEANUP (place),
                   wait_for (TARGET_EXPR_SLOT (place), true));
      }
  }

  /* The value of the return STATEMENT may be read from a local, or take its
     elements.  A local that is built in the result lives on in the caller.  */
  tree
  guard_return (tree statement) const
  {
    auto local
        = [this] (tree decl) { return DECL_CONTEXT (decl) == m_function; };
    /* A scope around it would part its temporaries from their cleanups.  */
    for (tree each : mentioned (TREE_OPERAND (statement, 0), local))
      prepend (statement, wait_for (each, false));
    return statement;
  }

  tree m_function;
  const std::unordered_set<tree> &m_named;
};

}

void
guard_lifetimes ()
{
  /* In a task, calls have finished when they return.  */
  std::vector<tree> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (has_body (node->decl) && !DECL_IN_SYSTEM_HEADER (node->decl)
        && !is_in_task_body (node->decl))
      functions.push_back (node->decl);

  std::unordered_set<tree> named = find_named_storage (functions);
  if (!named.empty ())
    for (tree function : functions)
      {
        if (!c_dialect_cxx ())
          temporary_maker (function, named)
              .visit_statements (DECL_SAVED_TREE (function));
        guard_writer (function, named).write ();
      }
}

}
