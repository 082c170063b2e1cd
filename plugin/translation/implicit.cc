/* The members and globals that generated code gets as parameters.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/implicit.h"

#include "generic/cxx.h"

#include "library/types.h"

namespace starpu_gcc::translation
{

/* The bits of a TYPE at PLACE, when the task is called.  */
formula
implicit_parameters::value_at (const shared_record &place, tree type)
{
  footprints::atom value{ footprints::op::load,
                          { place.address },
                          8 * static_cast<int> (int_size_in_bytes (type)),
                          INTEGRAL_TYPE_P (type) && TYPE_UNSIGNED (type),
                          POINTER_TYPE_P (type) };
  value.name = place.name;
  value.location = DECL_SOURCE_LOCATION (m_owner.function);
  if (place.parameter < 0)
    return m_atoms.make (value);
  for (symbol each = 0; each < static_cast<symbol> (m_atoms.size ()); each++)
    if (m_atoms[each].code == footprints::op::argument
        && m_atoms[each].parameter == place.parameter
        && m_atoms[each].detail == place.address.constant_term ())
      return formula::of (each);
  value.code = footprints::op::argument;
  value.operands = {};
  value.parameter = place.parameter;
  value.detail = place.address.constant_term ();
  return formula::of (m_atoms.add (value));
}

bool
implicit_parameters::is_written (const formula &address, int64_t size)
{
  const std::vector<footprints::access> &all
      = m_owner.footprint->found.accesses;
  return std::any_of (
      all.begin (), all.end (), [&] (const footprints::access &each) {
        std::optional<int64_t> distance
            = (m_atoms.flatten (each.address) - address).as_constant ();
        return each.writes && distance
               && *distance<size && * distance
                            + each.width.as_constant ().value_or (size)> 0;
      });
}

expr
implicit_parameters::add_value (const formula &value, tree type,
                                const std::string &name)
{
  parameter &added = m_owner.parameters.emplace_back ();
  added.type = TYPE_MAIN_VARIANT (type);
  added.name = name;
  added.location = DECL_SOURCE_LOCATION (m_owner.function);
  added.decl = build_decl (added.location, PARM_DECL, NULL_TREE, added.type);
  added.implicit_value = value;
  return m_result.parameters.emplace_back (
      POINTER_TYPE_P (type)
          ? expr ()
          : ir::variable (name, m_body.type_of (type), ir::storage::parameter));
}

/* The handle of the buffer of ELEMENTs at ADDRESS, which has COUNT of them if
   that is fixed.  */
expr
implicit_parameters::add_buffer (const formula &address, tree element,
                                 std::optional<int64_t> count,
                                 const std::string &name)
{
  if (auto found = m_buffers.find (address); found != m_buffers.end ())
    return found->second;
  if (VOID_TYPE_P (element))
    m_body.refuse ("'" + name
                   + "' points to void; give it the type of its elements");
  expr handle = ir::variable (name, ir::handle_to (m_body.type_of (element)),
                              ir::storage::parameter);
  add_value (address, ptr_type_node, name);
  parameter &added = m_owner.parameters.back ();
  added.kind = STARPU_GCC_BUFFER;
  added.element = element;
  added.origin = STARPU_GCC_NARROWED;
  if (count)
    added.extent = { build_int_cst (long_long_integer_type_node, *count) };
  m_result.code.lengths[handle] = ir::length_parameter (name + ":length");
  return m_buffers[address] = m_result.parameters.back () = handle;
}

object
implicit_parameters::pointer_at (const shared_record &place, tree type,
                                 tree field)
{
  tree pointee = TREE_TYPE (type);
  if (place.parameter < 0 && is_written (place.address, sizeof (void *)))
    m_body.refuse ("it changes the pointer '" + place.name
                   + "', which is in memory");
  if (FUNC_OR_METHOD_TYPE_P (pointee)
      || (field && has_attribute (field, "untracked")))
    m_body.refuse ("it uses the pointer '" + place.name
                   + "', which is only for the CPU");
  formula value = value_at (place, type);
  if (holds_data_pointers (pointee))
    return translator::pointer_to (
        member ({ value, -1, place.name }, 0, pointee, NULL_TREE));

  /* A vector's other pointers are into the buffer of its first.  */
  tree start = field
                       && (has_name (field, "_M_finish")
                           || has_name (field, "_M_end_of_storage"))
                   ? sibling_field (field, "_M_start")
                   : NULL_TREE;
  tree element = strip_array_types (pointee);
  formula first = !start ? value
                         : value_at ({ place.address
                                           + (int_byte_position (start)
                                              - int_byte_position (field)),
                                       place.parameter, place.name },
                                     type);
  expr handle = add_buffer (first, element, {}, place.name);
  expr index
      = !start
            ? ir::number (0)
            : add_value (
                m_atoms.make (footprints::op::floor_quotient,
                              { value - first, int_size_in_bytes (element) }),
                long_long_integer_type_node,
                place.name + ":" + without_prefix (name_of (field)));
  return translator::pointer_to ({ ir::element (handle, index) });
}

