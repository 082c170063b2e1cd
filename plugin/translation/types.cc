/* Translating types, and constant data.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/translator.h"

#include "generic/debug-mode.h"

namespace starpu_gcc::translation
{

namespace
{

constexpr size_t table_bytes_limit = size_t{ 1 } << 20;

std::optional<ir::type_ref> try_type (tree type);

ir::type_ref
record_type (tree type)
{
  static std::unordered_map<tree, ir::type_ref> known;
  if (known.count (type))
    return known[type];

  /* What we cannot use stays as a gap, so that the layout is the host's.  */
  std::vector<ir::field> fields;
  if (TREE_CODE (type) == RECORD_TYPE)
    for (tree each : data_fields (type))
      if (std::optional<ir::type_ref> inner = try_type (TREE_TYPE (each));
          inner && (*inner)->size > 0 && !DECL_BIT_FIELD_TYPE (each))
        fields.push_back ({ DECL_NAME (each) ? name_of (each) : "base",
                            static_cast<size_t> (int_byte_position (each)),
                            *inner });
  size_t size = int_size_in_bytes (type);
  for (size_t i = fields.size (), end = size; i-- > 0;)
    if (fields[i].offset + fields[i].type->size > end)
      fields.erase (fields.begin () + static_cast<ptrdiff_t> (i));
    else
      end = fields[i].offset;

  tree name = TYPE_NAME (type);
  if (name && DECL_P (name))
    name = DECL_NAME (name);
  return known[type] = ir::record_of (
             name ? IDENTIFIER_POINTER (name) : "record", size, fields);
}

std::optional<ir::type_ref>
try_type (tree type)
{
  type = TYPE_MAIN_VARIANT (type);
  HOST_WIDE_INT size = COMPLETE_TYPE_P (type) ? int_size_in_bytes (type) : -1;
  if (size < 0)
    return {};
  if (TREE_CODE (type) == BOOLEAN_TYPE && size == 1)
    return ir::boolean ();
  if (INTEGRAL_TYPE_P (type) && size <= 8
      && (TYPE_PRECISION (type) == 8 * size
          || TREE_CODE (type) == ENUMERAL_TYPE))
    return ir::integer_of (size, !TYPE_UNSIGNED (type));
  for (tree real : { float_type_node, double_type_node })
    if (SCALAR_FLOAT_TYPE_P (type) && TYPE_MODE (type) == TYPE_MODE (real))
      return ir::real_of (size);
  if (RECORD_OR_UNION_TYPE_P (type) && size > 0)
    return record_type (type);
  if (TREE_CODE (type) == ARRAY_TYPE)
    if (std::optional<ir::type_ref> element
        = try_type (strip_array_types (type)))
      return ir::array_of (*element, size / (*element)->size);
  return {};
}

/* The value of TYPE that is at BYTES.  */
expr
decode (const unsigned char *bytes, ir::type_ref type)
{
  std::vector<expr> parts;
  for (const ir::field &each : type->fields)
    parts.push_back (decode (bytes + each.offset, each.type));
  for (size_t i = 0; i < type->count; i++)
    parts.push_back (decode (bytes + i * type->element->size, type->element));
  if (type->is_aggregate ())
    return ir::initializer (type, parts);

  /* The plugin's host is its target.  */
  auto as = [=] (auto number) {
    memcpy (&number, bytes, sizeof number);
    return number;
  };
  if (type->is_real ())
    return ir::real_constant (type, type->size == sizeof (float) ? as (0.F)
                                                                 : as (0.));
  return ir::constant (type, type->size == 1   ? as (int8_t ())
                             : type->size == 2 ? as (int16_t ())
                             : type->size == 4 ? as (int32_t ())
                                               : as (int64_t ()));
}

bool
has_pointer (tree type)
{
  type = strip_array_types (type);
  if (TREE_CODE (type) != RECORD_TYPE)
    return POINTER_TYPE_P (type) || NULLPTR_TYPE_P (type);
  std::vector<tree> fields = data_fields (type);
  return std::any_of (fields.begin (), fields.end (), [] (tree each) {
    return has_pointer (TREE_TYPE (each));
  });
}

}

std::string
name_of (tree decl)
{
  return DECL_NAME (decl) ? IDENTIFIER_POINTER (DECL_NAME (decl)) : "t";
}

std::string
type_text (tree type)
{
  if (c_dialect_cxx ())
    return type_as_string (type, TFF_PLAIN_IDENTIFIER);
  tree name = TYPE_NAME (TYPE_MAIN_VARIANT (type));
  if (name && DECL_P (name))
    name = DECL_NAME (name);
  return name ? IDENTIFIER_POINTER (name)
              : get_tree_code_name (TREE_CODE (type));
}

bool
is_taken_apart (tree type)
{
  if (has_pointer (type))
    return true;
  /* A record is taken apart only if the IR has all its fields, since a copy
     would lose the others.  */
  return TREE_CODE (type) == RECORD_TYPE && try_type (type)
         && (*try_type (type))->fields.size () == data_fields (type).size ();
}

ir::type_ref
translator::type_of (tree type)
{
  if (std::optional<ir::type_ref> result = try_type (type))
    return *result;
  tree element = strip_array_types (type);
  if (POINTER_TYPE_P (element))
    refuse ("it uses a pointer that is stored in memory, or as a number");
  if (TREE_CODE (element) == INTEGER_TYPE && !TYPE_NAME (element)
      && TYPE_PRECISION (element) < 64)
    refuse ("it uses a bit-field; use masks and shifts");
  if (variably_modified_type_p (type, NULL_TREE))
    refuse ("it has a local of variable size; give it a fixed one, or pass a "
            "buffer");
  /* Inside a library, only the language's own names mean anything to users.  */
  std::string cause;
  if (TREE_CODE (element) == COMPLEX_TYPE)
    cause = "uses complex numbers; use a struct";
  else if (ARITHMETIC_TYPE_P (element))
    cause = "uses the type '" + type_text (TYPE_MAIN_VARIANT (element)) + "'";
  refuse ("devices do not have the type '" + type_text (element) + "'", cause);
}

ir::type_ref
translator::element_type (tree type)
{
  return type_of (strip_array_types (type));
}

/* The value of type TYPE that INITIAL gives, or null if that is not constant.
 */
expr
translator::constant_data (tree initial, tree type)
{
  if (!initial || !TREE_CONSTANT (initial) || has_pointer (type))
    return {};
  ir::type_ref translated = type_of (type);
  if (translated->size > table_bytes_limit)
    refuse ("it uses a table of over " + std::to_string (table_bytes_limit)
            + " bytes; pass it as a buffer");
  std::vector<unsigned char> bytes (translated->size);
  int size = static_cast<int> (bytes.size ());
  if (TREE_CODE (initial) == STRING_CST)
    memcpy (bytes.data (), TREE_STRING_POINTER (initial),
            std::min (size, TREE_STRING_LENGTH (initial)));
  else if (native_encode_initializer (initial, bytes.data (), size) != size)
    return {};
  return decode (bytes.data (), translated);
}

}
