/* Locals, pointers, and the ways to their parts.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polynomial.h"
#include "kernels/printer.h"

#include "translation/translator.h"

#include "generic/cxx.h"
#include "generic/debug-mode.h"
#include "translation/implicit.h"

namespace starpu_gcc::translation
{

namespace
{

constexpr HOST_WIDE_INT most_pointers_in_array = 64;
/* A longer constant array is copied from a table.  */
constexpr size_t most_elements_assigned = 32;

bool
is_pointer (tree type)
{
  return POINTER_TYPE_P (type) || NULLPTR_TYPE_P (type);
}

expr
offset_by (expr place, expr elements)
{
  return ir::element (place[0], place[1] + elements);
}

/* PLACE, with its first element if it is an array.  */
expr
decayed (expr place)
{
  return place->type->kind == ir::category::array
             ? ir::element (place, ir::number (0))
             : place;
}

/* BYTES as a number of elements of SIZE, if it plainly is one; or null.  */
expr
in_elements (expr bytes, int64_t size)
{
  ir::polynomial rest = ir::low_bytes (bytes, 8);
  expr count = rest.divide (ir::polynomial (size)).value ();
  if (rest.terms ().empty ())
    return count;
  /* GCC folds the size into both arms.  */
  expr atom = rest.terms ().front ().factors.empty ()
                  ? bytes
                  : rest.terms ().front ().factors[0];
  if (!atom.is (op::select) || rest != ir::polynomial (1, { atom }))
    return {};
  expr first = in_elements (ir::wide (atom[1]), size);
  expr second = in_elements (ir::wide (atom[2]), size);
  return first && second ? count + ir::choose (atom[0], first, second)
                         : expr ();
}

/* PLACE with a new variable for each subscript and handle, named after NAME. If
   PLACE is an element, the name of its own subscript ends with SUFFIX.  */
expr
loosen (expr place, const std::string &name, const std::string &suffix)
{
  if (place->type->is_handle ())
    return ir::variable (name, place->type, ir::storage::temporary);
  if (place.is (op::member))
    return ir::member (loosen (place[0], name, ":in"), place->value);
  if (!place.is (op::element))
    return place;
  return ir::element (
      loosen (place[0], name, ":in"),
      ir::variable (name + suffix, ir::int64 (), ir::storage::temporary));
}

/* The variable target of POINTER, which has the shape of PLACE.  */
expr
loosen (expr place, const compound &pointer)
{
  return loosen (place, pointer.name,
                 TREE_CODE (pointer.type) == REFERENCE_TYPE
                     ? ir::reference_suffix
                     : ir::pointer_suffix);
}

/* The name for FIELD of the local that is called RECORD.  */
std::string
member_name (const std::string &record, tree field)
{
  if (!DECL_NAME (field))
    return record;
  std::string name = name_of (field);
  /* GCC names a lambda's capture of `x' "__x".  */
  if (c_dialect_cxx () && LAMBDA_TYPE_P (DECL_CONTEXT (field))
      && !is_from_library (field) && name.rfind ("__", 0) == 0)
    return name == "__this" ? ":this" : name.substr (2);
  if (name[0] == '_' && is_from_library (field))
    return record + ":" + without_prefix (name);
  return record + "." + name;
}

/* List what makes the loosened SHAPE be PLACE, and tell whether anything does.
 */
bool
match (expr shape, expr place, std::vector<std::pair<expr, expr>> &settings)
{
  if (shape->type != place->type)
    return false;
  if (shape->type->is_handle ())
    settings.emplace_back (shape, place);
  else if (!shape.is (op::element) && !shape.is (op::member))
    return shape == place;
  else if (shape->code != place->code || shape->value != place->value
           || !match (shape[0], place[0], settings))
    return false;
  else if (shape.is (op::element))
    settings.emplace_back (shape[1], place[1]);
  return true;
}

}

