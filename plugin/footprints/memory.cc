/* Interpreting loads and stores.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

namespace
{

/* Whether no call changes the global DECL, or needs to be ordered by it.  */
bool
is_settled (tree decl)
{
  return (TREE_READONLY (decl) && !TREE_THIS_VOLATILE (decl))
         || (DECL_ARTIFICIAL (decl) && DECL_NAME (decl)
             && !strncmp (IDENTIFIER_POINTER (DECL_NAME (decl)), "_ZTI", 4))
         || (DECL_EXTERNAL (decl) && DECL_IN_SYSTEM_HEADER (decl)
             && is_scalar (TREE_TYPE (decl)));
}

/* Widen RANGE to the integers in the constant VALUE.  The result is false if it
   has anything else, but for real numbers and pointers to what is constant.  */
bool
survey_constant (tree value, interval &range)
{
  value = bare_value (value);
  if (TREE_CODE (value) == INTEGER_CST)
    {
      int64_t number = wi::to_widest (value).to_shwi ();
      range = { std::min (range.least, number), std::max (range.most, number) };
      return true;
    }
  if (TREE_CODE (value) != CONSTRUCTOR)
    return TREE_CODE (value) == REAL_CST
           || (POINTER_TYPE_P (TREE_TYPE (value))
               && (string_value (value)
                   || FUNC_OR_METHOD_TYPE_P (TREE_TYPE (TREE_TYPE (value)))));
  for (unsigned i = 0; i < CONSTRUCTOR_NELTS (value); i++)
    if (!survey_constant (CONSTRUCTOR_ELT (value, i)->value, range))
      return false;
  return true;
}

/* The library's classes whose pointers lead to a known number of elements.  */
const struct
{
  const char *pointer;
  const char *size;
} containers[] = { { "_M_start", "_M_end_of_storage" },
                   { "_M_ptr", "_M_extent" },
                   { "_M_str", "_M_len" },
                   { "_M_array", "_M_len" },
                   { "_M_data", "_M_size" } };

}

/* Note a use of WIDTH bytes AT an address, unless that is plainly private.  */
access *
interpreter::record (const formula &at, const formula &width, bool writes,
                     starpu_gcc_shape shape, int flags)
{
  const atom &base = m_atoms[m_atoms.base (at)];
  const atom &root = m_atoms[m_atoms.root (at)];
  /* A virtual table is constant.  */
  bool is_table
      = base.code == op::load && base.decl && DECL_VIRTUAL_P (base.decl);
  bool is_shared = !is_table && base.code != op::object
                   && !(root.code == op::global && is_settled (root.decl)
                        && shape < STARPU_GCC_FILE);
  if (!m_here.is_reached || m_tasks || !(is_shared || m_watched))
    return nullptr;
  spend (2 + m_here.guards.size () / 4);
  access &added = m_found.accesses.emplace_back (
      access{ at, width, writes, shape, flags, m_here.guards });
  for (const activation &each : m_calls)
    if (&each == &m_calls.front () || !in_system_header_at (each.location))
      added.location = each.location;
  if (auto found = m_members.find ({ at, NULL_TREE });
      found != m_members.end ())
    added.member = found->second.second;
  added.element_size = std::max<int64_t> (
      root.element_size ? root.element_size : width.as_constant ().value_or (1),
      1);
  if (base.code == op::array && base.decl)
    added.element_size = std::max<int64_t> (
        int_size_in_bytes (strip_array_types (TREE_TYPE (base.decl))), 1);
  added.callee = m_callee;
  added.is_certain = !m_callee;
  added.replaced = m_stated;
  return &added;
}

/* A counter from 0 up to COUNT, which is left out.  The path is guarded by
   that.  */
formula
interpreter::counter_below (const formula &count)
{
  atom counter{ op::counter };
  counter.lows = { 0 };
  counter.range.least = 0;
  counter.is_exact = true;
  formula value = formula::of (m_atoms.add (counter));
  m_here.guards.push_back (m_atoms.at_least (count, value + 1));
  return value;
}

