/* Warnings about arguments that are too small, not registered, or not the same
   on all ranks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/caller-checker.h"

namespace starpu_gcc::paths
{

/* Whether BASE is a global that nothing can have registered so far.  */
bool
caller_checker::is_untouched_global (symbol base)
{
  tree decl = symbols[base].decl;
  return m_globals_are_unregistered && !m_ever_registered.count (base)
         && symbols[base].kind == symbol_kind::global
         && !(decl && TREE_PUBLIC (decl) && DECL_EXTERNAL (decl));
}

bool
caller_checker::is_unregistered (symbol base)
{
  auto found = m_unregistered.find (base);
  return found != m_unregistered.end ()
             ? extra_guards (found->second, here.guards).empty ()
             : is_untouched_global (base);
}

/* The runtime cannot tell one unregistered part of the heap from another.  */
void
caller_checker::check_rank_slice (const task &called,
                                  const buffer_argument &buffer, symbol base)
{
  bool follows_rank = false;
  for (const formula::term &each : buffer.bytes.address.terms ())
    for (symbol factor : each.factors)
      follows_rank |= symbols[factor].is_rank;
  location_t where = user_location ();
  if (!follows_rank || !m_file.is_distributed || !is_unregistered (base)
      || !m_file.is_news (warning_kind::rank_slice, where))
    return;
  auto_diagnostic_group group;
  if (warn (warning_kind::rank_slice, where,
            "each rank gives parameter %qs of task %qD another slice, but all "
            "ranks must make the same calls",
            buffer.declared->name.c_str (), called.function))
    inform (where,
            "call it for every slice on every rank; each call runs once");
}

void
caller_checker::check_registered (const task &called,
                                  const buffer_argument &buffer, symbol base)
{
  location_t where = user_location ();
  if (!is_unregistered (base) || in_summary ()
      || std::any_of (
          here.guards.begin (), here.guards.end (),
          [] (const guard &each) { return each.sample && !each.enters_loop; })
      || !m_file.is_news (warning_kind::unregistered, where))
    return;
  auto_diagnostic_group group;
  const char *name = buffer.declared->name.c_str ();
  if (!warn (warning_kind::unregistered, where,
             "parameter %qs of task %qD has no extent, and is given memory "
             "that is not registered",
             name, called.function))
    return;
  inform (buffer.declared->location,
          c_dialect_cxx () ? "make %qs a %<std::span%>, or use "
                             "%<#pragma starpu register%> before the call"
                           : "declare the extent of %qs in brackets, or use "
                             "%<#pragma starpu register%> before the call",
          name);
}

/* Check the extent of BUFFER against the size of the object at BASE.  */
void
caller_checker::check_fits (const task &called, const buffer_argument &buffer,
                            symbol base)
{
  const std::optional<formula> &room = symbols[base].size;
  formula offset = buffer.bytes.address - formula::of (base);
  /* A block of a matrix is named by whole rows from its first element.  */
  if (!room || !buffer.bytes.size || !here.reached
      || (buffer.factors.size () > 1 && offset != 0)
      || !is_sure (buffer.factors))
    return;
  facts known = known_facts ();
  for (const formula &factor : buffer.factors)
    {
      if (proves (known, factor.scaled (-1)))
        return;
      /* A part may well be empty, but a whole object is taken not to be. */
      if (offset == 0)
        known.push_back (factor - 1);
    }
  location_t where = user_location ();
  if (!proves (known, offset + *buffer.bytes.size - *room - 1)
      || !m_file.is_news (warning_kind::past_extent, where))
    return;
  auto_diagnostic_group group;
  const char *name = buffer.declared->name.c_str ();
  if (warn (warning_kind::past_extent, where,
            "the extent of parameter %qs of task %qD goes past the end of "
            "the memory that it is given",
            name, called.function))
    inform (buffer.declared->location, "the extent of %qs is declared here",
            name);
}

}
