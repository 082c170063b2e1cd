/* The attributes, and what can be checked as soon as one is read.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/attributes.h"

#include "compat.h"
#include "generic/cxx.h"
#include "frontend/declarations.h"
#include "messages.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* In the order of starpu_gcc_operator.  */
const std::vector<const char *> &
operator_names ()
{
  static const std::vector<const char *> names
      = { "+", "*", "min", "max", "&", "|", "^" };
  return names;
}

location_t
position_of (tree node)
{
  return DECL_P (node) ? DECL_SOURCE_LOCATION (node) : input_location;
}

/* Each of these tells whether NAME, with ARGUMENTS, may stay on NODE.  */
using attribute_check = bool (*) (tree node, tree name, tree arguments);

bool
applies_to (bool right_place, tree node, tree name, const char *what)
{
  if (!right_place)
    error_at (position_of (node), "attribute %qE applies only to %s", name,
              what);
  return right_place;
}

bool
check_task (tree node, tree name, tree)
{
  return applies_to (TREE_CODE (node) == FUNCTION_DECL, node, name, "functions")
         && check_task_function (node);
}

bool
check_offload (tree node, tree name, tree)
{
  return applies_to (TREE_CODE (node) == FUNCTION_DECL, node, name, "tasks");
}

bool
check_implementation (tree node, tree name, tree arguments)
{
  if (!applies_to (TREE_CODE (node) == FUNCTION_DECL, node, name, "functions"))
    return false;
  tree &task = TREE_VALUE (TREE_CHAIN (arguments));
  if (error_operand_p (TREE_VALUE (arguments)) || task == error_mark_node)
    return false;

  location_t where = DECL_SOURCE_LOCATION (node);
  const char *target = string_value (TREE_VALUE (arguments));
  if (!target)
    {
      error_at (where,
                "the first argument of %qE must be a string: "
                "%<\"cpu\"%>, %<\"opencl\"%> or %<\"cuda\"%>",
                name);
      return false;
    }
  if (!find_target (target))
    {
      if (const char *nearest = nearest_spelling (target, target_names ()))
        warn (warning_kind::unknown_target, where,
              "unknown target %qs, so %qD is not used; did you mean %qs?",
              target, node, nearest);
      else
        warn (warning_kind::unknown_target, where,
              "unknown target %qs, so %qD is not used; the targets are "
              "%<cpu%>, %<opencl%> and %<cuda%>",
              target, node);
    }

  if (cxx::in_template ())
    {
      cxx::note_template_implementation (node, task);
      return true;
    }
  task = implemented_task (node, task);
  return task != error_mark_node;
}

bool
check_mode (tree node, tree name, tree)
{
  if (!applies_to (TREE_CODE (node) == PARM_DECL, node, name, "parameters"))
    return false;
  tree type = TREE_TYPE (node);
  if (!INTEGRAL_TYPE_P (type) && !FLOAT_TYPE_P (type))
    return true;
  error_at (position_of (node),
            "attribute %qE applies only to pointers and other buffers, and "
            "%qD is a value",
            name, node);
  return false;
}

bool
check_reduction (tree node, tree name, tree arguments)
{
  if (!check_mode (node, name, arguments))
    return false;
  const char *spelled = string_value (TREE_VALUE (arguments));
  if (!spelled)
    error_at (position_of (node),
              "the argument of %qE must be a string, such as %<\"+\"%>", name);
  else if (!find_operator (spelled))
    report_unknown (position_of (node), "reduction operator", spelled,
                    operator_names ());
  return spelled && find_operator (spelled);
}

bool
check_untracked (tree node, tree name, tree arguments)
{
  /* If an `untracked' function were inlined, its code would get the guards of
     its caller.  */
  if (TREE_CODE (node) == FUNCTION_DECL)
    DECL_UNINLINABLE (node) = !has_attribute (node, "always_inline");
  if (TREE_CODE (node) == PARM_DECL)
    return check_mode (node, name, arguments);
  return applies_to (
      TREE_CODE (node) == FIELD_DECL || VAR_OR_FUNCTION_DECL_P (node), node,
      name, "parameters, members, variables and functions");
}

