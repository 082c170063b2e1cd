/* The built-in functions that pragmas are rewritten into calls of.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/markers.h"

#include "trees.h"

namespace starpu_gcc
{

namespace
{

void (*earlier_pch_hook) ();

/* A header would do as well, but would disable precompiled ones.  */
void
declare_markers (decltype (add_builtin_function) *add)
{
  for (const char *name : { statement_marker, task_marker, parallel_marker })
    if (!kept_tree (name))
      {
        tree type = build_varargs_function_type_list (
            name == statement_marker ? void_type_node : integer_type_node,
            const_string_type_node, NULL_TREE);
        tree marker = add (name, type, 0, NOT_BUILT_IN, nullptr, NULL_TREE);
        TREE_USED (marker) = 0;
        TREE_NOTHROW (marker) = 0;
        kept_tree (name) = marker;
      }
}

/* Loading a header that was precompiled without the plugin loses them.  */
void
declare_after_pch ()
{
  declare_markers (add_builtin_function_ext_scope);
  if (earlier_pch_hook)
    earlier_pch_hook ();
}

void
on_start (void *, void *)
{
  declare_markers (add_builtin_function);
  earlier_pch_hook = lang_post_pch_load;
  lang_post_pch_load = declare_after_pch;
}

}

void
register_markers (const char *plugin)
{
  register_callback (plugin, PLUGIN_START_UNIT, on_start, nullptr);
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
         || TREE_USED (kept_tree (task_marker))
         || TREE_USED (kept_tree (parallel_marker));
}

}
