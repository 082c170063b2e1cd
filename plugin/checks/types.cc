/* Warnings about the types of a task's parameters.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/types.h"

#include "frontend/cxx.h"
#include "messages.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

bool
is_data_pointer (tree type)
{
  return POINTER_TYPE_P (type) && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type));
}

/* A member of TYPE, at any depth, that is a data pointer; or null.  */
tree
find_pointer_member (tree type, std::unordered_set<tree> &seen)
{
  if (!RECORD_OR_UNION_TYPE_P (type) || !seen.insert (type).second)
    return NULL_TREE;
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    {
      if (TREE_CODE (field) != FIELD_DECL || has_attribute (field, "untracked")
          || error_operand_p (field) || DECL_VIRTUAL_P (field))
        continue;
      tree member = strip_array_types (TREE_TYPE (field));
      if (is_data_pointer (member))
        return field;
      if (tree inner = find_pointer_member (member, seen))
        return inner;
    }
  return NULL_TREE;
}

bool
is_std_among (tree type, std::initializer_list<const char *> names)
{
  return std::any_of (names.begin (), names.end (), [=] (const char *name) {
    return cxx::is_std (type, name);
  });
}

bool borrows_memory (tree type, std::unordered_set<tree> &seen);

/* Whether a type among the template's ARGUMENTS does.  */
bool
any_borrows_memory (tree arguments, std::unordered_set<tree> &seen)
{
  for (int i = 0; arguments && i < TREE_VEC_LENGTH (arguments); i++)
    {
      tree each = TREE_VEC_ELT (arguments, i);
      tree pack = lang_hooks.types.get_argument_pack_elems (each);
      if (pack ? any_borrows_memory (pack, seen)
               : TYPE_P (each) && borrows_memory (each, seen))
        return true;
    }
  return false;
}

/* Whether a C++ value of TYPE holds pointers to memory that it does not own.
   A class that is not plain is taken to own what its own pointers lead to.  */
bool
borrows_memory (tree type, std::unordered_set<tree> &seen)
{
  type = TYPE_MAIN_VARIANT (strip_array_types (type));
  if (is_data_pointer (type)
      || is_std_among (type, { "span", "basic_string_view", "initializer_list",
                               "reference_wrapper" }))
    return true;
  if (!RECORD_OR_UNION_TYPE_P (type)
      || is_std_among (type, { "unique_ptr", "shared_ptr", "weak_ptr" })
      || has_name (TYPE_NAME (type), "polymorphic_allocator"))
    return false;
  if (COMPLETE_TYPE_P (type) && cxx::is_plain (type))
    {
      std::unordered_set<tree> members;
      return find_pointer_member (type, members);
    }
  if (!seen.insert (type).second)
    return false;

  /* A library's container names its elements there.  */
  if (TYPE_NAME (type) && DECL_IN_SYSTEM_HEADER (TYPE_NAME (type)))
    return any_borrows_memory (lang_hooks.get_innermost_generic_args (type),
                               seen);
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL && !error_operand_p (field)
        && !has_attribute (field, "untracked")
        && !is_data_pointer (strip_array_types (TREE_TYPE (field)))
        && borrows_memory (TREE_TYPE (field), seen))
      return true;
  return false;
}

bool
is_typedef_of (tree type, std::initializer_list<const char *> names)
{
  for (tree decl = TYPE_NAME (type);
       decl && TREE_CODE (decl) == TYPE_DECL && DECL_ORIGINAL_TYPE (decl);
       decl = TYPE_NAME (DECL_ORIGINAL_TYPE (decl)))
    for (const char *name : names)
      if (has_name (decl, name))
        return true;
  return false;
}

/* How TYPE differs in OpenCL C, or null.  */
const char *
opencl_difference (tree type)
{
  tree plain = TYPE_MAIN_VARIANT (type);
  if (is_typedef_of (
          type, { "size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t" }))
    return "its size depends on the device; use uint64_t here and ulong there";
  if (TREE_CODE (plain) == BOOLEAN_TYPE)
    return "its size depends on the device; use unsigned char";
  if (plain == long_long_integer_type_node
      || plain == long_long_unsigned_type_node)
    return "it is reserved there for 128 bits; use int64_t here and long there";
  if (plain == long_double_type_node
      || (INTEGRAL_TYPE_P (plain) && TYPE_PRECISION (plain) > 64))
    return "there is no type of that width";
  if (plain == char_type_node && TYPE_UNSIGNED (plain))
    return "it is signed there; say which is meant";
  if ((plain == long_integer_type_node || plain == long_unsigned_type_node)
      && TYPE_PRECISION (plain) != 64)
    return "it has 64 bits there; use int64_t";
  return nullptr;
}

}

void
warn_about_hidden_pointers (const task &checked)
{
  for (const parameter &each : checked.parameters)
    {
      if (each.untracked)
        continue;
      tree type = each.element ? each.element : each.type;
      std::unordered_set<tree> seen;
      bool is_object = each.kind == STARPU_GCC_OBJECT;
      tree member = is_object ? NULL_TREE : find_pointer_member (type, seen);
      auto_diagnostic_group group;
      if ((is_object ? borrows_memory (type, seen)
                     : member || is_data_pointer (type))
          && warn (warning_kind::hidden_pointer, each.location,
                   "parameter %qs of task %qD holds a pointer, and tasks are "
                   "not ordered by the memory behind it; pass that memory as "
                   "a buffer, or mark the parameter %<untracked%>",
                   each.name.c_str (), checked.function)
          && member && !DECL_IN_SYSTEM_HEADER (member))
        inform (DECL_SOURCE_LOCATION (member), "the pointer is %qD", member);
    }
}

void
warn_about_opencl_types (const task &checked, tree implementation)
{
  /* Only its parameters' own declarations are sure to keep typedefs.  */
  tree parm = DECL_ARGUMENTS (implementation);
  for (const parameter &each : checked.parameters)
    {
      tree type = parm ? TREE_TYPE (parm) : each.type;
      if (POINTER_TYPE_P (type))
        type = strip_array_types (TREE_TYPE (type));
      if (const char *difference = opencl_difference (type))
        warn (warning_kind::opencl_type,
              DECL_SOURCE_LOCATION (parm ? parm : implementation),
              "type %qT of parameter %qs differs in OpenCL C: %s", type,
              parm && DECL_NAME (parm) ? IDENTIFIER_POINTER (DECL_NAME (parm))
                                       : each.name.c_str (),
              difference);
      parm = parm ? DECL_CHAIN (parm) : NULL_TREE;
    }
}

}