bool
check_scoped (tree node, tree name, tree)
{
  if (!applies_to (VAR_P (node), node, name, "local arrays"))
    return false;
  if (current_function_decl && !TREE_STATIC (node) && !DECL_EXTERNAL (node))
    return true;
  error_at (position_of (node),
            "attribute %qE applies only to local arrays, and %qD has static "
            "storage; use %<#pragma starpu register%>",
            name, node);
  return false;
}

bool
check_opencl_pragma (tree node, tree, tree arguments)
{
  if (current_function_decl)
    error_at (position_of (node),
              "%<#pragma starpu opencl%> must be at file scope");
  else
    note_opencl_pragma (position_of (node), arguments);
  return false;
}

template <attribute_check CHECK>
tree
handle (tree *node, tree name, tree arguments, int, bool *dropped)
{
  kept_tree ("attribute seen") = boolean_true_node;
  *dropped = error_operand_p (*node) || !CHECK (*node, name, arguments);
  return NULL_TREE;
}

template <attribute_check CHECK>
attribute_spec
specification (const char *name, int argument_count = 0)
{
  return { name,  argument_count, argument_count, true,   false,
           false, false,          handle<CHECK>,  nullptr };
}

void
on_attribute_registration (void *, void *)
{
  static const std::vector<attribute_spec> attributes = {
    specification<check_task> ("task"),
    specification<check_offload> ("offload"),
    specification<check_implementation> ("task_implementation", 2),
    specification<check_mode> ("output"),
    specification<check_mode> ("commute"),
    specification<check_reduction> ("reduction", 1),
    specification<check_untracked> ("untracked"),
    specification<check_scoped> ("registered"),
    specification<check_scoped> ("heap_allocated"),
    specification<check_opencl_pragma> (opencl_attribute, 4),
  };
  for (const attribute_spec &each : attributes)
    register_attribute (&each);
  register_starpu_namespace (attributes);
}

/* Why FUNCTION cannot be a task, or null.  */
const char *
task_problem (tree function)
{
  tree type = TREE_TYPE (function);
  if (DECL_CXX_CONSTRUCTOR_P (function) || DECL_CXX_DESTRUCTOR_P (function))
    return "cannot be a constructor or a destructor; move its work to a member "
           "function";
  if (variably_modified_type_p (TREE_TYPE (type), NULL_TREE))
    return "cannot return a type of variable size; pass a pointer to it";
  if (stdarg_p (type))
    return "cannot be variadic; pass the values in an array";
  if (TREE_THIS_VOLATILE (function))
    return "cannot be noreturn, as a call returns before it has run";
  /* A lambda is so without being asked.  */
  if (cxx::is_constexpr (function) && !cxx::is_lambda (function))
    return "cannot be constexpr, as a call runs later";
  if (!c_dialect_cxx () && has_body (function)
      && decl_function_context (function))
    return "cannot be a nested function; move it to file scope";
  return nullptr;
}

}

void
register_attributes (const char *plugin)
{
  register_callback (plugin, PLUGIN_ATTRIBUTES, on_attribute_registration,
                     nullptr);
}

bool
any_attribute_seen ()
{
  return kept_tree ("attribute seen") != NULL_TREE;
}

bool
check_task_function (tree function)
{
  const char *problem = task_problem (function);
  if (problem)
    error_at (DECL_SOURCE_LOCATION (function), "task %qD %s", function,
              problem);
  return !problem;
}

std::optional<starpu_gcc_operator>
find_operator (const char *name)
{
  for (size_t i = 0; i < operator_names ().size (); i++)
    if (strcmp (name, operator_names ()[i]) == 0)
      return static_cast<starpu_gcc_operator> (i);
  return {};
}

}
