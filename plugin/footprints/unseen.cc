/* Calls that are not followed.
   SPDX-License-Identifier: GPL-3.0-or-later

   Such a function may use all that its arguments lead to.  If it has a body,
   its `effects' say what else.  */

#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/bodies.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

namespace
{

/* Pointers are followed from an argument through this many objects.  */
constexpr int deepest_pointer = 4;

/* Whether argument INDEX of CALL is the address of a member that is a
   number.  */
bool
names_one_member (tree call, size_t index)
{
  tree argument = call_argument (call, index);
  return argument && TREE_CODE (argument) == ADDR_EXPR
         && TREE_CODE (TREE_OPERAND (argument, 0)) == COMPONENT_REF
         && INTEGRAL_TYPE_P (TREE_TYPE (TREE_OPERAND (argument, 0)));
}

}

/* The vector of TYPE AT an address is used as a whole.  */
void
interpreter::pass_vector (const formula &at, tree type, bool writes,
                          bool may_store, int depth)
{
  cxx::container elements = *cxx::as_container (type);
  std::vector<std::pair<formula, tree>> pointers;
  std::string whole = name_at (at, type);
  for_each_scalar (
      type, [&] (int64_t offset, tree part, tree field, const std::string &) {
        name_member (at + offset, field, whole, "");
        if (POINTER_TYPE_P (part) && DECL_NAME (field)
            && !strstr (IDENTIFIER_POINTER (DECL_NAME (field)), "iterators"))
          pointers.emplace_back (at + offset, part);
      });
  formula first
      = anywhere_in (read (at + elements.pointer_offset, ptr_type_node));
  for (const auto &[place, part] : pointers)
    read (place, part);
  touch (first, size_of (elements.element), writes,
         holds_data_pointers (elements.element) ? STARPU_GCC_HAS_POINTERS : 0);
  pass_members (first, elements.element, writes, may_store, depth + 1);
  /* Whatever storage it has now is either new, or was just counted as
     written.  */
  formula storage = make_object (type, false);
  if (writes && borrows_memory (type))
    add_contents (storage, m_atoms.wild_pointer ());
  if (writes)
    for (const auto &[place, part] : pointers)
      write (place, part, anywhere_in (storage));
}

/* The callee may follow the pointers in the TYPE AT an address, which may be
   shared.  It WRITES that object, or not.  */
void
interpreter::pass_members (const formula &at, tree type, bool writes,
                           bool may_store, int depth)
{
  if (!holds_data_pointers (type))
    return;
  if (is_std_string (type))
    return use_text (at, writes);
  if (depth >= deepest_pointer || is_inexact (at))
    {
      record (choice_of ({ at }, of_reachable), 1,
              may_store && (writes || holds_data_pointers (type, true)));
      return;
    }
  if (cxx::as_container (type).value_or (cxx::container{}).kind
      == cxx::container::vector)
    return pass_vector (at, type, writes, may_store, depth);
  if (POINTER_TYPE_P (type))
    return pass_pointer (fetch (at, type), type, may_store, depth + 1);
  if (TREE_CODE (type) == ARRAY_TYPE)
    return pass_members (anywhere_in (at), TREE_TYPE (type), writes, may_store,
                         depth);

  /* A library's container changes its own nodes only when it is itself
     changed.  */
  if (!writes && TYPE_NAME (type) && DECL_P (TYPE_NAME (type))
      && DECL_IN_SYSTEM_HEADER (TYPE_NAME (type)) && c_dialect_cxx ()
      && !borrows_memory (type) && !cxx::is_std (type, "unique_ptr")
      && !cxx::is_std (type, "shared_ptr"))
    may_store = false;
  std::string whole = name_at (at, type);
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL && !has_attribute (field, "untracked")
        && !DECL_VIRTUAL_P (field) && holds_data_pointers (TREE_TYPE (field)))
      {
        formula member = at
                         + (TREE_CODE (DECL_FIELD_OFFSET (field)) == INTEGER_CST
                                ? int_byte_position (field)
                                : m_atoms.unknown ());
        m_members[{ member, is_scalar (TREE_TYPE (field))
                                ? NULL_TREE
                                : TYPE_MAIN_VARIANT (TREE_TYPE (field)) }]
            = { field, member_name (whole, field) };
        pass_members (member, TREE_TYPE (field), writes, may_store, depth);
      }
}