/* Read or write SIZE bytes AT an address, whose values are not followed.  */
void
interpreter::touch (const formula &at, const formula &size, bool writes,
                    int flags)
{
  if (writes)
    overwrite (at, size);
  if (size.as_constant () && *size.as_constant () >= 0)
    {
      record (at, size, writes, STARPU_GCC_BYTES, flags);
      return;
    }
  /* A huge size would look negative as a signed number, so it is read as
     unsigned.  */
  record (at + counter_below (m_atoms.make (op::natural, { size })), 1, writes,
          STARPU_GCC_BYTES, flags);
  m_here.guards.pop_back ();
}

/* Whether POINTER may lead to a private object, though that is not its
   base.  */
bool
interpreter::is_inexact (const formula &pointer)
{
  const atom &root = m_atoms[m_atoms.root (pointer)];
  if (root.code == op::select)
    return std::any_of (root.operands.begin () + 1, root.operands.end (),
                        [this] (const formula &each) {
                          return m_atoms[m_atoms.base (each)].code == op::object
                                 || is_inexact (each);
                        });
  return root.code == op::load
             ? is_inexact (root.operands[0])
             : root.code == op::choice
                   || (!m_atoms.root (pointer) && !pointer.as_constant ());
}

/* How the user would spell the object of TYPE AT an address.  */
std::string
interpreter::name_at (const formula &at, tree type)
{
  if (auto found = m_members.find (
          { at, is_scalar (type) ? NULL_TREE : TYPE_MAIN_VARIANT (type) });
      found != m_members.end ())
    return found->second.second;
  const atom &base = m_atoms[m_atoms.base (at)];
  if (at.as_symbol ()
      && (base.is_reference
          || (base.code == op::global
              && TREE_CODE (TREE_TYPE (base.decl)) != ARRAY_TYPE)))
    return base.name;
  return at.as_symbol () && !is_scalar (type) && base.code != op::global
                 && base.code != op::array
             ? "*" + base.name
             : base.name + "[]";
}

formula
interpreter::choice_of (std::vector<formula> values, choice_kind kind)
{
  atom choice{ op::choice };
  choice.is_pointer = true;
  choice.detail = kind;
  for (const formula &each : values)
    if (kind != of_contents)
      escape (each);
  if (!values.empty ())
    choice.name = m_atoms[m_atoms.base (values[0])].name;
  choice.lows = std::move (values);
  return formula::of (m_atoms.add (choice));
}

/* The objects that VALUE is made from may now be reached by pointers that are
   not known exactly.  */
void
interpreter::escape (const formula &value)
{
  m_atoms.visit (value, [this] (symbol name) {
    const atom &each = m_atoms[name];
    if ((each.code == op::object || name == m_found.buffer)
        && !std::exchange (m_found.objects[name].has_escaped, true))
      m_losses.push_back (name);
    return each.is_pointer && each.code != op::load;
  });
}

interpreter::cell_position
interpreter::forget_cell (state &path, cell_position position)
{
  if (m_stores)
    m_stores->push_back (position->first);
  if (symbol object = position->first.first;
      POINTER_TYPE_P (position->second.type)
      && !std::exchange (m_found.objects[object].has_loose_pointers, true))
    m_losses.push_back (object);
  return path.cells.erase (position);
}

void
interpreter::forget_object (symbol object)
{
  m_found.objects[object].is_changed = true;
  for (auto each = m_here.cells.lower_bound ({ object, INT64_MIN });
       each != m_here.cells.end () && each->first.first == object;)
    each = forget_cell (m_here, each);
}

/* Forget the values of SIZE bytes AT an address, or of any that it leads
   to.  */
void
interpreter::overwrite (const formula &at, const std::optional<formula> &size)
{
  symbol base = m_atoms.base (at);
  const atom &pointer = m_atoms[base];
  formula offset = at - formula::of (base);
  if (pointer.code == op::select)
    {
      for (const formula &each : { pointer.operands[1], pointer.operands[2] })
        if (!each.as_constant ())
          overwrite (each + offset, size);
      return;
    }
  if (m_watched)
    note_overwrite (at);
  if (pointer.code != op::object)
    {
      m_version++;
      if (!is_inexact (at))
        return;
      if (pointer.code == op::array)
        escape (pointer.operands[0]);
      spend (m_here.cells.size () / 8);
      for (auto each = m_here.cells.lower_bound ({ 0, 0 });
           each != m_here.cells.end ();)
        if (auto known = m_found.objects.find (each->first.first);
            known != m_found.objects.end () && known->second.has_escaped)
          {
            known->second.is_changed = true;
            each = forget_cell (m_here, each);
          }
        else
          ++each;
      return;
    }

  m_found.objects[base].is_changed = true;
  int64_t first = m_atoms.range (offset).least;
  int64_t limit = size ? m_atoms.range (offset + *size).most : INT64_MAX;
  for (auto each = m_here.cells.lower_bound ({ base, INT64_MIN });
       each != m_here.cells.end () && each->first.first == base
       && each->first.second < limit;)
    each = each->first.second + int_size_in_bytes (each->second.type) > first
               ? forget_cell (m_here, each)
               : std::next (each);
}

