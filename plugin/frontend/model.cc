/* What the annotations say about each task.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/model.h"

#include "frontend/attributes.h"
#include "frontend/declarations.h"
#include "frontend/kernel-files.h"
#include "frontend/parameters.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

using launch_map = std::unordered_map<tree, kernel_launch>;

/* Call VISIT with the target's name and the task of each of FUNCTION's
   `task_implementation' attributes.  */
template <typename Visitor>
void
for_each_role (tree function, Visitor visit)
{
  for (tree each = DECL_ATTRIBUTES (function);
       (each = lookup_attribute ("task_implementation", each));
       each = TREE_CHAIN (each))
    if (tree task = TREE_VALUE (TREE_CHAIN (TREE_VALUE (each)));
        TREE_CODE (task) == FUNCTION_DECL)
      visit (string_value (TREE_VALUE (TREE_VALUE (each))), task);
}

bool
is_opencl_implementation (tree function)
{
  bool found = false;
  if (TREE_CODE (function) == FUNCTION_DECL)
    for_each_role (function, [&] (const char *target, tree) {
      found |= find_target (target) == STARPU_GCC_OPENCL;
    });
  return found;
}

void
add_launch (launch_map &launches, const opencl_pragma &pragma)
{
  location_t where = pragma.location;
  tree function = pragma.implementation;
  if (error_operand_p (function) || error_operand_p (pragma.size))
    return;
  if (!is_opencl_implementation (function))
    {
      error_at (where,
                "%qE is not declared as an OpenCL implementation, with "
                "%<task_implementation (\"opencl\", TASK)%>",
                function);
      return;
    }
  if (has_body (function) || launches.count (function))
    {
      error_at (where, "OpenCL implementation %qD is already defined",
                function);
      return;
    }

  tree size = c_fully_fold (pragma.size, false, nullptr);
  kernel_launch &launch = launches[function];
  launch = { where, string_value (pragma.file), "",
             string_value (pragma.kernel), size };
  if (TREE_CODE (size) != INTEGER_CST || !INTEGRAL_TYPE_P (TREE_TYPE (size))
      || tree_int_cst_sgn (size) <= 0 || !tree_fits_shwi_p (size))
    error_at (where,
              "the number of work-items must be a positive integer constant");
  else if (launch.kernel.empty ())
    error_at (where, "the name of the kernel is empty");
  else
    launch.source = read_kernel_file (launch.file, where).value_or ("");
}

/* Whether FUNCTION may implement TASK; if not, say why.  */
bool
check_role (tree function, tree task)
{
  location_t where = DECL_SOURCE_LOCATION (function);
  tree type = TREE_TYPE (function);
  auto_diagnostic_group group;
  if (is_task (function))
    error_at (where, "%qD cannot be both a task and an implementation",
              function);
  else if (!is_task (task))
    error_at (where,
              "%qD implements %qD, which is not a task; give that the "
              "%<task%> attribute",
              function, task);
  else if (TREE_CODE (type) != FUNCTION_TYPE
           || !lang_hooks.types_compatible_p (
               TYPE_MAIN_VARIANT (TREE_TYPE (type)),
               TYPE_MAIN_VARIANT (TREE_TYPE (TREE_TYPE (task))))
           || stdarg_p (type) || !same_parameter_types (type, TREE_TYPE (task)))
    error_at (where,
              "the type of implementation %qD, %qT, differs from that of its "
              "task, %qT",
              function, type, TREE_TYPE (task));
  else if (!c_dialect_cxx () && decl_function_context (function)
           && has_body (function))
    error_at (where, "implementation %qD cannot be a nested function",
              function);
  else
    return true;
  if (task != function)
    inform (DECL_SOURCE_LOCATION (task), "%qD is declared here", task);
  return false;
}

void
add_implementation (task &owner, tree function, const char *target_name,
                    const launch_map &launches)
{
  auto launch = launches.find (function);
  bool launched = launch != launches.end ();
  owner.emitted
      |= launched || (has_body (function) && !DECL_EXTERNAL (function));

  std::optional<starpu_gcc_target> target = find_target (target_name);
  auto same = [&] (const implementation &other) {
    return other.function == function && other.target == target;
  };
  if (!target
      || std::any_of (owner.implementations.begin (),
                      owner.implementations.end (), same))
    return;
  owner.implementations.push_back ({ function, *target, {} });
  if (launched)
    owner.implementations.back ().launch = launch->second;
}

std::optional<task>
model_task (tree function, const std::vector<declaration> &declarations)
{
  if (!check_task_function (function))
    return {};
  task result{ function, lang_hooks.decl_printable_name (function, 1), {}, {} };
  if (!model_parameters (result, declarations))
    return {};
  /* A task cannot be `const' or `pure', because a call returns before its
     effects have happened.  */
  TREE_READONLY (function) = DECL_PURE_P (function) = 0;
  if (has_body (function))
    result.implementations.push_back ({ function, STARPU_GCC_CPU, {} });
  /* An inline task is emitted only if it is used.  A static task with no body
     is emitted here, since no other file can emit it.  */
  result.emitted = has_body (function)
                       ? !DECL_EXTERNAL (function) || TREE_USED (function)
                       : !TREE_PUBLIC (function);
  return result;
}

}

std::vector<task>
model_tasks ()
{
  noted_declarations noted = collect_declarations ();
  launch_map launches;
  for (const opencl_pragma &pragma : noted.opencl_pragmas)
    add_launch (launches, pragma);

  std::vector<task> tasks;
  std::unordered_map<tree, size_t> indexes;
  for (tree function : noted.functions)
    if (is_task (function))
      if (auto modelled = model_task (function, noted.declarations[function]))
        {
          indexes[function] = tasks.size ();
          tasks.push_back (*modelled);
        }
  for (tree function : noted.functions)
    if (!is_task (function) && has_attribute (function, "offload"))
      error_at (DECL_SOURCE_LOCATION (function),
                "attribute %<offload%> applies only to tasks; give %qD the "
                "%<task%> attribute too",
                function);

  for (tree function : noted.functions)
    for_each_role (function, [&] (const char *target, tree implemented) {
      if (check_role (function, implemented) && indexes.count (implemented))
        add_implementation (tasks[indexes[implemented]], function, target,
                            launches);
    });
  return tasks;
}

}
