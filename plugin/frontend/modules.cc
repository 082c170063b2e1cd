/* C++ modules and header units.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "frontend/modules.h"

#include "generic/cxx.h"
#include "frontend/declarations.h"
#include "trees.h"

#include "c-family/c-pragma.h"
#include "cgraph.h"
#include "debug.h"
#include "incpath.h"

namespace starpu_gcc::modules
{

namespace
{

void (*report_import) (tree function);

/* Whether MODULE is the name of a header unit, which is a path.  */
bool
is_path (const char *module)
{
  return strchr (module, '/') != nullptr;
}

std::string
real_path (const char *path)
{
  char *resolved = lrealpath (path);
  std::string result = resolved;
  free (resolved);
  return result;
}

/* An interface that was made with the plugin declares functions with these
   names.  An importer may reach a header by another path, or from a folder that
   has moved, so one of them is enough.  */
std::set<std::string>
signatures_of (const char *module)
{
  std::string prefix = "__starpu_gcc_module.";
  return { prefix + module,
           prefix + (is_path (module) ? real_path (module) : module) };
}

void
sign_interface ()
{
  for (const std::string &name : signatures_of (module_name (0, true)))
    {
      tree signature = build_lang_decl (
          FUNCTION_DECL, get_identifier (name.c_str ()),
          build_function_type_list (void_type_node, NULL_TREE));
      DECL_CONTEXT (signature) = FROB_CONTEXT (global_namespace);
      TREE_PUBLIC (signature) = DECL_EXTERNAL (signature) = 1;
      set_originating_module (signature);
      pushdecl_top_level (signature);
    }
}

/* Importing reads the names of all that MODULE declares, whether or not it
   exports them.  */
bool
is_signed (const char *module)
{
  std::set<std::string> names = signatures_of (module);
  return std::any_of (names.begin (), names.end (),
                      [] (const std::string &name) {
                        return maybe_get_identifier (name.c_str ());
                      });
}

/* An importer loads only what it uses.  A header unit has no object file to
   hold the implementations of its tasks, so each task has to refer to them.  */
void
export_implementations ()
{
  noted_declarations noted = collect_declarations ();
  for (tree function : noted.functions)
    for (tree each = DECL_ATTRIBUTES (function);
         (each = lookup_attribute ("task_implementation", each));
         each = TREE_CHAIN (each))
      if (tree task = TREE_VALUE (TREE_CHAIN (TREE_VALUE (each)));
          is_task (task))
        DECL_ATTRIBUTES (task) = tree_cons (
            get_identifier ("starpu implementation"),
            build_tree_list (NULL_TREE, function), DECL_ATTRIBUTES (task));
  for (const opencl_pragma &each : noted.opencl_pragmas)
    error_at (each.location,
              "%<#pragma starpu opencl%> cannot be in a header unit; use "
              "%<#pragma starpu launch%>, or %<#include%> the header");
}

/* Whether MODULE is the standard library, or a header in a system folder.  */
bool
is_library (const char *module)
{
  if (!is_path (module))
    return strcmp (module, "std") == 0 || strcmp (module, "std.compat") == 0;
  for (const cpp_dir *folder = get_added_cpp_dirs (INC_BRACKET); folder;
       folder = folder->next)
    if (folder->sysp
        && real_path (module).rfind (real_path (folder->name) + "/", 0) == 0)
      return true;
  return false;
}

/* Each import, direct or not, has an entry in the table of lines.  */
void
check_imports ()
{
  for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED (line_table); i++)
    {
      const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT (line_table, i);
      const char *module = LINEMAP_FILE (map);
      if (MAP_MODULE_P (map) && !is_library (module) && !is_signed (module))
        error_at (linemap_included_from (map),
                  "%s %qs was compiled without the starpu-gcc plugin, and has "
                  "lost any tasks and pragmas; compile it with the plugin",
                  is_path (module) ? "header unit" : "module", module);
    }
}

/* GCC has no event between parsing a file and writing its interface.  But at
   that point it tells the writer of debugging information that the main file
   has ended, so we stand in for that writer until then.  */
const gcc_debug_hooks *real_writer;
gcc_debug_hooks our_writer;

/* The preprocessor reports the ends of included files through the same hook,
   from this callback.  */
void (*real_file_change) (cpp_reader *, const line_map_ordinary *);
bool is_changing_file;

void
on_file_change (cpp_reader *reader, const line_map_ordinary *map)
{
  is_changing_file = true;
  real_file_change (reader, map);
  is_changing_file = false;
}

void
on_file_end (unsigned line)
{
  if (is_changing_file || real_writer->start_end_main_source_file)
    real_writer->end_source_file (line);
  if (is_changing_file)
    return;
  debug_hooks = real_writer;
  find_imports (NULL_TREE);
  if (module_has_cmi_p () && !seen_error ())
    {
      sign_interface ();
      cxx::export_template_implementations ();
      if (header_module_p ())
        export_implementations ();
    }
  check_imports ();
}

bool
is_imported (tree function)
{
  return DECL_LANG_SPECIFIC (function) && DECL_MODULE_IMPORT_P (function);
}

}

bool
are_enabled ()
{
  return c_dialect_cxx () && modules_p ();
}

bool
is_header_unit ()
{
  return are_enabled () && header_module_p ();
}

void
parse_file (void (*parse) (), void (*on_import) (tree function))
{
  if (are_enabled ())
    {
      report_import = on_import;
      real_writer = debug_hooks;
      our_writer = *real_writer;
      our_writer.start_end_main_source_file = 1;
      our_writer.end_source_file = on_file_end;
      debug_hooks = &our_writer;
      real_file_change = std::exchange (
          cpp_get_callbacks (parse_in)->file_change, on_file_change);
    }
  parse ();
  find_imports (NULL_TREE);
}

void
find_imports (tree body)
{
  if (!are_enabled ())
    return;

  /* The sets hold DECL_UIDs, which, unlike trees, stay valid across garbage
     collections.  */
  static std::unordered_set<unsigned> reported;
  static std::unordered_set<unsigned> searched;
  std::vector<tree> found;
  auto add = [&] (tree t) {
    if (TREE_CODE (t) == FUNCTION_DECL && is_imported (t)
        && reported.insert (DECL_UID (t)).second)
      found.push_back (t);
    return true;
  };
  walk (body, add);

  /* An imported definition gets a symbol.  The newest come first, so after a
     body we stop at the first that is known.  A task with no definition here is
     only named by code or by an initializer.  */
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
  {
    tree decl = node->decl;
    if (!searched.insert (DECL_UID (decl)).second && body)
      break;
    add (decl);
    if (VAR_P (decl))
      walk (DECL_INITIAL (decl), add);
    else if (is_imported (decl))
      walk (DECL_SAVED_TREE (decl), add);
  }
  for (tree function : found)
    report_import (function);
}

}
