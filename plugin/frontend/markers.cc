/* The built-in functions that pragmas are rewritten into calls of.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/markers.h"

#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* A header would do as well, but would disable precompiled ones.  */
void
declare_markers (void *, void *)
{
  for (const char *name : { statement_marker, task_marker, parallel_marker })
    {
      tree type = build_varargs_function_type_list (
          name == statement_marker ? void_type_node : integer_type_node,
          const_string_type_node, NULL_TREE);
      tree marker = add_builtin_function (name, type, 0, NOT_BUILT_IN, nullptr,
                                          NULL_TREE);
      TREE_USED (marker) = 0;
      TREE_NOTHROW (marker) = 0;
      kept_tree (name) = marker;
    }
}

}

void
register_markers (const char *plugin)
{
  register_callback (plugin, PLUGIN_START_UNIT, declare_markers, nullptr);
}

tree
marker_of (tree t, const char *name)
{
  tree first = TREE_CODE (t) == TRY_FINALLY_EXPR && TREE_OPERAND (t, 1)
                   ? expr_first (TREE_OPERAND (t, 1))
                   : NULL_TREE;
  return first && is_call_of (first, name) ? first : NULL_TREE;
}

bool
is_marked (tree t)
{
  return marker_of (t, region_marker) || marker_of (t, iteration_marker);
}

bool
is_parallel_marker (tree t)
{
  return is_call_of (t, parallel_marker)
         || (tree_fits_shwi_p (t)
             && tree_to_shwi (t) == lowered_parallel_marker);
}

void
mark_parameters_used (tree function)
{
  for (tree parm = DECL_ARGUMENTS (function); parm; parm = DECL_CHAIN (parm))
    TREE_USED (parm) = DECL_READ_P (parm) = 1;
}

bool
any_marker_used ()
{
  return TREE_USED (kept_tree (statement_marker))
         || TREE_USED (kept_tree (task_marker)) || is_parallel_marker_used ();
}

bool
is_parallel_marker_used ()
{
  return TREE_USED (kept_tree (parallel_marker));
}

}
