/* Turning `launch' pragmas into launches of embedded kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/launch-pragmas.h"

#include "cuda/images.h"
#include "frontend/kernel-files.h"
#include "frontend/markers.h"
#include "lowering/launch.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

constexpr const char *launchers_list = "launchers";

struct launch_pragma
{
  location_t location;
  std::string file;
  std::string kernel;
  starpu_gcc_target target;
  std::vector<tree> global{};
  std::vector<tree> local{};
};

/* MARKER's operands are the action, the file, the kernel, a string with a
   character for each dimension, and the sizes.  */
launch_pragma
read_marker (tree marker)
{
  auto text = [=] (int index) -> std::string {
    const char *value = index < call_expr_nargs (marker)
                            ? string_value (CALL_EXPR_ARG (marker, index))
                            : nullptr;
    return value ? value : "";
  };
  launch_pragma pragma{ EXPR_LOCATION (marker), text (1), text (2),
                        kernel_target (text (1)).value_or (STARPU_GCC_CUDA) };
  for (int i = 4; i < call_expr_nargs (marker); i++)
    (pragma.global.size () < text (3).size () ? pragma.global : pragma.local)
        .push_back (CALL_EXPR_ARG (marker, i));
  return pragma;
}

/* The value of SIZE, if it is a constant.  */
std::optional<HOST_WIDE_INT>
constant_size (tree size)
{
  size = tree_strip_any_location_wrapper (size);
  if (TREE_CODE (size) != INTEGER_CST)
    return {};
  return static_cast<HOST_WIDE_INT> (TREE_INT_CST_LOW (size));
}

bool
check_sizes (const launch_pragma &pragma, const std::vector<tree> &sizes,
             const char *clause, int least)
{
  for (tree size : sizes)
    {
      if (!INTEGRAL_TYPE_P (TREE_TYPE (size)))
        error_at (pragma.location, "a %qs size must be an integer", clause);
      else if (constant_size (size).value_or (least) < least)
        error_at (pragma.location, "a %qs size must be at least %d", clause,
                  least);
      else
        continue;
      return false;
    }
  return true;
}

/* Whether a CUDA block can have PRAGMA's local size, as far as it is known.  */
bool
check_block (const launch_pragma &pragma)
{
  constexpr HOST_WIDE_INT limit = 1024;
  HOST_WIDE_INT threads = 1;
  for (tree size : pragma.local)
    threads *= std::min (constant_size (size).value_or (1), limit + 1);
  if (threads > limit)
    error_at (pragma.location,
              "the %<local%> sizes come to more than the %wd work-items that "
              "CUDA allows",
              limit);
  return threads <= limit;
}

/* The task that FUNCTION implements on PRAGMA's target; or null.  */
const task *
find_owner (const launch_pragma &pragma, tree function,
            const std::vector<task> &tasks)
{
  const task *owner = nullptr;
  for (const task &each : tasks)
    for (const implementation &role : each.implementations)
      if (role.function == function && role.target == pragma.target)
        owner = &each;
      else if (role.function == function && !is_task (function))
        {
          error_at (pragma.location,
                    "%qs has %qs kernels, but %qD is a %qs implementation",
                    pragma.file.c_str (), target_names ()[pragma.target],
                    function, target_names ()[role.target]);
          return nullptr;
        }
  /* An invalid implementation has already been reported.  */
  if (!owner
      && !(seen_error () && has_attribute (function, "task_implementation")))
    error_at (pragma.location,
              "%<#pragma starpu launch%> must be in the body of a function "
              "with %<task_implementation (\"%s\", TASK)%>",
              target_names ()[pragma.target]);
  return owner;
}

std::string
without_spaces (std::string text)
{
  text.erase (std::remove (text.begin (), text.end (), ' '), text.end ());
  return text;
}

void
report_missing_kernel (const launch_pragma &pragma,
                       const std::vector<cuda::entry> &entries)
{
  auto_diagnostic_group group;
  error_at (pragma.location, "%qs has no CUDA kernel named %qs",
            pragma.file.c_str (), pragma.kernel.c_str ());
  std::string names;
  for (const cuda::entry &each : entries)
    names += (names.empty () ? "'" : ", '") + each.name () + "'";
  if (names.empty ())
    inform (pragma.location, "it has no %<__global__%> function, or only "
                             "templates that it does not instantiate");
  else
    inform (pragma.location, "its kernels are %s", names.c_str ());
}

