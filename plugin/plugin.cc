/* The plugin's entry point, and its steps in their order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "arguments.h"
#include "checks/mistakes.h"
#include "checks/reductions.h"
#include "checks/tasks.h"
#include "checks/verbose.h"
#include "footprints/regions.h"
#include "frontend/attributes.h"
#include "frontend/declarations.h"
#include "frontend/linking.h"
#include "frontend/macros.h"
#include "frontend/markers.h"
#include "frontend/model.h"
#include "frontend/modules.h"
#include "frontend/pragmas.h"
#include "frontend/precompiled.h"
#include "generic/bodies.h"
#include "generic/cxx.h"
#include "guards/checking.h"
#include "guards/pass.h"
#include "loops/counted.h"
#include "loops/lower.h"
#include "lowering/body-hash.h"
#include "lowering/call-sites.h"
#include "lowering/clones.h"
#include "lowering/launch-pragmas.h"
#include "lowering/loop-sizes.h"
#include "lowering/scoped-arrays.h"
#include "lowering/statements.h"
#include "lowering/tasks.h"
#include "translation/offload.h"
#include "trees.h"

#include "c-family/c-pragma.h"
#include "plugin-version.h"

#define EXPORTED __attribute__ ((visibility ("default")))

/* All of GCC's symbols are weak references, so that one file loads in cc1,
   cc1plus, lto1 and other versions.  This declaration tells the compiler that
   `parse_in' may be missing, so that it keeps the test of its address.  */
extern cpp_reader *parse_in __attribute__ ((weak));

EXPORTED int plugin_is_GPL_compatible;

namespace starpu_gcc
{

namespace
{

void (*front_end_parse_file) ();

bool
is_annotated ()
{
  /* An imported task had its attributes and pragmas read in another file, so
     any file that may use modules counts.  */
  return any_attribute_seen () || any_marker_used () || modules::are_enabled ()
         || settings.guard_all || settings.check;
}

/* FUNCTION comes from a module, where its pragmas were lowered, but for those
   that need the tasks' model.  */
void
on_import (tree function)
{
  note_import (function);
  if (has_attribute (function, "task_implementation")
      && find_tree (DECL_SAVED_TREE (function), is_launch_marker))
    note_launch_pragma (function);
}

/* A function has been parsed, and its statements are still as written.  */
void
on_function (void *data, void *)
{
  tree function = static_cast<tree> (data);
  note_definition (function);
  keep_body (function);
  modules::find_imports (DECL_SAVED_TREE (function));
  if (!is_annotated ())
    return;
  for (tree each : with_nested_functions (function))
    {
      lower_pragmas (each, loops::make_counted);
      lower_scoped_arrays (each);
    }
}

/* When the front end returns, templates are instantiated and nothing is
   gimplified yet.  No event of GCC's comes at that time.  */
void
parse_file ()
{
  modules::parse_file (front_end_parse_file, on_import);
  if (!is_annotated ())
    return;

  /* GCC has no event for these.  */
  for (tree each : cxx::coroutine_bodies ())
    lower_pragmas (each, loops::make_counted);

  std::vector<task> tasks = model_tasks ();
  if (!seen_error () && !pch_file)
    {
      for (task &each : tasks)
        if (each.emitted)
          footprints::infer_footprint (each);
      plan_reductions (tasks);
    }
  lower_launch_pragmas (tasks);
  for (task &each : tasks)
    {
      check_task (each);
      offload (each);
      describe_task (each);
    }
  if (!seen_error () && !pch_file)
    warn_about_mistakes (tasks);
  if (seen_error () || pch_file || modules::is_header_unit ())
    return;
  mark_parents (tasks);
  find_loop_sizes (tasks);
  hash_bodies (tasks);
  if (is_parallel_marker_used () || modules::are_enabled ())
    loops::lower_parallel_loops (offloaded_loops ());
  if (seen_error () || flag_syntax_only)
    return;

  if (any_attribute_seen () || any_marker_used () || settings.guard_all)
    check_linking ();
  /* Freestanding code may have no thread-local storage.  */
  mark_call_sites (tasks, flag_hosted
                              && (!tasks.empty () || any_marker_used ()
                                  || settings.guard_all));
  lower_tasks (tasks);
}

/* GCC's own check wrongly refuses a compiler that was moved or rebuilt.  */
bool
check_version (const plugin_gcc_version &running)
{
  if (strcmp (running.basever, gcc_version.basever) == 0)
    return true;
  /* Even GCC's diagnostics may have changed.  */
  fprintf (stderr,
           "starpu-gcc: error: this plugin was built for GCC %s, but is "
           "loaded in GCC %s; rebuild it with './configure --with-gcc=CC "
           "--with-gxx=CXX', naming this compiler\n",
           gcc_version.basever, running.basever);
  return false;
}

}

}

EXPORTED int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *version)
{
  using namespace starpu_gcc;
  if (!check_version (*version))
    return 1;

  const char *name = plugin->base_name;
  static plugin_info info
      = { STARPU_GCC_VERSION, "Runs functions marked 'task' on StarPU" };
  register_callback (name, PLUGIN_INFO, nullptr, &info);

  guards::register_guard_pass (name);
  guards::register_check_pass (name);
  /* There is nothing else to do in lto1, or for other languages.  */
  if (!&parse_in)
    return 0;

  read_arguments (*plugin);
  predefine_macros ();
  register_attributes (name);
  register_pragmas (name);
  register_markers (name);
  check_precompiled_headers (name);
  watch_declarations (name);
  register_callback (name, PLUGIN_PRE_GENERICIZE, on_function, nullptr);
  front_end_parse_file = lang_hooks.parse_file;
  lang_hooks.parse_file = parse_file;
  register_call_site_pass (name);
  return 0;
}