object
translator::make_object (tree type, const std::string &name, ir::storage where)
{
  if (VOID_TYPE_P (type))
    return {};
  /* A reverse iterator's own copy constructor only copies its bytes.  */
  if (TREE_ADDRESSABLE (strip_array_types (type))
      && !debug_mode::is_otherwise_plain (type)
      && !(cxx::is_std (type, "reverse_iterator")
           && !cxx::has_destructor (type)))
    refuse ("it has an object of the class '" + type_text (type)
            + "', which is not a plain struct");
  if (is_empty_record (type))
    return {};
  if (!is_taken_apart (type))
    {
      expr data = ir::variable (name, type_of (type), where);
      emit (ir::declare (data));
      return { decayed (data) };
    }

  auto parts
      = std::make_shared<compound> (compound{ TYPE_MAIN_VARIANT (type), name });
  if (TREE_CODE (type) == RECORD_TYPE)
    for (tree field : data_fields (type))
      parts->members.emplace_back (
          field,
          make_object (TREE_TYPE (field), member_name (name, field), where));
  else if (TREE_CODE (type) == ARRAY_TYPE)
    {
      HOST_WIDE_INT count
          = int_size_in_bytes (type) / int_size_in_bytes (TREE_TYPE (type));
      if (count <= 0 || count > most_pointers_in_array)
        refuse ("it has a long array of pointers; use subscripts");
      for (HOST_WIDE_INT i = 0; i < count; i++)
        parts->members.emplace_back (
            NULL_TREE,
            make_object (TREE_TYPE (type),
                         name + "[" + std::to_string (i) + "]", where));
    }
  return { {}, parts };
}

object
translator::pointer_to (const object &target)
{
  return {
    {}, std::make_shared<compound> (compound{ ptr_type_node, "", {}, target })
  };
}

expr
translator::snapshot (expr value, const std::string &name)
{
  if (value.is (op::constant))
    return value;
  expr copy = ir::variable (name, value->type, ir::storage::temporary);
  emit (ir::assign (copy, value));
  return copy;
}

/* PLACE, such that later code does not move it.  */
expr
translator::pin (expr place)
{
  compound pointer{ ptr_type_node, ":p" };
  point (pointer, { place });
  return pointer.target->data;
}

object
translator::target_of (const object &pointer)
{
  if (!pointer.parts)
    refuse (
        "it uses a pointer that is stored in memory, or made from a number");
  compound &parts = *pointer.parts;
  /* A later statement of a loop sets it, most likely to a buffer.  */
  if (!parts.target && POINTER_TYPE_P (parts.type) && !parts.name.empty ())
    parts.target = { loosen (
        ir::element (
            ir::constant (ir::handle_to (element_type (TREE_TYPE (parts.type))),
                          0),
            ir::number (0)),
        parts) };
  if (!parts.target)
    refuse ("it uses a pointer that is stored in a struct; pass that memory as "
            "a buffer");
  return *parts.target;
}

void
translator::point (compound &pointer, const object &target)
{
  if (!pointer.target)
    pointer.target
        = target.data ? object{ loosen (target.data, pointer) } : target;
  const object &known = *pointer.target;
  expr place = target.data;
  if (place && known.data && ir::root_of (place).is (op::constant)
      && ir::is_in_buffer (place) && ir::is_in_buffer (known.data))
    {
      emit (ir::assign (ir::root_of (known.data),
                        ir::constant (ir::root_of (known.data)->type, 0)));
      return;
    }

  std::vector<std::pair<expr, expr>> settings;
  if (known.parts != target.parts || known.function != target.function
      || !known.data != !place
      || (place && !match (known.data, place, settings)))
    {
      std::string name = ir::written_part (pointer.name);
      refuse (
          (name.empty () ? "a pointer" : "the pointer '" + name + "'")
          + " may point to different locals, or to a local and to a buffer");
    }
  if (settings.size () > 2
      || (settings.size () == 2
          && ir::mentions (settings[1].second, settings[0].first)))
    for (auto &[variable, setting] : settings)
      setting = snapshot (setting);
  for (auto [variable, setting] : settings)
    if (variable != setting)
      emit (ir::assign (variable, setting));
}

