/* The warning about a caller that uses memory which a task still holds.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/caller-checker.h"

#include "checks/fix-its.h"

namespace starpu_gcc::paths
{

/* Whether HELD is all of its object, so that any access of that is in it.  */
bool
caller_checker::is_whole_object (const hold &held)
{
  const std::optional<formula> &size = symbols[held.base].size;
  return size && held.buffer.bytes.address == formula::of (held.base)
         && held.buffer.bytes.size == size;
}

bool
caller_checker::must_overlap (const hold &held, const memory_access &access)
{
  if (access.kind == memory_access::release)
    return true;
  facts known = known_facts ();
  formula size = access.bytes.size.value_or (1);
  if (proves (known, size.scaled (-1)))
    return false;
  known.insert (known.end (), held.known.begin (), held.known.end ());
  known.push_back (size - 1);
  formula distance = access.bytes.address - held.buffer.bytes.address;
  formula length = held.buffer.bytes.size.value_or (1);
  symbols.add_quotient_facts (distance, known);
  if (proves (known, distance - length))
    return false;
  return (is_whole_object (held) && !access.may_be_empty)
         || (proves (known, length - distance - 1)
             && proves (known, distance + size - 1));
}

bool
caller_checker::mentions (const formula &value, const std::set<symbol> &some)
{
  std::set<symbol> mentioned = symbols.sources ({ value });
  return std::any_of (mentioned.begin (), mentioned.end (),
                      [&] (symbol one) { return some.count (one); });
}

/* Whether TEST is of a stored value that was lost from sight after the call of
 * HELD. */
bool
caller_checker::tests_later_value (const guard &test, const hold &held)
{
  std::set<symbol> mentioned = symbols.sources ({ test.holds });
  return std::any_of (mentioned.upper_bound (held.newest_symbol),
                      mentioned.end (), [&] (symbol one) {
                        const symbol_facts &value = symbols[one];
                        /* A load's operands are its address, its size and when
                         * that last changed.  */
                        return value.code == MEM_REF
                               && value.operands.size () == 3
                               && value.operands[2] != 0
                               && symbols.base (value.operands[0]) != held.base;
                      });
}

/* Whether some run of the program makes the call of HELD and then comes
   here, if it ever does the less likely of the two.  */
bool
caller_checker::must_follow (const hold &held, const memory_access &access)
{
  std::vector<guard> on_call = extra_guards (held.guards, here.guards);
  std::vector<guard> on_access = extra_guards (here.guards, held.guards);
  auto is_repetition = [] (const guard &each) { return each.repeats_loop; };
  if (!on_call.empty ()
      && !std::all_of (on_access.begin (), on_access.end (), is_repetition))
    return false;

  std::set<symbol> conditions;
  for (const guard &each : on_call)
    symbols.collect (each.holds, conditions);
  for (const guard &each : here.guards)
    if (each.enters_loop && !has_guard (held.guards, each.holds))
      {
        /* The loop may be for what the call has left to do.  */
        if (!on_call.empty ()
            && (!each.lower_bound || mentions (each.holds, conditions)
                || symbols[each.holds.newest_symbol ()]
                           .operands[0]
                           .newest_symbol ()
                       > held.newest_symbol))
          return false;
        if (!each.lower_bound && !each.sample)
          on_access.push_back (each);
      }

  /* A guard may say that a size is 0, or single out some iterations.  */
  std::set<symbol> sizes = symbols.sources (held.buffer.factors);
  bool may_be_skipped = false;
  for (const guard &each : held.guards)
    if (each.enters_loop && !has_guard (here.guards, each.holds))
      {
        symbols.collect (each.holds, sizes);
        may_be_skipped = true;
      }
  auto is_in_running_sample = [&] (const guard &each) {
    return std::any_of (
        loops.begin (), loops.end (),
        [&] (const running_loop &loop) { return loop.sample == each.sample; });
  };
  for (const guard &each : on_call)
    if (each.sample && !is_in_running_sample (each))
      return false;
  for (const guard &each : on_access)
    {
      if (each.repeats_loop)
        continue;
      bool is_anywhere
          = is_whole_object (held) || access.kind == memory_access::release;
      if (each.sample > held.call
          && !(is_anywhere && each.outermost_loop > held.call))
        return false;
      if (!each.lower_bound && mentions (each.holds, sizes))
        return false;
      /* A flag or a count may say that the call's loop never ran.  */
      if (may_be_skipped && tests_later_value (each, held))
        return false;
    }
  return true;
}

