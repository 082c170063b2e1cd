/* The warning about a body that goes outside a buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/body-checker.h"

#include "checks/fix-its.h"

namespace starpu_gcc::paths
{

facts
body_checker::facts_here ()
{
  facts known = known_facts ();
  known.insert (known.end (), m_extents.begin (), m_extents.end ());
  return known;
}

bool
body_checker::is_made_of_extents (const formula &value)
{
  std::set<symbol> sizes = symbols.sources (m_extents);
  size_t count = sizes.size ();
  symbols.collect (value, sizes);
  return sizes.size () == count;
}

void
body_checker::check_extent (const traced_buffer &buffer,
                            const memory_access &access)
{
  const byte_run &extent = buffer.argument.bytes;
  /* What has no extent may be anywhere in its registration.  */
  if (!extent.size || !access.bytes.size || !is_sure (m_extents))
    return;
  facts known = facts_here ();
  if (access.may_be_empty)
    {
      if (proves (known, access.bytes.size->scaled (-1)))
        return;
      known.push_back (*access.bytes.size - 1);
    }
  /* A loop over an extent is there to run more than once.  */
  for (const running_loop &each : loops)
    if (each.in_last_sample && is_made_of_extents (each.repeats)
        && !proves (known, formula (-1) - each.repeats))
      known.push_back (each.repeats);
  formula offset = access.bytes.address - extent.address;
  bool before = proves (known, formula (-1) - offset);
  if (!before
      && !proves (known, offset + *access.bytes.size - *extent.size - 1))
    return;
  if (!m_file.is_news (warning_kind::past_extent, user_location ()))
    return;

  auto_diagnostic_group group;
  if (!warn (warning_kind::past_extent, user_location (),
             "task %qD %s %s of its buffer %qs", m_task.function,
             access.kind == memory_access::read ? "reads" : "writes",
             before ? "before the start" : "past the end", buffer.name ()))
    return;
  for (const running_loop &each : loops)
    if (each.in_last_sample && !before && offset == *extent.size)
      {
        location_t test = EXPR_LOCATION (bare_value (each.test));
        rich_location where (line_table, test);
        if (suggest_strict_bound (where, test))
          inform (&where, "in the last iteration of this loop");
      }
  inform (buffer.argument.declared->location,
          "the extent of %qs is declared here", buffer.name ());
  note_first_call (m_task, m_file);
}

}