/* VIEWED, or the part at its start, as an object of TYPE.  */
object
translator::view_as (object viewed, tree type)
{
  if (VOID_TYPE_P (type) || FUNC_OR_METHOD_TYPE_P (type)
      || is_empty_record (type))
    return viewed;
  while (viewed.parts)
    {
      const compound &parts = *viewed.parts;
      if (parts.shared)
        return implicit->member (*parts.shared, 0, type, NULL_TREE);
      if (is_pointer (type) ? is_pointer (parts.type)
                            : lang_hooks.types_compatible_p (
                                  parts.type, TYPE_MAIN_VARIANT (type))
                                  || (TREE_CODE (type) == ARRAY_TYPE
                                      && TREE_CODE (parts.type) == ARRAY_TYPE))
        return viewed;
      viewed = parts.members.empty () ? object ()
                                      : object (parts.members[0].second);
    }

  ir::type_ref wanted = element_type (type);
  for (expr place = viewed.data; place;)
    {
      ir::type_ref has = place->type;
      if (has == wanted
          || (has->is_integer () && wanted->is_integer ()
              && has->size == wanted->size))
        return { place };
      place = has->fields.empty () || has->fields[0].offset != 0
                  ? expr ()
                  : decayed (ir::member (place, 0));
    }
  refuse ("it reads or writes memory as another type than it has");
}

/* What is BYTES after START, for a pointer to TYPE.  */
object
translator::advance (const object &start, expr bytes, tree type)
{
  if (ir::is_constant (bytes, 0) || is_empty_record (type))
    return start;
  tree element = strip_array_types (type);
  bool counts_bytes = VOID_TYPE_P (element) || int_size_in_bytes (element) == 1;
  expr place = counts_bytes ? start.data : view_as (start, type).data;
  if (!place || !place.is (op::element))
    refuse (
        "it does arithmetic on a pointer that is not into an array of data");
  auto size = static_cast<int64_t> (place->type->size);
  expr elements = in_elements (ir::wide (bytes), size);
  if (!elements && counts_bytes)
    refuse ("it reads or writes memory as another type than it has");
  return { offset_by (place, elements ? elements
                                      : ir::wide (bytes) / ir::number (size)) };
}

object
translator::subscript (tree t)
{
  tree array_type = TREE_TYPE (TREE_OPERAND (t, 0));
  object array = evaluate (TREE_OPERAND (t, 0));
  expr index = ir::wide (value (TREE_OPERAND (t, 1)));
  if (array.parts)
    {
      const auto &members = array.parts->members;
      if (index.is (op::constant)
          && static_cast<size_t> (index->value) < members.size ())
        return members[index->value].second;
      /* The result is a copy, which assignment refuses to change.  */
      object chosen = make_object (TREE_TYPE (t), array.parts->name + "[...]",
                                   ir::storage::temporary);
      ir::statements chain;
      for (size_t i = members.size (); i-- > 0;)
        {
          ir::statements take = collect (
              [&] { store (chosen, members[i].second, TREE_TYPE (t)); });
          chain = i + 1 == members.size ()
                      ? take
                      : ir::statements{ ir::branch (
                          ir::equal (index,
                                     ir::number (static_cast<int64_t> (i))),
                          take, chain, m_where) };
        }
      ir::append (code, chain);
      return chosen;
    }

  expr place
      = advance (array,
                 index * ir::wide (value (TYPE_SIZE_UNIT (TREE_TYPE (t)))),
                 TREE_TYPE (t))
            .data;
  tree base = tree_strip_any_location_wrapper (TREE_OPERAND (t, 0));
  tree last = TYPE_DOMAIN (array_type)
                  ? TYPE_MAX_VALUE (TYPE_DOMAIN (array_type))
                  : NULL_TREE;
  if (!place || !last || index.is (op::constant)
      || (TREE_CODE (base) != ARRAY_REF && TREE_CODE (base) != INDIRECT_REF))
    return { place };
  std::vector<expr> bounded (array.data->operands.begin () + 2,
                             array.data->operands.end ());
  bounded.insert (bounded.end (),
                  { index, ir::wide (value (last)) + ir::number (1) });
  return { ir::element (place[0], place[1], bounded) };
}

