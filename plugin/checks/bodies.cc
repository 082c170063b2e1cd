/* Errors and warnings about what a task's footprint has turned out to be.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/bodies.h"

#include "arguments.h"
#include "footprints/effects.h"
#include "footprints/regions.h"
#include "messages.h"
#include "generic/bodies.h"
#include "generic/calls.h"

namespace starpu_gcc
{

namespace
{

using footprints::access;
using footprints::atom;
using footprints::atom_table;
using footprints::op;
using footprints::region;
using footprints::task_footprint;
using footprints::test;

void
report_reduction (const task &checked, const parameter &buffer, survey &file)
{
  auto_diagnostic_group group;
  if (!file.is_news (warning_kind::reduction_use, buffer.location)
      || !warn (warning_kind::reduction_use, buffer.obstacle->location,
                "calls of task %qD run one after another, as it does more "
                "than accumulate into its %<reduction%> buffer %qs, whose "
                "value %s",
                checked.function, buffer.name.c_str (),
                buffer.obstacle->problem))
    return;
  inform (buffer.location,
          "each call gets the real value of %qs, not a private copy; remove "
          "%<reduction%> if that is meant",
          buffer.name.c_str ());
  note_first_call (checked, file);
}

class footprint_checker
{
public:
  footprint_checker (const task &checked, survey &file)
      : m_task (checked), m_file (file), m_made (*checked.footprint),
        m_atoms (m_made.found.atoms)
  {
  }

  void
  check ()
  {
    for (const region &each : m_made.inferred)
      if (each.flags & STARPU_GCC_IS_UNTRACKED)
        check_untracked (each);
      else if (each.shape == STARPU_GCC_ANYWHERE)
        check_unbounded (each);
      else
        {
          check_extent (each);
          check_serialising (each);
        }
    for (size_t i = 0; i < m_task.parameters.size (); i++)
      if (m_task.parameters[i].mode == STARPU_GCC_WRITE)
        check_output (i);
    if (has_attribute (m_task.function, "untracked"))
      return;
    for (auto [callee, where] : m_made.found.unseen)
      check_unseen (callee, where);
    if (m_made.found.exhausted != UNKNOWN_LOCATION)
      inform (
          m_made.found.exhausted,
          "task %qD is too large to analyse in full, so its footprint is wider "
          "from here on; state it with %<#pragma starpu reads%> and %<writes%>",
          m_task.function);
  }

private:
  /* Whether nothing decides that MADE happens, but that its loops run.  */
  bool
  is_unconditional (const access &made)
  {
    return std::all_of (
        made.guards.begin (), made.guards.end (), [this] (const formula &each) {
          const atom &guard = m_atoms[each.as_symbol ()];
          return guard.code == op::drift
                 || (guard.code == op::is_natural
                     && std::any_of (guard.operands[0].terms ().begin (),
                                     guard.operands[0].terms ().end (),
                                     [this] (auto &part) {
                                       return m_atoms[part.factors[0]].code
                                              == op::counter;
                                     }));
        });
  }

  void
  check_unbounded (const region &made)
  {
    const parameter *buffer
        = made.parameter < 0 ? nullptr : &m_task.parameters[made.parameter];
    const access &origin = *made.origin;
    auto_diagnostic_group group;
    if (origin.is_stated)
      {
        error_at (origin.location,
                  "the operands of this pragma cannot be evaluated when task "
                  "%qD is called; use only its parameters, globals, what those "
                  "point to, and the counters of the loops around the pragma",
                  m_task.function);
        return;
      }
    /* A recursive task that walks a tree reads through pointers with no known
       root.  Such calls still run side by side, so there is no warning.  */
    if (!made.writes && !made.root
        && footprints::effects_of (m_task.function).is_recursive)
      return;
    /* A plain pointer may be into registered memory, which then bounds it.  */
    if ((buffer
         && (buffer->origin == STARPU_GCC_DECLARED || buffer->extent
             || buffer->kind == STARPU_GCC_VECTOR || m_file.registers_memory))
        || !m_unbounded.insert (made.root ? made.name : "").second
        || !m_file.is_news (warning_kind::unbounded, origin.location))
      return;
    std::string pointer = made.root ? "'" + made.name + "'"
                                    : "a pointer that cannot be followed";
    if (!warn (warning_kind::unbounded, origin.location,
               made.writes ? "task %qD may write anywhere through %s, so its "
                             "calls run alone"
                           : "task %qD may read anywhere through %s, so its "
                             "calls wait for all that write",
               m_task.function, pointer.c_str ()))
      return;
    if (origin.callee && origin.callee != m_task.function)
      inform (origin.location,
              find_body (written_as (origin.callee))
                  ? "the body of %qD cannot be followed here"
                  : "it is given to %qD, whose body is not in this file",
              origin.callee);
    bool is_object = made.root && m_atoms[made.root].is_reference;
    /* The pragma replaces all that was inferred about this pointer.  */
    bool writes = std::any_of (m_made.inferred.begin (), m_made.inferred.end (),
                               [&] (const region &each) {
                                 return each.writes && each.root == made.root;
                               });
    std::string statement
        = std::string ("#pragma starpu ") + (writes ? "writes " : "reads ")
          + (is_object ? "&" : "") + (made.root ? made.name : "PTR")
          + (is_object ? "" : ", COUNT");
    inform (DECL_SOURCE_LOCATION (m_task.function),
            made.root ? "state its bytes at the start of the body, with %qs"
                      : "state all its bytes at the start of the body, with "
                        "%qs, and mark the task %<untracked%>",
            statement.c_str ());
  }

  void
  check_extent (const region &made)
  {
    if (made.parameter < 0 || !(made.flags & STARPU_GCC_IS_SURE)
        || made.shape != STARPU_GCC_BYTES || !m_made.extents[made.parameter]
        || !is_unconditional (*made.origin)
        || m_task.parameters[made.parameter].origin == STARPU_GCC_STATED)
      return;
    formula start = made.address - formula::of (made.root);
    formula end = start + made.width;
    for (const region::dimension &each : made.dimensions)
      end = end + m_atoms.times (each.count - 1, each.stride);
    bool is_before = start.as_constant ().value_or (0) < 0;
    if ((!is_before
         && (end - *m_made.extents[made.parameter]).as_constant ().value_or (0)
                <= 0)
        || !m_file.is_news (warning_kind::past_extent, made.origin->location))
      return;
    const parameter &buffer = m_task.parameters[made.parameter];
    auto_diagnostic_group group;
    error_at (made.origin->location,
              "task %qD %s %s, which goes %s of its buffer %qs",
              m_task.function, made.writes ? "writes" : "reads",
              describe_region (m_atoms, made).c_str (),
              is_before ? "before the start" : "past the end",
              buffer.name.c_str ());
    inform (buffer.location,
            "the extent of %qs is declared here; correct it, or leave it out "
            "to have it inferred",
            buffer.name.c_str ());
  }

  /* Whether every call writes the same bytes.  */
  void
  check_serialising (const region &made)
  {
    bool is_same = made.writes
                   && (made.shape >= STARPU_GCC_FILE
                       || m_atoms[made.root].code == op::global);
    auto mentions = [this] (const formula &value, op code) {
      bool found = false;
      m_atoms.visit (value, [&] (symbol name) {
        return !(found |= m_atoms[name].code == code);
      });
      return found;
    };
    is_same &= !mentions (made.address, op::argument)
               && made.name.rfind ("_ZGV", 0) != 0;
    /* A vector that grows tests its own members.  */
    auto is_about_itself = [&] (const formula &truth) {
      bool is_own = mentions (truth, op::load);
      m_atoms.visit (truth, [&] (symbol name) {
        const atom &part = m_atoms[name];
        return is_own &= part.code != op::argument
                         && (part.code != op::global || name == made.root)
                         && (part.code != op::load || part.is_pointer);
      });
      return is_own;
    };
    for (const test &each : made.tests)
      /* A recursion comes to its base case in the end.  */
      is_same &= each.is_assumption
                 || (made.shape == STARPU_GCC_BYTES
                     && !mentions (each.truth, op::load)
                     && footprints::effects_of (m_task.function).is_recursive)
                 || is_about_itself (each.truth)
                 || (m_atoms[each.truth.as_symbol ()].code == op::is_natural
                     && !mentions (each.truth, op::load));
    if (!is_same || std::exchange (m_is_serialised, true)
        || !m_file.is_news (warning_kind::serialised, made.origin->location))
      return;
    auto_diagnostic_group group;
    if (!warn (warning_kind::serialised, made.origin->location,
               "calls of task %qD take turns, as each %s %s", m_task.function,
               made.shape == STARPU_GCC_BYTES ? "writes" : "uses",
               describe_region (m_atoms, made).c_str ()))
      return;
    if (const atom &root = m_atoms[made.root];
        root.code == op::global && made.shape == STARPU_GCC_BYTES)
      inform (
          DECL_SOURCE_LOCATION (root.decl),
          DECL_THREAD_LOCAL_P (root.decl)
              ? "if each thread may use its own %qD, mark that %<untracked%>"
              : "give each call its own, make %qD atomic, or pass it as a "
                "%<reduction%>",
          root.decl);
    else
      inform (DECL_SOURCE_LOCATION (m_task.function),
              "if the task does other work too, move that use to a task of its "
              "own, or to an %<untracked%> function "
              "if the order does not matter");
  }

  void
  check_untracked (const region &made)
  {
    if (m_file.is_distributed && made.writes
        && made.shape <= STARPU_GCC_ANYWHERE
        && m_file.is_news (warning_kind::untracked_write,
                           made.origin->location))
      warn (warning_kind::untracked_write, made.origin->location,
            "task %qD writes the %<untracked%> memory of %qs, which changes "
            "only on the rank that runs it",
            m_task.function, made.name.c_str ());
  }

  /* Whether the buffer INDEX is read before anything has written it.  */
  void
  check_output (size_t index)
  {
    const parameter &buffer = m_task.parameters[index];
    for (const access &each : m_made.found.accesses)
      {
        const atom &root = m_atoms[m_atoms.root (each.address)];
        bool is_own = root.code == op::argument
                      && root.parameter == static_cast<int> (index);
        if (each.writes
            && (is_own
                || (root.code != op::argument && root.code != op::global)))
          return;
        if (!is_own || each.is_stated || !each.is_certain
            || !is_unconditional (each))
          continue;
        auto_diagnostic_group group;
        if (m_file.is_news (warning_kind::output_read, buffer.location)
            && warn (
                warning_kind::output_read, each.location,
                "task %qD reads its %<output%> buffer %qs before writing it",
                m_task.function, buffer.name.c_str ()))
          {
            inform (
                buffer.location,
                "the earlier value of %qs is not brought to the task; remove "
                "%<output%> if it is needed",
                buffer.name.c_str ());
            note_first_call (m_task, m_file);
          }
        return;
      }
  }

  void
  check_unseen (tree callee, location_t where)
  {
    auto_diagnostic_group group;
    if (!has_attribute (callee, "task_implementation")
        && m_file.is_news (warning_kind::unseen, DECL_SOURCE_LOCATION (callee))
        && warn (warning_kind::unseen, where,
                 "task %qD calls %qD, whose body is not in this file; its "
                 "globals and its I/O are not ordered",
                 m_task.function, callee))
      inform (DECL_SOURCE_LOCATION (callee),
              "if it has none, declare %qD %<pure%>; or %<untracked%>, which "
              "also leaves out what its arguments point to",
              callee);
  }

  const task &m_task;
  survey &m_file;
  task_footprint &m_made;
  atom_table &m_atoms;
  std::set<std::string> m_unbounded;
  bool m_is_serialised = false;
};

}

void
check_bodies (const task &checked, survey &file)
{
  for (const parameter &each : checked.parameters)
    if (each.obstacle && each.obstacle->is_mistake)
      report_reduction (checked, each, file);
  if (checked.footprint)
    footprint_checker (checked, file).check ();
}

}