/* Whether a kernel whose parameters have the sizes EXPECTED takes GIVEN.  */
bool
check_parameters (const launch_pragma &pragma, const task &owner,
                  const std::vector<size_t> &expected,
                  const std::vector<size_t> &given)
{
  if (expected.size () != given.size ())
    error_at (pragma.location,
              "CUDA kernel %qs has %wu parameters, but its implementation has "
              "%wu; give them the same ones",
              pragma.kernel.c_str (), expected.size (), given.size ());
  else
    for (size_t i = 0; i < given.size (); i++)
      if (expected[i] != given[i])
        error_at (pragma.location,
                  "parameter %qs has %wu bytes, but %wu in CUDA kernel %qs; "
                  "give it the same type in both",
                  owner.parameters[i].name.c_str (), given[i], expected[i],
                  pragma.kernel.c_str ());
  return expected == given;
}

/* The symbol of the one of ENTRIES that PRAGMA means; or an empty string, and
   an error.  */
std::string
choose_kernel (const launch_pragma &pragma, const task &owner,
               const std::vector<cuda::entry> &entries,
               const std::vector<kernel_argument> &arguments)
{
  std::vector<size_t> sizes (arguments.size ());
  for (size_t i = 0; i < sizes.size (); i++)
    sizes[i] = tree_to_uhwi (arguments[i].size);

  std::vector<cuda::entry> named;
  std::vector<cuda::entry> fitting;
  for (const cuda::entry &each : entries)
    if (each.symbol == pragma.kernel
        || without_spaces (each.name ()) == without_spaces (pragma.kernel))
      {
        named.push_back (each);
        if (each.parameter_sizes.value_or (sizes) == sizes)
          fitting.push_back (each);
      }

  if (fitting.size () == 1)
    return fitting[0].symbol;
  if (named.empty ())
    report_missing_kernel (pragma, entries);
  else if (named.size () == 1)
    check_parameters (pragma, owner, named[0].parameter_sizes.value_or (sizes),
                      sizes);
  else
    error_at (pragma.location,
              "CUDA kernel %qs is overloaded, and the sizes of the arguments "
              "do not pick one; give it a name of its own",
              pragma.kernel.c_str ());
  return "";
}

/* The code for MARKER, which is in FUNCTION; or null.  */
tree
lower_marker (tree marker, tree function, const std::vector<task> &tasks)
{
  launch_pragma pragma = read_marker (marker);
  location_t where = pragma.location;
  const task *owner = find_owner (pragma, function, tasks);
  if (!owner || !check_sizes (pragma, pragma.global, "global", 0)
      || !check_sizes (pragma, pragma.local, "local", 1)
      || (pragma.target == STARPU_GCC_CUDA && !check_block (pragma))
      || !is_supported (pragma.target))
    return NULL_TREE;
  std::optional<std::string> image = read_kernel_file (pragma.file, where);
  if (!image || flag_syntax_only || pch_file)
    return NULL_TREE;

  std::vector<kernel_argument> arguments;
  tree parm = DECL_ARGUMENTS (function);
  for (const parameter &each : owner->parameters)
    {
      /* Either is reported with the task.  */
      if (!parm || error_operand_p (parm) || each.kind == STARPU_GCC_OBJECT)
        return NULL_TREE;
      arguments.push_back (argument_for (each, parm));
      parm = DECL_CHAIN (parm);
    }

  if (pragma.target == STARPU_GCC_CUDA)
    {
      const cuda::kernel_file *file
          = cuda::compile_file (pragma.file, *image, where);
      if (!file)
        return NULL_TREE;
      image = file->image;
      if (file->entries)
        pragma.kernel
            = choose_kernel (pragma, *owner, *file->entries, arguments);
    }
  if (seen_error ())
    return NULL_TREE;
  return launch_kernel (function, where,
                        embed_program (pragma.target, pragma.file, *image),
                        pragma.kernel, pragma.global, pragma.local, arguments);
}

}

bool
is_launch_marker (tree t)
{
  if (!is_call_of (t, statement_marker) || call_expr_nargs (t) == 0)
    return false;
  const char *action = string_value (CALL_EXPR_ARG (t, 0));
  return action && strcmp (action, "launch") == 0;
}

void
note_launch_pragma (tree function)
{
  tree &list = kept_tree (launchers_list);
  if (!value_member (function, list))
    list = chainon (list, build_tree_list (NULL_TREE, function));
  mark_parameters_used (function);
}

void
lower_launch_pragmas (const std::vector<task> &tasks)
{
  for (tree each = kept_tree (launchers_list); each; each = TREE_CHAIN (each))
    {
      tree function = TREE_VALUE (each);
      walk (DECL_SAVED_TREE (function), [&] (tree &t) {
        if (!is_launch_marker (t))
          return true;
        tree code = lower_marker (t, function, tasks);
        /* The file that includes a precompiled header does the work.  */
        if (!pch_file)
          t = code ? code : build_empty_stmt (EXPR_LOCATION (t));
        return false;
      });
    }
}

}
