/* Calls of the runtime and its structures, from their C declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/runtime.h"

#include "generic/cxx.h"
#include "frontend/extents.h"
#include "trees.h"

#include "c-family/c-pragma.h"

namespace starpu_gcc
{

namespace
{

/* Whether the runtime's function NAME may throw, because it runs the user's
   code or passes on its exceptions.  */
bool
may_throw (const std::string &name)
{
  return name.rfind ("starpu_gcc_wait", 0) == 0 || name == "starpu_gcc_shutdown"
         || name == "starpu_gcc_call" || name == "starpu_gcc_use_result"
         || name == "starpu_gcc_join_throwers"
         || name == "starpu_gcc_parallel_for"
         || name == "starpu_gcc_check_loop";
}

expanded_location
user_location (location_t where)
{
  return expand_location (linemap_resolve_location (
      line_table, where, LRK_MACRO_EXPANSION_POINT, nullptr));
}

tree
structure_type (const char *name, size_t size,
                const std::vector<std::pair<member, tree>> &values)
{
  tree fields = NULL_TREE;
  size_t end = 0;
  auto add_field = [&] (const char *field_name, tree type) {
    tree field = build_decl (
        BUILTINS_LOCATION, FIELD_DECL,
        field_name ? get_identifier (field_name) : NULL_TREE, type);
    DECL_CHAIN (field) = fields;
    fields = field;
    end += int_size_in_bytes (type);
  };
  auto pad_to = [&] (size_t offset) {
    if (end < offset)
      add_field (nullptr,
                 build_array_type_nelts (char_type_node, offset - end));
  };
  for (const auto &[each, value] : values)
    {
      pad_to (each.offset);
      add_field (each.name, each.type);
    }
  pad_to (size);

  tree type = make_node (RECORD_TYPE);
  finish_record (type, name, fields, ptr_type_node);
  return type;
}

}

tree
external_function (const char *name, tree type)
{
  tree &function = kept_tree (name);
  if (!function)
    {
      function = build_fn_decl (name, type);
      cxx::complete_declaration (function);
      SET_DECL_ASSEMBLER_NAME (function, DECL_NAME (function));
      TREE_NOTHROW (function) = !may_throw (name);
      /* The function is in a shared library, so it has default visibility
         whatever -fvisibility and its pragma say.  */
      DECL_VISIBILITY (function) = VISIBILITY_DEFAULT;
      DECL_VISIBILITY_SPECIFIED (function) = 1;
    }
  return function;
}

tree
call (location_t where, tree function, std::vector<tree> arguments)
{
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  for (size_t i = 0; i < types.size (); i++)
    arguments[i] = fold_convert (types[i], arguments[i]);
  return build_call_expr_loc_array (
      where, function, static_cast<int> (arguments.size ()), arguments.data ());
}

tree
call_as_declared (location_t where, tree function, std::vector<tree> arguments)
{
  tree parm = DECL_ARGUMENTS (function);
  for (tree &each : arguments)
    {
      if (INTEGRAL_TYPE_P (TREE_TYPE (each))
          && TYPE_PRECISION (TREE_TYPE (each))
                 < TYPE_PRECISION (integer_type_node))
        each = fold_convert (parm && DECL_ARG_TYPE (parm) ? DECL_ARG_TYPE (parm)
                                                          : integer_type_node,
                             each);
      parm = parm ? DECL_CHAIN (parm) : NULL_TREE;
    }
  return build_call_array_loc (
      where, TYPE_MAIN_VARIANT (TREE_TYPE (TREE_TYPE (function))),
      build_fold_addr_expr (function), static_cast<int> (arguments.size ()),
      arguments.data ());
}

tree
call_with_site (location_t where, tree function, std::vector<tree> arguments)
{
  arguments.insert (arguments.begin (),
                    { file_constant (where), line_constant (where) });
  return call (where, function, arguments);
}

std::string
user_file (location_t where)
{
  const char *file = user_location (where).file;
  /* As for __FILE__, which -ffile-prefix-map changes.  */
  auto remap = cpp_get_callbacks (parse_in)->remap_filename;
  return !file ? "" : remap ? remap (file) : file;
}

tree
file_constant (location_t where)
{
  return string_constant (user_file (where));
}

tree
line_constant (location_t where)
{
  return build_int_cst (integer_type_node, user_location (where).line);
}

tree
read_member (tree pointer, const member &read)
{
  return member_value (pointer, read.type, read.offset);
}

tree
structure (const char *name, size_t size,
           std::vector<std::pair<member, tree>> values)
{
  std::sort (values.begin (), values.end (),
             [] (auto &a, auto &b) { return a.first.offset < b.first.offset; });
  tree &type = kept_tree (name);
  if (!type)
    type = structure_type (name, size, values);

  vec<constructor_elt, va_gc> *elements = nullptr;
  auto next = values.begin ();
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (DECL_NAME (field))
      {
        tree value = (next++)->second;
        if (TREE_CODE (value) == CONSTRUCTOR)
          TREE_TYPE (value) = TREE_TYPE (field);
        else
          value = fold_convert (TREE_TYPE (field), value);
        CONSTRUCTOR_APPEND_ELT (elements, field, value);
      }
  tree result = build_constructor (type, elements);
  TREE_STATIC (result) = TREE_CONSTANT (result) = 1;
  return result;
}

}
