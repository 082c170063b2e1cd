/* Which functions may call which.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "generic/call-graph.h"

#include "generic/bodies.h"
#include "generic/calls.h"

namespace starpu_gcc
{

namespace
{

/* The ROOTS, and all that SUCCESSORS leads to from there.  */
std::unordered_set<tree>
closure (std::vector<tree> roots,
         const std::function<std::vector<tree> (tree)> &successors)
{
  std::unordered_set<tree> seen (roots.begin (), roots.end ());
  for (size_t i = 0; i < roots.size (); i++)
    for (tree next : successors (roots[i]))
      if (seen.insert (next).second)
        roots.push_back (next);
  return seen;
}

}

void
call_graph::add_call (tree caller, tree callee)
{
  m_callees[caller].push_back (callee);
  m_callers[callee].push_back (caller);
}

std::unordered_set<tree>
call_graph::follow (const edges &next, std::vector<tree> roots)
{
  return closure (std::move (roots), [&] (tree function) {
    auto found = next.find (function);
    return found == next.end () ? std::vector<tree> () : found->second;
  });
}

std::unordered_set<tree>
call_graph::reached_from (std::vector<tree> roots) const
{
  return follow (m_callees, std::move (roots));
}

std::unordered_set<tree>
call_graph::reaching (std::vector<tree> roots) const
{
  return follow (m_callers, std::move (roots));
}

std::unordered_set<tree>
functions_reached_from (tree function)
{
  return closure ({ function }, [] (tree caller) {
    std::vector<tree> named;
    if (std::optional<written_function> written
        = find_body (written_as (caller)))
      walk_in_order (written->body, [&] (tree t) {
        if (TREE_CODE (t) == FUNCTION_DECL)
          named.push_back (t);
        return true;
      });
    return named;
  });
}

}
