/* The warning about a body that reads an output before writing it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/body-checker.h"

namespace starpu_gcc::paths
{

void
body_checker::check_output (traced_buffer &buffer, const memory_access &access)
{
  if (is_optional (m_extents))
    return;
  if (!buffer.required_read)
    buffer.required_read = user_location ();
  if (!is_sure (m_extents) || !buffer.writes || buffer.written_unseen
      || !access.bytes.size)
    return;
  facts known = facts_here ();
  const byte_run &read = access.bytes;
  if (std::all_of (buffer.writes->begin (), buffer.writes->end (),
                   [&] (const byte_run &each) {
                     formula distance = read.address - each.address;
                     return proves (known, distance - *each.size)
                            || proves (known,
                                       distance.scaled (-1) - *read.size);
                   })
      && !proves (known, read.size->scaled (-1)))
    report_output (buffer, user_location ());
}

void
body_checker::report_output (const traced_buffer &buffer, location_t where)
{
  const parameter &declared = *buffer.argument.declared;
  auto_diagnostic_group group;
  if (!m_file.is_news (warning_kind::output_read, declared.location)
      || !warn (warning_kind::output_read, where,
                "task %qD reads its %<output%> buffer %qs before writing it",
                m_task.function, buffer.name ()))
    return;
  inform (declared.location,
          "the earlier value of %qs is not brought to the task; remove "
          "%<output%> if it is needed",
          buffer.name ());
  note_first_call (m_task, m_file);
}

}