/* POINTER has been stored somewhere in what is AT an address.  */
void
interpreter::add_contents (const formula &at, const formula &pointer)
{
  if (pointer.as_constant ())
    return;
  escape (pointer);
  const atom &base = m_atoms[m_atoms.base (at)];
  if (base.code == op::object)
    {
      object_facts &facts = m_found.objects[m_atoms.base (at)];
      facts.contents.insert (pointer);
      if (!std::exchange (facts.has_loose_pointers, true))
        m_losses.push_back (m_atoms.base (at));
    }
  else if (base.code == op::select)
    for (const formula &each : { base.operands[1], base.operands[2] })
      add_contents (each, pointer);
  else if (is_inexact (at))
    m_found.pool.insert (pointer);
}

/* The value of TYPE at OFFSET in DECL, if that is a constant which says
   enough.  */
std::optional<formula>
interpreter::fetch_constant (tree decl, const formula &offset, tree type)
{
  std::optional<int64_t> at = offset.as_constant ();
  if (TREE_CODE (decl) == STRING_CST && at && *at >= 0
      && *at < TREE_STRING_LENGTH (decl) && int_size_in_bytes (type) == 1)
    return fit (TREE_STRING_POINTER (decl)[*at], type);
  if (!VAR_P (decl) || !TREE_READONLY (decl) || TREE_THIS_VOLATILE (decl)
      || !DECL_INITIAL (decl) || DECL_INITIAL (decl) == error_mark_node || at)
    return {};
  auto [known, is_new] = m_constants.try_emplace (decl);
  if (interval range = { 0, 0 };
      is_new && survey_constant (DECL_INITIAL (decl), range))
    known->second = range;
  if (!known->second)
    return {};
  if (POINTER_TYPE_P (type))
    return make_object (decl, false);
  if (TYPE_MAIN_VARIANT (strip_array_types (TREE_TYPE (decl)))
      == TYPE_MAIN_VARIANT (type))
    return m_atoms.unknown (*known->second);
  return {};
}

formula
interpreter::fetch_private (symbol object, const formula &offset, tree type)
{
  if (std::optional<int64_t> at = offset.as_constant ())
    if (auto found = m_here.cells.find ({ object, *at });
        found != m_here.cells.end ()
        && int_size_in_bytes (found->second.type) == int_size_in_bytes (type))
      return TREE_CODE (type) == BOOLEAN_TYPE
                 ? found->second.value
                 : convert (found->second.value, found->second.type, type);
  tree decl = m_atoms[object].decl;
  if (std::optional<formula> constant = fetch_constant (decl, offset, type))
    return *constant;
  if (POINTER_TYPE_P (type))
    {
      for (const formula &each : m_found.objects[object].contents)
        escape (each);
      if (!std::exchange (m_found.objects[object].has_loose_pointers, true))
        m_losses.push_back (object);
      return choice_of ({ formula::of (object) }, of_contents);
    }

  /* A load from a short table gives one of the table's values, so it lies
     within their range.  */
  interval range = { INT64_MAX, INT64_MIN };
  int64_t covered = 0;
  for (auto each = m_here.cells.lower_bound ({ object, 0 });
       each != m_here.cells.end () && each->first == place (object, covered)
       && TYPE_MAIN_VARIANT (each->second.type) == TYPE_MAIN_VARIANT (type);
       ++each)
    {
      interval held = m_atoms.range (each->second.value);
      range = { std::min (range.least, held.least),
                std::max (range.most, held.most) };
      covered += int_size_in_bytes (type);
    }
  return VAR_P (decl) && covered > 0
                 && covered == int_size_in_bytes (TREE_TYPE (decl))
             ? m_atoms.unknown (range)
             : any_value (type);
}

