/* What the warnings about one function need to know of the whole file.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

#include "checks/survey.h"
#include "frontend/markers.h"
#include "translation/bodies.h"

namespace starpu_gcc
{

namespace
{

/* Whether T calls a member of a library's container that only finds elements.
 */
bool
finds_elements (tree t)
{
  tree callee = TREE_CODE (t) == CALL_EXPR ? get_callee_fndecl (t) : NULL_TREE;
  if (callee && paths::is_from_library (callee) && call_expr_nargs (t) > 0)
    for (const char *name : { "operator[]", "at", "front", "back", "data",
                              "begin", "end", "find" })
      if (has_name (callee, name))
        return true;
  return false;
}

tree enclosing_global (tree t);

/* The global variable that the pointer T points into, or null.  */
tree
pointed_global (tree t)
{
  for (t = paths::bare_value (t); TREE_CODE (t) == POINTER_PLUS_EXPR;)
    t = paths::bare_value (TREE_OPERAND (t, 0));
  if (finds_elements (t))
    return pointed_global (CALL_EXPR_ARG (t, 0));
  return TREE_CODE (t) == ADDR_EXPR ? enclosing_global (TREE_OPERAND (t, 0))
                                    : NULL_TREE;
}

/* The global variable that the lvalue T is a part of, or null.  */
tree
enclosing_global (tree t)
{
  for (t = paths::bare_value (t); handled_component_p (t);)
    t = paths::bare_value (TREE_OPERAND (t, 0));
  if (TREE_CODE (t) == INDIRECT_REF)
    return pointed_global (TREE_OPERAND (t, 0));
  return VAR_P (t) && is_global_var (t) ? t : NULL_TREE;
}

bool
is_assignment (tree t)
{
  tree_code code = TREE_CODE (t);
  return code == MODIFY_EXPR || code == PREINCREMENT_EXPR
         || code == POSTINCREMENT_EXPR || code == PREDECREMENT_EXPR
         || code == POSTDECREMENT_EXPR;
}

/* FOUND, and all that EDGES lead to from there.  */
std::unordered_set<tree>
reachable (std::vector<tree> found,
           std::unordered_map<tree, std::vector<tree>> &edges)
{
  std::unordered_set<tree> seen (found.begin (), found.end ());
  for (size_t i = 0; i < found.size (); i++)
    for (tree next : edges[found[i]])
      if (seen.insert (next).second)
        found.push_back (next);
  return seen;
}

}

void
survey::read_call (tree function, tree call)
{
  tree callee = get_callee_fndecl (call);
  if (!callee)
    return;
  if (has_name (callee, statement_marker))
    if (const char *action = string_value (CALL_EXPR_ARG (call, 0)))
      {
        registers_memory |= strncmp (action, "register", 8) == 0;
        is_distributed |= strcmp (action, "initialize distributed") == 0
                          || strcmp (action, "register owner") == 0;
      }
  if (tasks.count (callee) && callee != function)
    first_calls.try_emplace (callee, EXPR_LOCATION (call));

  std::vector<tree> types = parameter_types (TREE_TYPE (callee));
  bool prints = DECL_NAME (callee)
                && strstr (IDENTIFIER_POINTER (DECL_NAME (callee)), "printf");
  bool may_change = !finds_elements (call) && !DECL_CXX_CONSTRUCTOR_P (callee)
                    && !DECL_CXX_DESTRUCTOR_P (callee)
                    && !has_name (callee, "__cxa_atexit");
  for (int i = 0; i < call_expr_nargs (call); i++)
    {
      tree argument = CALL_EXPR_ARG (call, i);
      bool is_declared = static_cast<size_t> (i) < types.size ();
      tree type = is_declared ? types[i] : TREE_TYPE (argument);
      if (may_change && (is_declared || !prints) && POINTER_TYPE_P (type)
          && !TYPE_READONLY (strip_array_types (TREE_TYPE (type))))
        changed_globals.insert (pointed_global (argument));
      if (tasks.count (callee) && POINTER_TYPE_P (TREE_TYPE (argument)))
        walk (argument, [&] (tree &t) {
          if (TREE_CODE (t) == ADDR_EXPR)
            global_arguments.emplace (callee,
                                      enclosing_global (TREE_OPERAND (t, 0)));
          return true;
        });
    }
}

void
survey::read_function (tree function)
{
  runs_before_main |= DECL_STATIC_CONSTRUCTOR (function);
  tree body = find_body (function).value_or (written_function{}).body;
  walk_in_order (body, [&] (tree t) {
    if (TREE_CODE (t) == CALL_EXPR)
      read_call (function, t);
    else if (TREE_CODE (t) == FUNCTION_DECL)
      {
        m_callees[function].push_back (t);
        m_called_from[t].push_back (function);
      }
    else if (is_assignment (t))
      changed_globals.insert (enclosing_global (TREE_OPERAND (t, 0)));
    return true;
  });
}

survey::survey (const std::vector<task> &all)
{
  std::vector<tree> entries;
  std::vector<tree> bodies;
  for (const task &each : all)
    {
      tasks[each.function] = &each;
      entries.push_back (each.function);
      for (const implementation &other : each.implementations)
        bodies.push_back (other.function);
    }

  std::vector<tree> functions = kept_functions ();
  functions.erase (
      std::remove_if (functions.begin (), functions.end (),
                      [] (tree each) { return DECL_IN_SYSTEM_HEADER (each); }),
      functions.end ());
  for (tree each : functions)
    read_function (each);

  /* In a task, calls have finished when they return.  */
  std::unordered_set<tree> in_tasks = reachable (bodies, m_callees);
  std::unordered_set<tree> calling = reachable (entries, m_called_from);
  for (tree each : functions)
    {
      bool in_task = false;
      for (tree outer = each; outer; outer = decl_function_context (outer))
        in_task |= in_tasks.count (outer) || is_task (outer);
      if (calling.erase (each) && !in_task)
        callers.push_back (each);
    }
}

void
note_first_call (const task &called, const survey &file)
{
  if (auto found = file.first_calls.find (called.function);
      found != file.first_calls.end ())
    inform (found->second, "task %qD is called here", called.function);
}

}