object
translator::field_of (const object &record, tree field)
{
  /* An empty base may be cast back to its class.  */
  if (is_empty_record (TREE_TYPE (field)))
    return record;
  /* On a device, an iterator belongs to no container.  */
  if (debug_mode::is_bookkeeping (DECL_CONTEXT (field)))
    return evaluate (build_zero_cst (TREE_TYPE (field)));
  if (DECL_BIT_FIELD_TYPE (field))
    refuse ("it uses the bit-field '" + name_of (field)
            + "'; use masks and shifts");
  if (TYPE_REVERSE_STORAGE_ORDER (DECL_CONTEXT (field)))
    refuse ("it uses a member of a struct with another byte order");
  if (TREE_CODE (DECL_CONTEXT (field)) == UNION_TYPE)
    refuse ("it uses a member of a union");
  if (record.parts && record.parts->shared)
    return implicit->member (*record.parts->shared, int_byte_position (field),
                             TREE_TYPE (field), field);
  object whole = view_as (record, DECL_CONTEXT (field));
  if (whole.parts)
    for (const auto &[known, member] : whole.parts->members)
      if (int_byte_position (known) == int_byte_position (field))
        return member;

  if (is_pointer (TREE_TYPE (field)))
    return { {}, std::make_shared<compound> (compound{ ptr_type_node }) };
  ir::type_ref type = type_of (TREE_TYPE (field));
  for (size_t i = 0; whole.data && i < whole.data->type->fields.size (); i++)
    if (const ir::field &each = whole.data->type->fields[i];
        each.type == type
        && each.offset == static_cast<size_t> (int_byte_position (field)))
      return { decayed (ir::member (whole.data, i)) };
  refuse ("it uses the member '" + name_of (field)
          + "', whose layout devices cannot have");
}

/* Do ACTION for each index into the elements of ARRAY_TYPE.  */
void
translator::for_each_element (tree array_type,
                              const std::function<void (expr)> &action)
{
  expr index = ir::counter (":k", ir::int32 (), true);
  auto count = static_cast<int64_t> (type_of (array_type)->count);
  ir::statement loop
      = ir::count_up (index, ir::number (0), ir::number (count),
                      collect ([&] { action (ir::wide (index)); }));
  emit (loop);
  /* The loop is generated, so it has no location in the user's source.  */
  code.back ().where.location = UNKNOWN_LOCATION;
}

void
translator::store (const object &to, const object &from, tree type)
{
  if (is_empty_record (type) || VOID_TYPE_P (type))
    return;
  if (is_pointer (type))
    {
      if (!to.parts || to.parts->name.empty ())
        refuse ("it stores a pointer in memory");
      if (from.parts && !from.parts->target && from.parts->name.empty ())
        to.parts->name.clear ();
      else
        point (*to.parts, target_of (from));
      to.parts->points_to_copy |= from.parts->points_to_copy;
    }
  else if (TREE_CODE (type) == ARRAY_TYPE && to.parts && from.parts)
    for (size_t i = 0; i < to.parts->members.size (); i++)
      store (to.parts->members[i].second, from.parts->members[i].second,
             TREE_TYPE (type));
  else if (TREE_CODE (type) == RECORD_TYPE && (to.parts || from.parts))
    {
      object source = from.data ? object{ pin (from.data) } : from;
      object destination = to.data ? object{ pin (to.data) } : to;
      for (tree field : data_fields (type))
        store (field_of (destination, field), field_of (source, field),
               TREE_TYPE (field));
    }
  else if (!to.data || !from.data)
    refuse ("it copies an object that holds pointers");
  else if (ir::root_of (to.data)->where == ir::storage::table
           || !ir::is_place (to.data)
           || (ir::root_of (to.data)->where == ir::storage::parameter
               && !ir::is_in_buffer (to.data)))
    refuse ("it changes a constant");
  else if (TREE_CODE (type) == ARRAY_TYPE)
    for_each_element (type, [&] (expr index) {
      emit (ir::assign (offset_by (to.data, index),
                        offset_by (from.data, index)));
    });
  else
    emit (ir::assign (to.data, from.data));
}

