/* Interpreting memory, calls and loops while a reduction's buffer is watched.
   SPDX-License-Identifier: GPL-3.0-or-later

   The invariant is that a derived value never turns into a plain unknown
   without a trace.  Either the result is derived too, or an access records
   where the value went, or the object that held it is marked as read blindly.

   Two loads from one address are the same atom only if the memory has the same
   "version" at both.  A path has one version for the watched buffer and one for
   all other shared memory, and each private object has its own.  */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/loop-run.h"

#include "footprints/derived.h"
#include "frontend/markers.h"
#include "library/types.h"
#include "generic/debug-mode.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

namespace
{

/* The bytes of TYPE that are not padding.  */
int64_t
data_size (tree type)
{
  if (TREE_CODE (type) == ARRAY_TYPE && int_size_in_bytes (type) > 0)
    return int_size_in_bytes (type) / int_size_in_bytes (TREE_TYPE (type))
           * data_size (TREE_TYPE (type));
  if (TREE_CODE (type) != RECORD_TYPE)
    return int_size_in_bytes (type);
  int64_t size = 0;
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL)
      size += data_size (TREE_TYPE (field));
  return size;
}

/* Whether a value that was stored as type A can be read back as type B.  */
bool
is_same_representation (tree a, tree b)
{
  return int_size_in_bytes (a) == int_size_in_bytes (b)
         && (is_followed (a) ? is_followed (b)
                             : TYPE_MODE (a) == TYPE_MODE (b));
}

/* Whether a call of FUNCTION makes no difference to a correct program.  */
bool
is_inert (tree function)
{
  using namespace debug_mode;
  return function && is_from_library (function)
         && (has_name (function, task_marker)
             || has_name (function, parallel_marker)
             || library_name (function) == "prefetch" || always_holds (function)
             || only_copies (function)
             || is_bookkeeping (DECL_CONTEXT (function)));
}

}

/* Record an event of some KIND that concerns VALUE.  */
access *
interpreter::record_use (use_kind kind, const formula &value)
{
  access *made = record (0, 0, false);
  if (made)
    {
      made->kind = kind;
      made->value = value;
    }
  return made;
}

/* VALUE is used in a way that is not followed.  */
void
interpreter::lose (const formula &value)
{
  if (m_watched && m_atoms.is_derived (value))
    record_use (use_kind::loss, value);
}

/* Some bytes AT an address are about to change.  */
void
interpreter::note_overwrite (const formula &at)
{
  if (m_atoms.root (at) == m_found.buffer)
    {
      m_here.versions[of_buffer] = m_atoms.unknown ();
      return;
    }
  if (symbol base = m_atoms.base (at); m_atoms[base].code == op::object)
    {
      object_facts &facts = m_found.objects[base];
      facts.version = ++m_version;
      facts.holds_derived |= any_derived (m_atoms, m_here.guards);
      if (!facts.has_escaped)
        return;
    }
  m_here.versions[of_other_memory] = m_atoms.unknown ();
}

/* The value of TYPE AT an address, unless the usual way to fetch it will do. */
std::optional<formula>
interpreter::fetch_watched (const formula &at, tree type)
{
  spend (1);
  symbol base = m_atoms.base (at);
  const atom &pointer = m_atoms[base];
  formula offset = at - formula::of (base);
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return exact (
        COMPLEX_EXPR, type,
        { fetch (at, TREE_TYPE (type)),
          fetch (at + size_of (TREE_TYPE (type)), TREE_TYPE (type)) });
  if (pointer.code == op::select)
    return m_atoms.make (op::select,
                         { pointer.operands[0],
                           fetch (pointer.operands[1] + offset, type),
                           fetch (pointer.operands[2] + offset, type) });
  if (m_atoms.root (at) == m_found.buffer)
    return exact (ARRAY_REF, type,
                  { m_atoms.flatten (at), m_here.versions[of_buffer] });

  int64_t own_version = 0;
  if (pointer.code == op::object)
    {
      if (auto found = m_here.cells.find ({ base, offset.constant_term () });
          offset.as_constant () && found != m_here.cells.end ()
          && is_same_representation (found->second.type, type))
        return {};
      m_found.objects[base].is_read_blindly = true;
      own_version = m_found.objects[base].version;
    }
  else if (is_inexact (at))
    escape (at);
  if (POINTER_TYPE_P (type))
    return {};
  if (TYPE_VOLATILE (type) || TYPE_ATOMIC (type))
    return any_value (type);
  return exact (
      MEM_REF, type,
      { m_atoms.flatten (at), m_here.versions[of_other_memory], own_version });
}