bool
caller_checker::conflicts (const hold &held, const memory_access &access)
{
  const buffer_usage &usage = m_file.usage[held.buffer.declared];
  if (held.writes && usage.may_write)
    return true;
  return access.kind == memory_access::release
         || (access.kind == memory_access::write && usage.may_read);
}

void
caller_checker::on_access (const memory_access &access)
{
  if (in_summary () || m_holds.empty ())
    return;
  check_access (access, tick ());
  if (auto all = completed_sweep (access.bytes, nullptr, 0))
    check_access ({ access.kind, all->first, {}, true }, all->loop);
}

/* The last hold from before that TIME that ACCESS surely breaks, or null.  */
const hold *
caller_checker::broken_hold (const memory_access &access, int time)
{
  symbol base = symbols.base (access.bytes.address);
  for (auto each = m_holds.rbegin (); each != m_holds.rend (); ++each)
    if (each->base == base && each->call < time && here.is_open (each->call)
        && conflicts (*each, access) && must_overlap (*each, access)
        && must_follow (*each, access))
      return &*each;
  return nullptr;
}

/* Check ACCESS against the calls that were made before that TIME.  */
void
caller_checker::check_access (const memory_access &access, int time)
{
  const hold *held = broken_hold (access, time);
  if (held)
    return report (*held, access);

  /* Swapped pointers are wrong to use if all that they may be is held.  */
  symbol base = symbols.base (access.bytes.address);
  for (symbol each : symbols[base].alternatives)
    {
      memory_access instead = access;
      instead.bytes.address
          = access.bytes.address - formula::of (base) + formula::of (each);
      held = broken_hold (instead, time);
      if (!held || !extra_guards (held->guards, here.guards).empty ())
        return;
    }
  if (held)
    report (*held, access);
}

void
caller_checker::report (const hold &held, const memory_access &access)
{
  /* The wait belongs in the function that has seen both.  */
  auto caller = std::find_if (
      calls.rbegin (), calls.rend (), [&] (const activation &each) {
        return each.began < held.call && !DECL_IN_SYSTEM_HEADER (each.function);
      });
  /* One wait would mend what follows too.  */
  here.all_ended_before = tick ();
  if (caller == calls.rend ()
      || !m_file.is_news (warning_kind::missing_wait, caller->location))
    return;

  static const char *const formats[]
      = { "this reads memory that task %qD may still be writing",
          "this writes memory that task %qD may still be using",
          "this frees memory that task %qD may still be using" };
  auto_diagnostic_group group;
  rich_location where (line_table, caller->location);
  bool is_registered
      = m_registered.count (held.base) || held.buffer.factors.empty ();
  auto statement = std::find_if (
      caller->statements.begin (), caller->statements.end (),
      [&] (const running_statement &each) {
        return each.began > held.call && each.location != UNKNOWN_LOCATION;
      });
  if (!is_registered)
    suggest_wait (where, statement != caller->statements.end ()
                             ? statement->location
                             : caller->location);
  if (!warn (warning_kind::missing_wait, &where,
             held.outlives_wait
                 ? "this uses registered memory, whose value task %qD may have "
                   "left on a device or another rank"
                 : formats[access.kind],
             held.holder->function))
    return;
  if (user_location () != caller->location)
    inform (user_location (), "the memory is used here");
  inform (held.location,
          "task %qD is called here, and holds %qs until a "
          "%<#pragma starpu %s%>",
          held.holder->function, held.buffer.declared->name.c_str (),
          !is_registered                          ? "wait"
          : access.kind == memory_access::release ? "unregister"
                                                  : "acquire");
}

}
