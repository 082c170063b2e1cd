/* What has to be noted about functions while the file is parsed.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/declarations.h"

#include "compat.h"
#include "generic/cxx.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* The C parameters that have been read since the last other declaration.  */
std::vector<tree> recent_parameters;

void
keep_in_list (const char *list, tree purpose, tree value)
{
  kept_tree (list) = tree_cons (purpose, value, kept_tree (list));
}

/* The nodes of LIST, oldest first.  */
std::vector<tree>
kept_list (const char *list)
{
  std::vector<tree> nodes;
  for (tree node = kept_tree (list); node; node = TREE_CHAIN (node))
    nodes.push_back (node);
  std::reverse (nodes.begin (), nodes.end ());
  return nodes;
}

/* Note the chain PARMS of a declaration of the C FUNCTION, if they say more
   than their types do.  A later declaration may make it a task.  */
void
note_parameters (tree function, tree parms)
{
  bool informative = is_task (function);
  for (tree parm = parms; parm; parm = DECL_CHAIN (parm))
    informative |= DECL_ATTRIBUTES (parm) != NULL_TREE;
  if (!informative)
    return;

  tree list = NULL_TREE;
  for (tree parm = parms; parm; parm = DECL_CHAIN (parm))
    list = tree_cons (declared_outer_bound (parm), parm, list);
  keep_in_list ("declarations", function, nreverse (list));
}

/* The first parameter of the prototype of FUNCTION that has just been read.
   Those of function pointers among them are recent too.  */
tree
recent_prototype (tree function)
{
  if (recent_parameters.empty ())
    return NULL_TREE;
  tree first = recent_parameters.back ();
  for (auto each = recent_parameters.rbegin ();
       each != recent_parameters.rend (); ++each)
    if (DECL_CHAIN (*each) == first)
      first = *each;
  return static_cast<size_t> (list_length (first))
                 == parameter_types (TREE_TYPE (function)).size ()
             ? first
             : NULL_TREE;
}

/* We may define the static FUNCTION ourselves, after the front end has looked
   for those that nobody did.  */
void
allow_late_definition (tree function)
{
  if (TREE_PUBLIC (function) || DECL_INITIAL (function))
    return;
  suppress_undefined_warning (function);
  if (!c_dialect_cxx ())
    DECL_EXTERNAL (function) = 0;
}

void
note_function (tree function, bool defined)
{
  if (!DECL_ATTRIBUTES (function) || cxx::in_template ())
    return;
  /* The instances of a template may share one list, and each has its own
     task.  */
  if (has_attribute (function, "task_implementation"))
    DECL_ATTRIBUTES (function) = copy_list (DECL_ATTRIBUTES (function));
  bool implements = false;
  for (tree each = DECL_ATTRIBUTES (function);
       (each = lookup_attribute ("task_implementation", each));
       each = TREE_CHAIN (each))
    {
      /* An instance shares the attribute's arguments with its template, so
         build a new list rather than change them.  */
      tree arguments = TREE_VALUE (each);
      tree task
          = implemented_task (function, TREE_VALUE (TREE_CHAIN (arguments)));
      TREE_VALUE (each) = tree_cons (NULL_TREE, TREE_VALUE (arguments),
                                     build_tree_list (NULL_TREE, task));
      implements = true;
      /* Keep GCC from warning of an unused implementation.  If one is left out,
         that is not the user's mistake.  */
      TREE_USED (function) = 1;
      if (is_task (task))
        keep_in_list ("functions", NULL_TREE, task);
    }
  if (!implements && !is_task (function)
      && !has_attribute (function, "offload"))
    return;

  keep_in_list ("functions", NULL_TREE, function);
  allow_late_definition (function);
  cxx::prepare_parameters (function, defined || implements);
  if (implements)
    cxx::require_definition (function);
  else if (defined)
    for (tree instance : cxx::instantiate_implementations (function))
      note_function (instance, false);
}

