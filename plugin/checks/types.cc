/* Warnings about the types of a task's parameters.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/types.h"

#include "generic/cxx.h"
#include "messages.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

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
warn_about_opencl_types (const task &checked, tree implementation)
{
  /* Only the implementation's own parameter declarations are sure to keep their
     typedefs.  */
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