void
translator::clear (const object &to, tree type)
{
  if (is_empty_record (type))
    return;
  if (is_pointer (type))
    store (to, evaluate (build_int_cst (type, 0)), type);
  else if (TREE_CODE (type) == ARRAY_TYPE && to.parts)
    for (const auto &[key, member] : to.parts->members)
      clear (member, TREE_TYPE (type));
  else if (TREE_CODE (type) == ARRAY_TYPE)
    for_each_element (type, [&] (expr index) {
      clear ({ offset_by (to.data, index) }, strip_array_types (type));
    });
  else if (RECORD_OR_UNION_TYPE_P (type))
    for (tree field : data_fields (type))
      clear (field_of (to, field), TREE_TYPE (field));
  else
    emit (ir::assign (to.data, ir::constant (type_of (type), 0)));
}

void
translator::construct (const object &to, tree constructor, tree type)
{
  bool is_array = TREE_CODE (type) == ARRAY_TYPE;
  if (!is_array)
    for (tree field : data_fields (type))
      {
        bool given = false;
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS (constructor); i++)
          given |= CONSTRUCTOR_ELT (constructor, i)->index == field;
        if (!given && !CONSTRUCTOR_NO_CLEARING (constructor)
            && !is_pointer (TREE_TYPE (field)))
          clear (field_of (to, field), TREE_TYPE (field));
      }
  else if (!to.parts
           && CONSTRUCTOR_NELTS (constructor)
                      * int_size_in_bytes (TREE_TYPE (type))
                  < int_size_in_bytes (type))
    clear (to, type);

  HOST_WIDE_INT next = 0;
  for (unsigned i = 0; i < CONSTRUCTOR_NELTS (constructor); i++)
    {
      auto [index, initial] = *CONSTRUCTOR_ELT (constructor, i);
      if (!is_array)
        {
          initialize (field_of (to, index), initial, TREE_TYPE (index));
          continue;
        }
      bool is_range = index && TREE_CODE (index) == RANGE_EXPR;
      if (index)
        next = tree_to_shwi (is_range ? TREE_OPERAND (index, 0) : index);
      for (HOST_WIDE_INT last
           = is_range ? tree_to_shwi (TREE_OPERAND (index, 1)) : next;
           next <= last; next++)
        initialize (
            to.parts
                ? to.parts->members.at (next).second
                : advance (
                    to,
                    ir::number (next * int_size_in_bytes (TREE_TYPE (type))),
                    TREE_TYPE (type)),
            initial, TREE_TYPE (type));
    }
}

void
translator::initialize (const object &to, tree initial, tree type)
{
  initial = tree_strip_any_location_wrapper (initial);
  if (TREE_CLOBBER_P (initial))
    return;
  if (AGGREGATE_TYPE_P (type) && initializer_zerop (initial))
    return clear (to, type);
  if (TREE_CODE (type) == ARRAY_TYPE && !to.parts)
    if (expr data = constant_data (initial, type))
      {
        if (data->operands.size () > most_elements_assigned
            || data[0]->type->is_aggregate ())
          return store (to, { decayed (ir::table (":initial", data)) }, type);
        for (size_t i = 0; i < data->operands.size (); i++)
          emit (ir::assign (
              offset_by (to.data, ir::number (static_cast<int64_t> (i))),
              data[i]));
        return;
      }
  if (TREE_CODE (initial) == CONSTRUCTOR)
    return construct (to, initial, type);
  object source = evaluate (initial);
  store (to, source, type);
}

}