/* POINTER, of TYPE, is into a private object.  IS_SINGLE says that just one
   object there is meant.  */
void
interpreter::pass_private (const formula &pointer, tree type, bool is_single,
                           bool may_store, int depth)
{
  symbol object = m_atoms.base (pointer);
  tree pointee = TREE_TYPE (type);
  std::optional<int64_t> first
      = (pointer - formula::of (object)).as_constant ();
  int64_t size = is_single && first ? int_size_in_bytes (pointee) : -1;
  if (TREE_CODE (m_atoms[object].decl) == FUNCTION_DECL
      && FUNC_OR_METHOD_TYPE_P (pointee))
    return apply_effects (m_atoms[object].decl);
  bool may_hold_pointers = VOID_TYPE_P (pointee) || !COMPLETE_TYPE_P (pointee)
                           || holds_data_pointers (pointee);
  std::vector<cell> inner;
  for (auto each = m_here.cells.lower_bound ({ object, INT64_MIN });
       each != m_here.cells.end () && each->first.first == object; ++each)
    if (POINTER_TYPE_P (each->second.type)
        && (size < 0 ? may_hold_pointers
                     : each->first.second >= *first
                           && each->first.second < *first + size))
      inner.push_back (each->second);
  if (may_hold_pointers
      && (m_found.objects[object].has_loose_pointers
          || (depth >= deepest_pointer && !inner.empty ())))
    record (
        choice_of ({ choice_of ({ formula::of (object) }, of_contents) },
                   of_anything),
        1,
        may_store
            && (VOID_TYPE_P (pointee) || holds_data_pointers (pointee, true)));
  if (may_store && !TYPE_READONLY (strip_array_types (pointee)))
    {
      overwrite (pointer,
                 size < 0 ? std::nullopt : std::optional<formula> (size));
      if (size < 0)
        forget_object (object);
      if (may_hold_pointers
          && (!COMPLETE_TYPE_P (pointee) || borrows_memory (pointee)))
        m_changed.push_back (pointer);
    }
  if (depth < deepest_pointer)
    for (const cell &each : inner)
      pass_pointer (each.value, each.type, may_store, depth + 1);
}

void
interpreter::pass_pointer (const formula &pointer, tree type, bool may_store,
                           int depth)
{
  if (pointer.as_constant ())
    return;
  spend (4);
  tree pointee = TREE_TYPE (type);
  bool writes = may_store && !TYPE_READONLY (strip_array_types (pointee));
  /* A reference leads to one object, as does `this'.  */
  bool is_single = COMPLETE_TYPE_P (pointee) && !cxx::is_polymorphic (pointee)
                   && (TREE_CODE (type) == REFERENCE_TYPE
                           ? AGGREGATE_TYPE_P (pointee) || !m_callee
                                 || is_from_library (m_callee)
                           : depth < 0);
  const atom &base = m_atoms[m_atoms.base (pointer)];
  if (std::optional<starpu_gcc_shape> shape = stream_shape (pointee))
    return use_stream (pointer, *shape);
  if (base.code == op::object)
    return pass_private (pointer, type, is_single, may_store,
                         std::max (depth, 0));
  if (FUNC_OR_METHOD_TYPE_P (pointee))
    return;
  if (is_single && is_std_string (pointee))
    return use_text (pointer, writes);

  formula at = is_single ? pointer : anywhere_in (pointer);
  pass_members (at, pointee, writes, may_store, std::max (depth, 0));
  if (!is_single
      || cxx::as_container (pointee).value_or (cxx::container{}).kind
             != cxx::container::vector)
    touch (at, COMPLETE_TYPE_P (pointee) ? size_of (pointee) : 1, writes,
           holds_data_pointers (pointee) ? STARPU_GCC_HAS_POINTERS : 0);
  if (writes && is_inexact (at)
      && (VOID_TYPE_P (pointee) || borrows_memory (pointee)))
    m_changed.push_back (at);
}

/* A callee that MAY_STORE, or not, gets VALUE of TYPE.  With a DEPTH of -1 it
   is `this'.  */
