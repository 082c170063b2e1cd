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
      guard_writer (function, named).write ();
}

}
