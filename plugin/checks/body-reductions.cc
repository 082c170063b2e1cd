/* The warning about a body that does more than accumulate into a reduction.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/body-checker.h"

#include "checks/reductions.h"

namespace starpu_gcc::paths
{

void
body_checker::on_branch (const formula &value)
{
  if (const derivation *derived = symbols.derivation_of (value))
    if (!may_be_tested (*buffer_at (derived->element)->argument.declared))
      report_reduction (value, "is tested");
}

void
body_checker::check_index (const formula &address)
{
  for (const formula::term &each : address.terms ())
    if (symbols[each.factors[0]].derived)
      report_reduction (formula::of (each.factors[0]), "is used as an index");
}

/* Part of BUFFER gets a VALUE, if known, that is not derived from its own. */
void
body_checker::check_replaced (const traced_buffer &buffer,
                              const std::optional<formula> &value)
{
  if (!buffer.has_mode (STARPU_GCC_REDUCE) || buffer.first_read
      || buffer.read_unseen)
    return;
  bool is_conditional = std::any_of (
      here.guards.begin (), here.guards.end (), [] (const guard &each) {
        return !each.enters_loop && !each.repeats_loop;
      });
  if (!(value && symbols.is_constant (*value)
        && may_absorb (*buffer.argument.declared, *value == 0, is_conditional)))
    report_reduction (buffer, "is overwritten");
}

/* VALUE is stored at ADDRESS in BUFFER, maybe for a new minimum or maximum.
 */
void
body_checker::check_tested_store (const traced_buffer &buffer,
                                  const formula &address, const formula &value)
{
  for (const guard &each : here.guards)
    if (std::optional<derivation> tested = symbols.ordering_in (each.holds))
      {
        const traced_buffer &extreme = *buffer_at (tested->element);
        new_extreme &arm = m_new_extremes[each.holds];
        if (address == tested->element && value == tested->compared->other)
          {
            arm.is_kept = true;
            if (!only_accumulate (*extreme.argument.declared,
                                  { tested->compared->element_is_less
                                        ? MAX_EXPR
                                        : MIN_EXPR }))
              report_reduction (extreme, "is updated with another operator");
          }
        arm.writes_elsewhere |= buffer.has_mode (STARPU_GCC_WRITE)
                                || buffer.has_mode (STARPU_GCC_READ_WRITE);
        if (arm.is_kept && arm.writes_elsewhere)
          report_reduction (extreme, "is tested to decide another store");
      }
}

/* ACCESS stores one value, in BUFFER if that is not null.  */
void
body_checker::check_stored (const traced_buffer *buffer,
                            const memory_access &access)
{
  const formula &value = *access.stored;
  const derivation *derived = symbols.derivation_of (value);
  if (derived && is_stray (access.bytes.address))
    return;
  if (derived && buffer_at (derived->element) != buffer)
    return report_reduction (value, "is stored elsewhere");
  if (buffer)
    check_tested_store (*buffer, access.bytes.address, value);
  if (!buffer || !buffer->has_mode (STARPU_GCC_REDUCE))
    return;

  const parameter &declared = *buffer->argument.declared;
  if (!derived)
    check_replaced (*buffer, value);
  else if (std::optional<int64_t> distance
           = (derived->element - access.bytes.address).as_constant ();
           distance
           && std::abs (*distance) >= int_size_in_bytes (declared.element))
    report_reduction (*buffer, "is stored in another element");
  else if (!only_accumulate (declared, derived->operations))
    report_reduction (*buffer, "is updated with another operator");
}

void
body_checker::report_reduction (const formula &derived, const char *problem)
{
  report_reduction (*buffer_at (symbols.derivation_of (derived)->element),
                    problem);
}

void
body_checker::report_reduction (const traced_buffer &buffer,
                                const char *problem)
{
  const parameter &declared = *buffer.argument.declared;
  auto_diagnostic_group group;
  if (is_optional ()
      || !m_file.is_news (warning_kind::reduction_use, declared.location)
      || !warn (warning_kind::reduction_use, user_location (),
                "task %qD may only accumulate into its %<reduction%> buffer "
                "%qs, whose value %s here",
                m_task.function, buffer.name (), problem))
    return;
  inform (declared.location,
          "each call gets a private copy of %qs, which starts as the "
          "operator%'s identity; use %<commute%> to see the real one",
          buffer.name ());
  note_first_call (m_task, m_file);
}

}
