/* Which functions have guards, and which may leave task calls pending.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/callees.h"

#include "guards/library.h"

namespace starpu_gcc::guards
{

namespace
{

/* The DECL_UIDs of the quiet functions.  Trees would have to be protected from
   the garbage collector.  */
std::unordered_set<unsigned> quiet_functions;

/* The function whose body CALLEE has, if we see that or one that the language
   says is equivalent.  */
cgraph_node *
visible_body (tree callee)
{
  cgraph_node *node = cgraph_node::get (callee);
  availability available = AVAIL_NOT_AVAILABLE;
  if (node)
    node = node->function_symbol (&available);
  return available >= AVAIL_AVAILABLE && node->definition
                 && !node->in_other_partition && !DECL_EXTERNAL (node->decl)
             ? node
             : nullptr;
}

/* An exception that leaves a guarded function finishes its pending calls first.
   So a function that never returns is quiet.  */
bool
has_quiet_flags (int flags)
{
  return flags & (ECF_CONST | ECF_PURE | ECF_NORETURN);
}

/* Whether CALLEE is quiet, if that can be told without its body.  */
std::optional<bool>
is_quiet_by_declaration (tree callee)
{
  if (has_quiet_flags (flags_from_decl_or_type (callee)))
    return true;
  if (const known_function *known = find_known (callee))
    return !known->runs_callbacks;
  if (visible_body (callee))
    return {};
  return fndecl_built_in_p (callee);
}

/* Whether NODE, with what is inlined in it, is quiet if its CALLEES are.  */
bool
collect_callees (cgraph_node *node, std::vector<cgraph_node *> &callees)
{
  for (cgraph_edge *each = node->indirect_calls; each; each = each->next_callee)
    if (!has_quiet_flags (each->indirect_info->ecf_flags))
      return false;
  for (cgraph_edge *each = node->callees; each; each = each->next_callee)
    if (!each->inline_failed)
      {
        if (!collect_callees (each->callee, callees))
          return false;
      }
    else if (auto quiet = is_quiet_by_declaration (each->callee->decl); !quiet)
      callees.push_back (visible_body (each->callee->decl));
    else if (!*quiet)
      return false;
  return true;
}

}

bool
is_guarded (tree function)
{
  return has_attribute (function, guarded_attribute);
}

bool
is_untracked_function (tree function)
{
  return function && has_attribute (function, "untracked")
         && !is_task (function);
}

bool
is_own_definition (tree function)
{
  cgraph_node *node = cgraph_node::get (function);
  return node && (node->definition || node->in_other_partition) && !node->thunk
         && decl_binds_to_current_def_p (function);
}

bool
is_runtime_function (tree function)
{
  return DECL_NAME (function) && DECL_EXTERNAL (function)
         && DECL_ARTIFICIAL (function)
         && strncmp (IDENTIFIER_POINTER (DECL_NAME (function)), "starpu_gcc_",
                     strlen ("starpu_gcc_"))
                == 0;
}

void
find_quiet_functions ()
{
  std::vector<cgraph_node *> all;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
  if (!node->inlined_to && !node->alias && !node->thunk
      && !node->in_other_partition)
    all.push_back (node);
  if (std::none_of (all.begin (), all.end (),
                    [] (cgraph_node *each) { return is_guarded (each->decl); }))
    return;

  std::unordered_map<cgraph_node *, std::vector<cgraph_node *>> callers;
  std::vector<cgraph_node *> submitting;
  for (cgraph_node *each : all)
    {
      std::vector<cgraph_node *> callees;
      if (collect_callees (each, callees))
        quiet_functions.insert (DECL_UID (each->decl));
      else
        submitting.push_back (each);
      for (cgraph_node *callee : callees)
        callers[callee].push_back (each);
    }
  while (!submitting.empty ())
    {
      cgraph_node *callee = submitting.back ();
      submitting.pop_back ();
      for (cgraph_node *caller : callers[callee])
        if (quiet_functions.erase (DECL_UID (caller->decl)))
          submitting.push_back (caller);
    }
}

bool
is_quiet (tree function)
{
  return quiet_functions.count (DECL_UID (function));
}

bool
may_submit (gimple *statement)
{
  auto *call = dyn_cast<gcall *> (statement);
  if (!call || gimple_call_internal_p (call))
    return false;
  /* After a longjmp anything may have happened.  */
  int flags = gimple_call_flags (call);
  if (flags & ECF_RETURNS_TWICE)
    return true;
  tree callee = gimple_call_fndecl (call);
  if (has_quiet_flags (flags) || !callee)
    return !has_quiet_flags (flags);
  std::optional<bool> quiet = is_quiet_by_declaration (callee);
  return !(quiet ? *quiet : is_quiet (visible_body (callee)->decl));
}

}