/* Record that VALUE, of TYPE, is read from or written AT an address.  */
void
interpreter::record_value (const formula &at, tree type, bool writes,
                           const formula &value)
{
  symbol base = m_atoms.base (at);
  const atom &pointer = m_atoms[base];
  if (pointer.code == op::select)
    {
      for (const formula &each : { pointer.operands[1], pointer.operands[2] })
        record_value (each + at - formula::of (base), type, writes, value);
      return;
    }
  if (pointer.code == op::object && !m_atoms.is_derived (at))
    return;
  formula replaced
      = writes && m_atoms.root (at) == m_found.buffer ? fetch (at, type) : 0;
  if (access *made = record (at, size_of (type), writes))
    {
      made->kind = use_kind::value;
      made->value = value;
      made->replaced_value = replaced;
    }
}

void
interpreter::write_watched (const formula &at, tree type, const formula &value)
{
  symbol base = m_atoms.base (at);
  const atom &pointer = m_atoms[base];
  auto write_through = [&] (int arm) {
    return [&, arm] {
      write (pointer.operands[arm] + at - formula::of (base), type, value);
    };
  };
  if (!is_held (type))
    touch (at, size_of (type), true);
  else if (TREE_CODE (type) == COMPLEX_TYPE)
    for (int index : { 0, 1 })
      write (at + size_of (TREE_TYPE (type)).scaled (index), TREE_TYPE (type),
             complex_part (value, type, index));
  else if (pointer.code == op::select)
    branch (pointer.operands[0], write_through (1), write_through (2));
  else
    {
      record_value (at, type, true, value);
      store (at, type, value);
      /* A pointer in shared memory may lead to an object that has escaped.  */
      if (m_atoms[m_atoms.root (at)].code == op::load)
        overwrite (m_atoms.wild_pointer (), {});
    }
}

/* Copy an object of TYPE member by member, if all its members can be followed.
   The result is whether they can.  */
bool
interpreter::copy_watched (const formula &to, const formula &from, tree type)
{
  std::vector<std::tuple<int64_t, tree, formula>> members;
  int64_t covered = 0;
  std::string whole = name_at (from, type);
  for_each_scalar (type, [&] (int64_t offset, tree part, tree field,
                              const std::string &name) {
    name_member (from + offset, field, whole, name);
    members.emplace_back (offset, part, read (from + offset, part));
    covered += int_size_in_bytes (part);
  });
  if (covered != data_size (type))
    return false;
  for (const auto &[offset, part, value] : members)
    write (to + offset, part, value);
  return true;
}

/* VALUE, of TYPE, goes to code that is not followed: CALLEE, if that is
   known.  */
void
interpreter::hand_over (const formula &value, tree type, tree callee)
{
  bool is_address = POINTER_TYPE_P (type) || AGGREGATE_TYPE_P (type)
                    || m_atoms.base (value);
  if (!is_address && !m_atoms.is_derived (value))
    return;
  if (access *made = record_use (use_kind::argument, value))
    {
      made->callee = callee;
      made->writes = !POINTER_TYPE_P (type)
                     || !TYPE_READONLY (strip_array_types (TREE_TYPE (type)));
    }
  /* The program's own code may keep any pointer that it is given.  */
  bool may_keep = !callee || !is_from_library (callee);
  if (is_address)
    for (symbol each : reachable_bases (m_found, value))
      if (each == m_found.buffer || (may_keep && each != m_container))
        escape (formula::of (each));
}

/* Code that is not followed runs here: CALLEE, if that is known.  */
void
interpreter::note_unfollowed (tree callee)
{
  record_use (use_kind::call, 0);
  m_here.versions[of_other_memory] = m_atoms.unknown ();
  if (!(callee && is_from_library (callee)))
    overwrite (m_atoms.wild_pointer (), {});
  if (m_found.objects[m_found.buffer].has_escaped)
    m_here.versions[of_buffer] = m_atoms.unknown ();
}

/* Like `dispatch'.  If the call is not followed, the accesses that it makes are
   replaced by a list of what it is given.  */
formula
interpreter::dispatch_watched (call_site &site)
{
  if (std::optional<formula> result = call_exactly (site))
    return *result;
  size_t accesses = m_found.accesses.size ();
  auto first_cell = [this] (symbol object) {
    return m_here.cells.lower_bound ({ object, INT64_MIN });
  };
  std::map<place, cell> container;
  if (m_container)
    container.insert (first_cell (m_container), first_cell (m_container + 1));
  m_followed_call = NULL_TREE;
  formula result = dispatch (site);
  tree function = site.function;
  if (std::exchange (m_followed_call, NULL_TREE) == site.call
      || is_inert (function))
    return result;

  m_found.accesses.resize (accesses);
  /* A task may not resize its buffer, so the container's pointers keep their
     values across the call.  */
  m_here.cells.merge (container);
  std::string name = library_name (function);
  bool fills = (name == "memset" || name == "memcpy" || name == "memmove")
               && site.arguments.size () == 3;
  bool prints = !name.empty () && !site.types.empty ()
                && (stdarg_p (TREE_TYPE (function))
                    || (POINTER_TYPE_P (site.types[0])
                        && stream_shape (TREE_TYPE (site.types[0]))));
  if (access *made = fills ? record (site.arguments[0], 1, true) : nullptr)
    made->is_zeroing = name == "memset" && site.arguments[1] == 0;
  for (size_t i = fills; i < site.arguments.size (); i++)
    if (prints && !POINTER_TYPE_P (site.types[i]) && is_scalar (site.types[i]))
      record_use (use_kind::output, site.arguments[i]);
    else
      hand_over (site.arguments[i], site.types[i], function);
  note_unfollowed (function);
  return result;
}