void
on_declaration (void *data, void *)
{
  tree decl = static_cast<tree> (data);
  if (TREE_CODE (decl) == PARM_DECL)
    {
      if (!c_dialect_cxx ())
        recent_parameters.push_back (decl);
      return;
    }
  if (TREE_CODE (decl) == FUNCTION_DECL && !error_operand_p (decl))
    {
      if (tree parms = recent_prototype (decl))
        note_parameters (decl, parms);
      note_function (decl, false);
    }
  recent_parameters.clear ();
}

void
forget_recent_parameters (void *, void *)
{
  recent_parameters.clear ();
}

}

void
watch_declarations (const char *plugin)
{
  register_callback (plugin, PLUGIN_FINISH_DECL, on_declaration, nullptr);
  register_callback (plugin, PLUGIN_GGC_START, forget_recent_parameters,
                     nullptr);
}

void
note_definition (tree function)
{
  recent_parameters.clear ();
  for (tree each : with_nested_functions (function))
    {
      if (!c_dialect_cxx ())
        note_parameters (each, DECL_ARGUMENTS (each));
      note_function (each, true);
    }
}

void
note_import (tree function)
{
  note_function (function, has_body (function));
}

void
note_opencl_pragma (location_t where, tree operands)
{
  keep_in_list ("opencl pragmas", build_empty_stmt (where), operands);
}

std::vector<tree>
with_nested_functions (tree function)
{
  std::vector<tree> functions = { function };
  if (c_dialect_cxx ())
    return functions;
  std::vector<tree> blocks = { DECL_INITIAL (function) };
  while (!blocks.empty ())
    {
      tree block = blocks.back ();
      blocks.pop_back ();
      if (!block || TREE_CODE (block) != BLOCK)
        continue;
      blocks.push_back (BLOCK_CHAIN (block));
      blocks.push_back (BLOCK_SUBBLOCKS (block));
      for (tree decl = BLOCK_VARS (block); decl; decl = DECL_CHAIN (decl))
        if (TREE_CODE (decl) == FUNCTION_DECL && has_body (decl)
            && decl_function_context (decl))
          {
            functions.push_back (decl);
            blocks.push_back (DECL_INITIAL (decl));
          }
    }
  return functions;
}

tree
implemented_task (tree implementation, tree named)
{
  if (named == error_mark_node)
    return named;
  named = tree_strip_any_location_wrapper (named);
  while (CONVERT_EXPR_P (named) || TREE_CODE (named) == ADDR_EXPR)
    named = tree_strip_any_location_wrapper (TREE_OPERAND (named, 0));
  if (TREE_CODE (named) == FUNCTION_DECL)
    return named;

  location_t where = DECL_SOURCE_LOCATION (implementation);
  if (!cxx::is_overload_set (named))
    error_at (where, "the second argument of %<task_implementation%> must "
                     "name a task, and this is not a function");
  else if (tree chosen = cxx::choose_overload (named, implementation))
    return chosen;
  else
    error_at (where,
              "the type of implementation %qD differs from that of every "
              "function with its task%'s name",
              implementation);
  return error_mark_node;
}

noted_declarations
collect_declarations ()
{
  noted_declarations noted;
  std::unordered_set<tree> seen;
  for (tree node : kept_list ("functions"))
    if (seen.insert (TREE_VALUE (node)).second)
      noted.functions.push_back (TREE_VALUE (node));

  for (tree node : kept_list ("declarations"))
    if (seen.count (TREE_PURPOSE (node)))
      {
        declaration &added
            = noted.declarations[TREE_PURPOSE (node)].emplace_back ();
        for (tree each = TREE_VALUE (node); each; each = TREE_CHAIN (each))
          added.push_back ({ TREE_VALUE (each), TREE_PURPOSE (each) });
      }

  for (tree node : kept_list ("opencl pragmas"))
    {
      auto operand = [=] (int index) {
        return tree_strip_any_location_wrapper (
            TREE_VALUE (chain_index (index, TREE_VALUE (node))));
      };
      noted.opencl_pragmas.push_back ({ EXPR_LOCATION (TREE_PURPOSE (node)),
                                        operand (0), operand (1), operand (2),
                                        operand (3) });
    }
  return noted;
}

}