object
implicit_parameters::member (const shared_record &record, int64_t offset,
                             tree type, tree field)
{
  shared_record place
      = { record.address + offset, record.parameter, record.name };
  if (field && DECL_NAME (field) && !is_from_library (field))
    place.name = (record.name == "this" || record.name == "__closure"
                      ? ""
                      : record.name + ".")
                 + name_of (field);
  auto key
      = std::tuple (place.address, place.parameter, TYPE_MAIN_VARIANT (type));
  if (auto found = m_objects.find (key); found != m_objects.end ())
    return found->second;
  int64_t size = int_size_in_bytes (type);
  if (size <= 0 || TYPE_VOLATILE (type))
    m_body.refuse (
        "it uses '" + place.name + "', "
        + (size <= 0 ? "whose size is not known" : "which is volatile"));

  object made;
  if (POINTER_TYPE_P (type))
    made = pointer_at (place, type, field);
  else if (TREE_CODE (type) == RECORD_TYPE)
    {
      made.parts = std::make_shared<compound> (
          compound{ TYPE_MAIN_VARIANT (type), place.name });
      made.parts->shared = std::make_shared<shared_record> (place);
    }
  else if (holds_data_pointers (type))
    m_body.refuse (
        "it uses '" + place.name
        + "', which is an array of pointers; use one array with subscripts");
  else if (!AGGREGATE_TYPE_P (type) && size <= 8
           && (place.parameter >= 0 || !is_written (place.address, size)))
    made.data = add_value (value_at (place, type), type, place.name);
  else if (place.parameter >= 0)
    m_body.refuse ("it uses '" + place.name
                   + "', an array in a structure that is passed by value and "
                     "holds pointers");
  else
    {
      tree element = strip_array_types (type);
      made.data = ir::element (
          add_buffer (place.address, element,
                      size / std::max<int64_t> (int_size_in_bytes (element), 1),
                      place.name),
          ir::number (0));
    }
  return m_objects[key] = made;
}

std::optional<object>
implicit_parameters::bind (size_t index)
{
  const parameter &source = m_owner.parameters[index];
  tree type = source.type;
  tree record = POINTER_TYPE_P (type) ? TREE_TYPE (type) : type;
  bool is_array
      = source.copied_class
        || (source.is_buffer ()
            && (!POINTER_TYPE_P (type)
                || (source.extent && TREE_CODE (type) == POINTER_TYPE)));
  if (source.untracked || source.kind == STARPU_GCC_OBJECT || is_array
      || TREE_CODE (record) != RECORD_TYPE
      || (!holds_data_pointers (record)
          && !(source.kind == STARPU_GCC_VALUE && POINTER_TYPE_P (type))))
    return {};
  shared_record slot = { 0, static_cast<int> (index), source.name };
  if (!POINTER_TYPE_P (type))
    return member (slot, 0, record, NULL_TREE);

  return translator::pointer_to (
      member ({ value_at (slot, type), -1, slot.name }, 0, record, NULL_TREE));
}

object
implicit_parameters::global (tree decl)
{
  for (symbol each = 0; each < static_cast<symbol> (m_atoms.size ()); each++)
    if (m_atoms[each].code == footprints::op::global
        && m_atoms[each].decl == decl && !m_atoms[each].is_untracked)
      return member ({ formula::of (each), -1, name_of (decl) }, 0,
                     TREE_TYPE (decl), NULL_TREE);
  m_body.refuse ("it uses the global '" + name_of (decl)
                 + "', which is only for the CPU");
}

void
implicit_parameters::finish ()
{
  const std::vector<footprints::region> &regions = m_owner.footprint->inferred;
  for (size_t i = 0; i < m_owner.parameters.size (); i++)
    if (parameter &each = m_owner.parameters[i];
        each.implicit_value && each.is_buffer ())
      {
        symbol root = m_atoms.root (*each.implicit_value);
        bool is_written = std::any_of (
            regions.begin (), regions.end (),
            [=] (const footprints::region &one) {
              return one.writes
                     && (one.root == root || one.shape == STARPU_GCC_ANYWHERE);
            });
        each.mode = is_written ? STARPU_GCC_READ_WRITE : STARPU_GCC_READ;
        if (each.mode == STARPU_GCC_READ)
          m_result.code.read_only.insert (m_result.parameters[i]);
      }
}

}