/* T is a construct that the interpreter does not know, such as one of OpenMP's.
   Treat it as a call that is given every local which it names.  */
formula
interpreter::skip_watched (tree t)
{
  std::vector<formula> named;
  walk_in_order (t, [&] (tree each) {
    tree_code code = TREE_CODE (each);
    if (is_another_name (each) || code == LABEL_DECL || code == RETURN_EXPR
        || code == BREAK_STMT || code == CONTINUE_STMT)
      throw lost ();
    if (code == PARM_DECL || (VAR_P (each) && !is_global_var (each)))
      named.push_back (address_of_variable (each));
    return true;
  });
  for (const formula &each : named)
    {
      hand_over (each, ptr_type_node, NULL_TREE);
      add_contents (each, m_atoms.wild_pointer ());
    }
  note_unfollowed (NULL_TREE);
  return any_value (TREE_TYPE (t));
}

/* The path OTHER is being merged INTO ours.  IS_OURS and IS_THEIRS are their
   own guards, and CHOOSES tells them apart.  The result is a truth value that
   does so too, and which keeps what a check of the buffer must know.  */
formula
interpreter::merge_watched (state &into, const state &other,
                            const formula &is_ours, const formula &is_theirs,
                            const formula &chooses)
{
  for (size_t i = 0; i < into.versions.size (); i++)
    if (into.versions[i] != other.versions[i])
      into.versions[i] = m_atoms.unknown ();
  if (chooses != is_ours)
    m_atoms[chooses.as_symbol ()].is_derived
        = any_derived (m_atoms, { is_ours, is_theirs });
  else if (tests_for_nan (m_atoms, is_theirs)
           && !tests_for_nan (m_atoms, is_ours))
    return m_atoms.negation (is_theirs);
  return chooses;
}

/* How a loop changes a cell from BEFORE to AFTER, if that concerns a real or a
   derived value.  */
std::optional<interpreter::change>
interpreter::watched_change (const cell &before, const cell &after)
{
  if (!is_same_representation (before.type, after.type))
    return change::vanishes;
  if (any_derived (m_atoms, { before.value, after.value }))
    return before.type == after.type || holds_all_of (before.type, after.type)
                   || POINTER_TYPE_P (before.type)
               ? change::carries_derived
               : change::vanishes;
  if (!is_followed (before.type))
    return change::varies;
  return {};
}

/* The path is at the end of an iteration of RUN, which is about to be
   finished.  */
void
interpreter::finish_watched_loop (loop_run &run)
{
  auto own_guards = [&] (const state &path) {
    return std::vector (path.guards.begin ()
                            + static_cast<ptrdiff_t> (std::min (
                                run.entry.guards.size (), path.guards.size ())),
                        path.guards.end ());
  };
  /* Nothing after the loop says how it was left, so that may not depend on the
     buffer.  A `break' from a loop that never repeats is a plain branch.  */
  bool is_exit_derived = m_atoms.is_derived (run.test);
  for (size_t i = run.first_jump; i < m_jumps.size (); i++)
    {
      state &path = m_jumps[i].path;
      is_exit_derived
          |= (m_here.is_reached || m_jumps[i].target != run.loop.statement)
             && any_derived (m_atoms, own_guards (path));
      for (size_t k = 0; k < path.versions.size (); k++)
        if (path.versions[k] == run.start.versions[k]
            && (!m_here.is_reached || m_here.versions[k] == path.versions[k]))
          path.versions[k] = run.entry.versions[k];
    }
  if (is_exit_derived)
    {
      state last = std::exchange (m_here, run.entry);
      record_use (use_kind::loss, 0);
      m_here = std::move (last);
    }

  formula nan_tests = 1;
  for (const formula &each : own_guards (m_here))
    if (tests_for_nan (m_atoms, each) && !m_atoms.is_derived (each))
      nan_tests = m_atoms.make (op::both, { nan_tests, each });
  for (const loop_run::variable &each : run.variables)
    if (m_atoms[each.moving].is_derived)
      m_atoms[each.moving].operands
          = { each.first,
              m_here.is_reached ? m_here.cells.at (each.where).value
                                : each.start,
              nan_tests };
}

}
