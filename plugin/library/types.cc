/* What the library's types, and the program's, may point to.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "library/types.h"

#include "generic/cxx.h"
#include "generic/debug-mode.h"

namespace starpu_gcc
{

namespace
{

bool
is_data_pointer (tree type)
{
  return POINTER_TYPE_P (type) && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type));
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
    return holds_data_pointers (type);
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
finds_pointers (tree type, bool writable, std::unordered_set<tree> &seen)
{
  type = strip_array_types (type);
  if (is_data_pointer (type))
    return !writable || !TYPE_READONLY (strip_array_types (TREE_TYPE (type)))
           || finds_pointers (TREE_TYPE (type), true, seen);
  if (!RECORD_OR_UNION_TYPE_P (type) || debug_mode::is_bookkeeping (type)
      || !seen.insert (TYPE_MAIN_VARIANT (type)).second)
    return false;
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL && !error_operand_p (field)
        && !has_attribute (field, "untracked") && !DECL_VIRTUAL_P (field)
        && finds_pointers (TREE_TYPE (field), writable, seen))
      return true;
  return false;
}

}

bool
holds_data_pointers (tree type, bool writable)
{
  std::unordered_set<tree> seen;
  return finds_pointers (type, writable, seen);
}

bool
borrows_memory (tree type)
{
  std::unordered_set<tree> seen;
  return c_dialect_cxx () ? borrows_memory (type, seen)
                          : holds_data_pointers (type);
}

bool
is_std_string (tree type)
{
  return cxx::is_std (type, "basic_string")
         && int_size_in_bytes (type) == sizeof (std::string)
         && TREE_VEC_ELT (lang_hooks.get_innermost_generic_args (
                              TYPE_MAIN_VARIANT (type)),
                          0)
                == char_type_node;
}

std::optional<starpu_gcc_shape>
stream_shape (tree type)
{
  if (TREE_CODE (type) != RECORD_TYPE)
    return {};
  tree name = TYPE_IDENTIFIER (TYPE_MAIN_VARIANT (type));
  if (name && id_equal (name, "_IO_FILE"))
    return STARPU_GCC_FILE;
  if (cxx::is_std (type, "basic_ios") || (name && id_equal (name, "ios_base")))
    return STARPU_GCC_STREAM_BASE;
  if (is_std_among (type, { "basic_ostream", "basic_istream", "basic_iostream",
                            "basic_ofstream", "basic_ifstream", "basic_fstream",
                            "basic_ostringstream", "basic_istringstream",
                            "basic_stringstream" }))
    return STARPU_GCC_STREAM;
  return {};
}

tree
sibling_field (tree field, const char *name)
{
  for (tree each = TYPE_FIELDS (DECL_CONTEXT (field)); each;
       each = DECL_CHAIN (each))
    if (TREE_CODE (each) == FIELD_DECL && has_name (each, name))
      return each;
  return NULL_TREE;
}

}