/* The pointer in FIELD, with what is known of its elements.  MEMBER gives the
   value of a type at an offset from it.  */
formula
interpreter::in_container (tree field,
                           const std::function<formula (int64_t, tree)> &member)
{
  tree type = TREE_TYPE (field);
  auto sibling = [&] (tree other) {
    return member (int_byte_position (other) - int_byte_position (field),
                   has_name (other, "_M_extent") ? size_type_node
                                                 : TREE_TYPE (other));
  };
  bool is_end
      = has_name (field, "_M_finish") || has_name (field, "_M_end_of_storage");
  tree start = is_end ? sibling_field (field, "_M_start") : field;
  for (auto [pointer, size] : containers)
    {
      tree sizing
          = start && DECL_IN_SYSTEM_HEADER (field) && has_name (start, pointer)
                ? sibling_field (field, size)
                : NULL_TREE;
      if (!sizing || int_size_in_bytes (TREE_TYPE (sizing)) != sizeof (void *)
          || !COMPLETE_TYPE_P (TREE_TYPE (type)))
        continue;
      formula first = sibling (start);
      auto distance_to = [&] (tree end) {
        return m_atoms.make (op::group, { sibling (end) - first });
      };
      atom array{ op::array,
                  { first, POINTER_TYPE_P (TREE_TYPE (sizing))
                               ? distance_to (sizing)
                               : m_atoms.times (sibling (sizing),
                                                size_of (TREE_TYPE (type))) } };
      array.name = m_atoms[first.as_symbol ()].name;
      array.is_untracked = m_atoms[first.as_symbol ()].is_untracked;
      /* Counting in elements shows that the difference of the two ends is a
         whole number of them.  */
      formula element = size_of (TREE_TYPE (type));
      return m_atoms.make (array)
             + (is_end ? m_atoms.times (
                    m_atoms.make (op::floor_quotient,
                                  { distance_to (field), element }),
                    element)
                       : 0);
    }
  return member (0, type);
}

/* The value of TYPE that is AT an address in shared memory when the task is
   called.  */
formula
interpreter::entry_value (const formula &at, tree type)
{
  std::string name = name_at (at, type);
  auto found = m_members.find ({ at, NULL_TREE });
  tree field = found == m_members.end () ? NULL_TREE : found->second.first;
  auto load = [&] (int64_t offset, tree loaded) {
    atom made{ op::load,
               { at + offset },
               8 * static_cast<int> (int_size_in_bytes (loaded)),
               !POINTER_TYPE_P (loaded) && TYPE_UNSIGNED (loaded),
               POINTER_TYPE_P (loaded) };
    /* A pointer that varies matters only if it can be read at the call.  */
    made.detail = !made.is_pointer
                      ? m_version
                      : m_here.versions[of_other_memory].as_symbol ();
    made.name = name;
    made.is_valid = made.is_reference = TREE_CODE (loaded) == REFERENCE_TYPE;
    made.is_untracked = made.is_pointer
                        && (m_atoms[m_atoms.base (at)].is_untracked
                            || (field && has_attribute (field, "untracked")));
    made.decl = field;
    for (tree each
         = field && offset ? TYPE_FIELDS (DECL_CONTEXT (field)) : NULL_TREE;
         each; each = DECL_CHAIN (each))
      if (TREE_CODE (each) == FIELD_DECL
          && int_byte_position (each) == int_byte_position (field) + offset)
        made.decl = each;
    describe_pointee (made, POINTER_TYPE_P (loaded) ? TREE_TYPE (loaded)
                                                    : void_type_node);
    made.location = m_calls[m_calls.size () > 1].location;
    return m_atoms.make (made);
  };
  return field && POINTER_TYPE_P (type) && POINTER_TYPE_P (TREE_TYPE (field))
             ? in_container (field, load)
             : load (0, type);
}

