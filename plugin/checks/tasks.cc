/* Errors and warnings about a task as a whole.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/tasks.h"

#include "checks/types.h"
#include "generic/cxx.h"
#include "messages.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

void
check_for_device (const task &checked, const implementation &device)
{
  if (checked.result ())
    return error_at (DECL_SOURCE_LOCATION (device.function),
                     "task %qD returns a value, so it cannot have the %qs "
                     "implementation %qD; pass its result through a buffer",
                     checked.function, target_names ()[device.target],
                     device.function);

  for (const parameter &each : checked.parameters)
    if (each.untracked || each.kind == STARPU_GCC_OBJECT
        || (each.kind == STARPU_GCC_VALUE && POINTER_TYPE_P (each.type)
            && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (each.type))))
      {
        auto_diagnostic_group group;
        error_at (DECL_SOURCE_LOCATION (device.function),
                  "task %qD can run only on the CPU, so it cannot have the "
                  "%qs implementation %qD",
                  checked.function, target_names ()[device.target],
                  device.function);
        inform (each.location, "parameter %qs is %s", each.name.c_str (),
                each.untracked ? "untracked"
                : each.kind == STARPU_GCC_VALUE
                    ? "a reference to what is no buffer"
                    : "a class that is not trivially copyable");
        return;
      }
  if (device.target == STARPU_GCC_OPENCL)
    warn_about_opencl_types (checked, device.function);
}

void
check_implementation (const task &checked, const implementation &each)
{
  location_t where = DECL_SOURCE_LOCATION (each.function);
  if (each.target != STARPU_GCC_CPU)
    check_for_device (checked, each);

  if (!is_supported (each.target))
    {
      if (checked.emitted)
        inform (where,
                "implementation %qD is left out, as this StarPU was built "
                "without the %qs target",
                each.function, target_names ()[each.target]);
    }
  else if (!TREE_PUBLIC (each.function) && !has_body (each.function)
           && !each.launch && checked.emitted)
    error_at (where, "implementation %qD is static, but is never defined",
              each.function);
}

void
check_counts (const task &checked)
{
  int counts[STARPU_GCC_TARGET_COUNT] = {};
  for (const implementation &each : checked.implementations)
    if (++counts[each.target] == STARPU_MAXIMPLEMENTATIONS + 1)
      error_at (DECL_SOURCE_LOCATION (each.function),
                "too many %qs implementations of task %qD; StarPU allows %d%s",
                target_names ()[each.target], checked.function,
                STARPU_MAXIMPLEMENTATIONS,
                each.target == STARPU_GCC_CPU && has_body (checked.function)
                    ? ", the body included"
                    : "");
}

void
check_usable (const task &checked)
{
  if (!checked.emitted || !checked.implementations.empty ())
    return;
  location_t where = DECL_SOURCE_LOCATION (checked.function);
  if (TREE_PUBLIC (checked.function))
    warn (warning_kind::no_implementation, where,
          "task %qD has no usable implementation in this file; another file "
          "must give it one",
          checked.function);
  else
    error_at (where,
              "task %qD has no usable implementation; give it a body, or an "
              "implementation for a target that StarPU supports",
              checked.function);
}

void
check_objects (const task &checked)
{
  for (const parameter &each : checked.parameters)
    if (checked.emitted && !checked.implementations.empty ()
        && each.kind == STARPU_GCC_OBJECT && !cxx::operations_for (each.type))
      error_at (each.location,
                "parameter %qs of task %qD can be neither moved nor copied, "
                "so it cannot be kept for the task; pass a "
                "%<std::unique_ptr%> to it",
                each.name.c_str (), checked.function);
}

}

void
check_task (task &checked)
{

  std::vector<implementation> &list = checked.implementations;
  for (const implementation &each : list)
    check_implementation (checked, each);
  check_counts (checked);

  auto unsupported
      = [] (const implementation &each) { return !is_supported (each.target); };
  list.erase (std::remove_if (list.begin (), list.end (), unsupported),
              list.end ());
  check_usable (checked);
  check_objects (checked);
  if (checked.emitted && checked.result ()
      && !COMPLETE_TYPE_P (checked.result ()))
    error_at (
        DECL_SOURCE_LOCATION (checked.function),
        "task %qD returns an incomplete type; define that before the task",
        checked.function);

  /* The descriptions of tasks are laid out as the plugin's own host has them.
   */
  if (checked.emitted && int_size_in_bytes (ptr_type_node) != sizeof (void *))
    error_at (DECL_SOURCE_LOCATION (checked.function),
              "task %qD cannot be compiled for another pointer size than that "
              "of StarPU",
              checked.function);
}

}