void
interpreter::pass_value (const formula &value, tree type, bool may_store,
                         int depth)
{
  if (POINTER_TYPE_P (type))
    pass_pointer (value, type, may_store, depth);
  else if (AGGREGATE_TYPE_P (type))
    pass_pointer (value, build_reference_type (type), may_store, 0);
  else if (is_followed (type) && m_atoms.base (value))
    pass_pointer (value, ptr_type_node, may_store, 0);
}

/* Make the uses that FUNCTION may make by itself.  */
void
interpreter::apply_effects (tree function)
{
  const effects &made = effects_of (function);
  for (tree each : made.unseen)
    m_found.unseen.emplace_back (each, m_calls.back ().location);
  for (int digit : made.states)
    use_state (digit);
  for (tree each : made.globals)
    {
      if (DECL_ARTIFICIAL (each) || has_attribute (each, "untracked"))
        continue;
      tree type = TREE_TYPE (each);
      formula at = address_of_variable (each);
      if (std::optional<starpu_gcc_shape> shape = stream_shape (type))
        {
          use_stream (at, *shape);
          continue;
        }
      bool writes = made.written.count (each) && !TREE_READONLY (each);

      if (TREE_READONLY (each)
          && fetch_constant (each, m_atoms.unknown (), ptr_type_node))
        continue;
      pass_members (at, type, writes, made.stores, 0);
      touch (COMPLETE_TYPE_P (type) ? at : anywhere_in (at),
             COMPLETE_TYPE_P (type) ? size_of (type) : 1, writes,
             holds_data_pointers (type) ? STARPU_GCC_HAS_POINTERS : 0);
    }
}

formula
interpreter::summarize (const call_site &site)
{
  tree function = site.function;
  tree type = site.call == function ? void_type_node : TREE_TYPE (site.call);
  bool has_body = function && find_body (written_as (function));
  bool is_library = function && is_from_library (function);
  bool is_const = function && TREE_READONLY (function) && !has_body;
  bool may_store = has_body
                       ? effects_of (function).stores
                       : !function || !(is_const || DECL_PURE_P (function));
  /* Steps may have run out, and what follows is bounded by its types.  */
  size_t most_steps = std::exchange (m_most_steps, SIZE_MAX / 2);
  tree outer = std::exchange (m_callee, function);
  size_t first = m_found.accesses.size ();
  tree called
      = site.call == function ? NULL_TREE : called_expression (site.call);
  bool is_method = TREE_CODE (function ? TREE_TYPE (function)
                              : called ? TREE_TYPE (TREE_TYPE (called))
                                       : void_type_node)
                   == METHOD_TYPE;
  m_changed.clear ();
  std::vector<formula> given;
  for (size_t i = 0; i < site.arguments.size () && !is_const; i++)
    {
      tree each = site.types[i];
      bool is_single = (i == 0 && is_method)
                       || (called && names_one_member (site.call, i));
      pass_value (site.arguments[i], each, may_store, is_single ? -1 : 0);
      if (POINTER_TYPE_P (each) || AGGREGATE_TYPE_P (each))
        given.push_back (site.arguments[i]);
    }
  if (function)
    apply_effects (function);
  else if (called)
    for (tree each : possible_callees (site.call))
      apply_effects (each);
  for (size_t i = first; i < m_found.accesses.size (); i++)
    m_found.accesses[i].is_certain = false;
  m_version++;

  /* A pointer that a library function leaves behind must come from its
     arguments, unless the function uses globals or has no body here.  */
  auto any_pointer = [&] {
    if (!is_library || !has_body || !effects_of (function).globals.empty ())
      return is_const && is_library ? make_object (site.call, false)
                                    : m_atoms.wild_pointer ();
    given.push_back (make_object (site.call, false));
    return choice_of (given, of_anything);
  };
  formula result = any_value (is_scalar (type) ? type : NULL_TREE);
  if (POINTER_TYPE_P (type))
    result = function
                     && (DECL_IS_MALLOC (function)
                         || (is_library && !has_body && given.empty ()))
                 ? make_object (site.call, false)
                 : any_pointer ();
  if (site.into)
    {
      touch (*site.into, size_of (type), true);
      if (borrows_memory (type))
        m_changed.push_back (*site.into);
    }
  for (const formula &each : std::exchange (m_changed, {}))
    add_contents (each, any_pointer ());
  m_callee = outer;
  m_most_steps = most_steps;
  return result;
}

}