/* The value of TYPE AT an address, with no note of the access.  */
formula
interpreter::fetch (const formula &at, tree type)
{
  if (!is_held (type) || !m_here.is_reached)
    return 0;
  if (std::optional<formula> value
      = m_watched ? fetch_watched (at, type) : std::nullopt)
    return *value;
  symbol base = m_atoms.base (at);
  formula offset = at - formula::of (base);
  const atom &pointer = m_atoms[base];
  if (pointer.code == op::object)
    return fetch_private (base, offset, type);
  if (pointer.code == op::select && pointer.depth < 12)
    {
      if (pointer.operands[1] == 0 || pointer.operands[2] == 0)
        return fetch (pointer.operands[1] + pointer.operands[2] + offset, type);
      return m_atoms.make (op::select,
                           { pointer.operands[0],
                             fetch (pointer.operands[1] + offset, type),
                             fetch (pointer.operands[2] + offset, type) });
    }
  if (!base || TYPE_VOLATILE (type) || TYPE_ATOMIC (type))
    return any_value (type);
  if (pointer.code == op::global)
    if (std::optional<formula> constant
        = fetch_constant (pointer.decl, offset, type))
      return *constant;
  if (auto number = m_found.cells.find (m_atoms.flatten (at));
      number != m_found.cells.end ())
    if (auto found = m_here.cells.find ({ -number->second, 0 });
        found != m_here.cells.end ())
      {
        m_found.forwarded.insert (number->first);
        return convert (found->second.value, found->second.type, type);
      }
  if (m_last_store.first == at && m_last_store.second.second == m_version
      && POINTER_TYPE_P (type))
    return m_last_store.second.first;
  return entry_value (at, type);
}

formula
interpreter::read (const formula &at, tree type)
{
  if (m_watched && is_held (type))
    record_value (at, type, false, 0);
  else
    record (at, size_of (type), false, STARPU_GCC_BYTES,
            (TYPE_ATOMIC (type) ? STARPU_GCC_IS_ATOMIC : 0)
                | (POINTER_TYPE_P (type) ? STARPU_GCC_HAS_POINTERS : 0));
  return fetch (at, type);
}

/* Put VALUE, of TYPE, AT an address that may be private.  */
void
interpreter::store (const formula &at, tree type, const formula &value)
{
  if (is_held (type) && TREE_CODE (type) == COMPLEX_TYPE)
    return write_watched (at, type, value);
  symbol base = m_atoms.base (at);
  std::optional<int64_t> offset = (at - formula::of (base)).as_constant ();
  if (m_atoms[base].code == op::object && m_atoms.is_derived (value))
    m_found.objects[base].holds_derived = true;
  bool is_exact = offset && m_atoms[base].code == op::object;
  if (is_exact)
    if (auto old = m_here.cells.find ({ base, *offset });
        old != m_here.cells.end ()
        && int_size_in_bytes (old->second.type) == int_size_in_bytes (type))
      m_here.cells.erase (old);
  overwrite (at, size_of (type));
  if (is_exact && m_stores)
    m_stores->emplace_back (base, *offset);
  if (is_exact && is_held (type))
    m_here.cells[{ base, *offset }] = { value, type };
  /* An integer may come back as a pointer, through a union or memcpy.  */
  if (!POINTER_TYPE_P (type) && (!is_followed (type) || !m_atoms.base (value)))
    return;
  if (!is_exact)
    return add_contents (at, value);
  object_facts &facts = m_found.objects[base];
  facts.contents.insert (value);
  if (facts.has_loose_pointers || facts.has_escaped)
    escape (value);
}

void
interpreter::write (const formula &at, tree type, const formula &value)
{
  if (!m_here.is_reached)
    return;
  if (m_watched)
    return write_watched (at, type, value);
  access *made = record (at, size_of (type), true, STARPU_GCC_BYTES,
                         POINTER_TYPE_P (type) ? STARPU_GCC_HAS_POINTERS : 0);
  const atom &base = m_atoms[m_atoms.base (at)];
  if (base.code == op::object || is_inexact (at))
    return store (at, type, value);
  /* A real number changes nothing that is followed.  */
  if (!is_followed (type))
    return;
  m_version++;
  if (!POINTER_TYPE_P (type))
    return;
  escape (value);
  formula plain = m_atoms.flatten (at);
  if (m_atoms.rank (plain) != 0 || base.code == op::select)
    {
      m_last_store = { at, { value, m_version } };
      return;
    }
  int number = m_found.cells.try_emplace (plain, m_found.cells.size () + 1)
                   .first->second;
  m_shared_cells.try_emplace (number, at, type);
  m_here.cells[{ -number, 0 }] = { value, type };
  if (m_stores)
    m_stores->emplace_back (-number, 0);
  if (made)
    made->cell = number;
}

}
