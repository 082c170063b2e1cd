/* What the warnings about one function need to know of the whole file.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/survey.h"
#include "frontend/markers.h"
#include "generic/bodies.h"
#include "trees.h"

namespace starpu_gcc
{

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
}

void
survey::read_function (tree function)
{
  tree body = find_body (function).value_or (written_function{}).body;
  walk_in_order (body, [&] (tree t) {
    if (TREE_CODE (t) == CALL_EXPR)
      read_call (function, t);
    else if (TREE_CODE (t) == FUNCTION_DECL)
      m_calls.add_call (function, t);
    else if (TREE_CODE (t) == DECL_EXPR)
      registers_memory |= has_attribute (DECL_EXPR_DECL (t), "registered");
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
  std::unordered_set<tree> in_tasks = m_calls.reached_from (bodies);
  std::unordered_set<tree> calling = m_calls.reaching (entries);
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
