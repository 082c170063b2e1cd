/* The warning about a caller that uses memory which a task still holds.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/caller-checker.h"

#include "checks/callers.h"
#include "checks/fix-its.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr size_t most_holds = 96;

}

void
caller_checker::on_entry (const std::vector<formula> &)
{
  m_globals_are_unregistered
      = MAIN_NAME_P (DECL_NAME (calls.front ().function))
        && !(m_file.registers_memory && m_file.runs_before_main);
}

void
caller_checker::on_life_begins (symbol object)
{
  tree decl = symbols[object].decl;
  if (decl && has_attribute (decl, "registered"))
    {
      m_registered[object] = { { formula::of (object), symbols[object].size } };
      m_registered_once.insert (object);
    }
  else
    m_unregistered[object] = {};
}

void
caller_checker::on_unseen_code ()
{
  here.all_ended_before = tick ();
  here.begun.clear ();
  here.ended.clear ();
  forget_registrations ();
}

/* The program may acquire memory through StarPU itself.  */
void
caller_checker::on_call (tree function)
{
  if (has_name (function, "starpu_data_acquire"))
    m_acquired++;
  else if (has_name (function, "starpu_data_release") && m_acquired > 0)
    m_acquired--;
}

void
caller_checker::on_cleanup ()
{
  m_holds.clear ();
  forget_registrations ();
}

void
caller_checker::forget_registrations ()
{
  m_unregistered.clear ();
  m_registered.clear ();
  m_globals_are_unregistered = false;
}

/* Its tasks are waited for, on the paths that have jumped too.  */
void
caller_checker::on_local_wait (const byte_run &bytes)
{
  std::set<int> finished = calls_before (bytes, true);
  m_holds.erase (std::remove_if (m_holds.begin (), m_holds.end (),
                                 [&] (const hold &each) {
                                   return finished.count (each.call);
                                 }),
                 m_holds.end ());
}

void
caller_checker::on_pragma (const std::string &name,
                           const std::optional<byte_run> &operand)
{
  if (name == "initialize")
    return;
  if (name == "wait")
    return on_wait (operand);
  symbol base = operand ? symbols.base (operand->address) : 0;
  if (name == "register" && operand)
    {
      if (!symbols[base].is_object ())
        forget_registrations ();
      bool is_only = m_unregistered.erase (base) || is_untouched_global (base);
      m_ever_registered.insert (base);
      m_registered[base] = { *operand, here.guards };
      if (is_only && !in_summary ())
        m_registered_once.insert (base);
      else
        m_registered_once.erase (base);
      return;
    }
  if (name == "release")
    {
      m_acquired = std::max (m_acquired - 1, 0);
      return;
    }

  m_acquired += name == "acquire";
  if (name == "unregister" && m_registered.erase (base)
      && m_registered_once.erase (base) && !in_summary ())
    m_unregistered[base] = here.guards;
  if (operand)
    here.ended.merge (calls_before ({ operand->address, {} }, false));
  else
    here.all_ended_before = tick ();
}

/* Whether HELD is surely registered, and may be written away from the host.  */
bool
caller_checker::may_stay_away (const hold &held)
{
  auto found = m_registered.find (held.base);
  if (found == m_registered.end () || !found->second.size || !held.writes
      || !m_file.usage[held.buffer.declared].may_write
      || !extra_guards (found->second.guards, here.guards).empty ())
    return false;
  formula offset = held.buffer.bytes.address - found->second.address;
  const std::vector<implementation> &all = held.holder->implementations;
  return (offset == 0
          || (proves (held.known, offset)
              && proves (held.known, *found->second.size - offset - 1)))
         && (m_file.is_distributed
             || has_attribute (held.holder->function, "offload")
             || std::any_of (all.begin (), all.end (),
                             [] (const implementation &each) {
                               return each.target != STARPU_GCC_CPU;
                             }));
}

void
caller_checker::on_wait (const std::optional<byte_run> &operand)
{
  std::vector<hold> away;
  for (const hold &each : m_holds)
    if (here.is_open (each.call) && !in_summary () && may_stay_away (each))
      away.push_back (each);
  if (operand && operand->size)
    here.ended.merge (calls_before (*operand, false));
  else
    here.all_ended_before = tick ();

  for (hold &each : away)
    if (!here.is_open (each.call))
      {
        each.call = tick ();
        each.outlives_wait = true;
        add_hold (std::move (each));
      }
}

/* All the bytes that the innermost loop has used here, for the parameter
   USER if there is one, if BYTES are the last and there is no gap.  */
std::optional<sweep>
caller_checker::completed_sweep (const byte_run &bytes, const parameter *user,
                                 int time)
{
  if (loops.empty () || loops.back ().has_chosen || in_summary ()
      || !bytes.size)
    return {};
  sweep &seen = m_sweeps[{ user_location (), user }];
  if (seen.loop != loops.back ().began)
    seen = { loops.back ().began, time, bytes };
  else if (!seen.is_contiguous)
    seen.is_contiguous = bytes.address == seen.first.address + *seen.first.size;
  else if (*seen.is_contiguous && loops.back ().in_last_sample
           && symbols.base (bytes.address) == symbols.base (seen.first.address))
    {
      sweep all = seen;
      all.first.size = bytes.address + *bytes.size - seen.first.address;
      return all;
    }
  return {};
}

/* Whether A and B may have a byte in common.  */
bool
caller_checker::may_overlap (const byte_run &a, const byte_run &b,
                             const facts &known)
{
  symbol left = symbols.base (a.address);
  symbol right = symbols.base (b.address);
  if (left && left == right)
    return !a.size || !b.size
           || !(proves (known, a.address - b.address - *b.size)
                || proves (known, b.address - a.address - *a.size));
  /* The traced function's own parameters are taken to be distinct.  */
  auto is_distinct = [&] (symbol base) {
    return symbols[base].is_object () || symbols[base].decl;
  };
  auto [low, high] = std::minmax (symbols[left].kind, symbols[right].kind);
  return !(is_distinct (left) && is_distinct (right))
         && !(high == symbol_kind::given
              && (low == symbol_kind::local || low == symbol_kind::allocation));
}

/* The calls that may have finished once those that use BYTES have.  With
   SAME_BASE, only calls on that very object count as its users.  */
std::set<int>
caller_checker::calls_before (const byte_run &bytes, bool same_base)
{
  std::set<int> finished;
  symbol base = symbols.base (bytes.address);
  for (const hold &each : m_holds)
    if (same_base ? each.base == base
                  : may_overlap (bytes, each.buffer.bytes, each.known))
      finished.insert (each.call);
  /* Calls that only a loop's summary made may be among them too.  */
  if (!same_base || m_unlisted_bases.count (base))
    for (const hold &each : m_holds)
      if (m_unlisted_bases.count (each.base))
        finished.insert (each.call);
  for (auto later = m_holds.rbegin (); later != m_holds.rend (); ++later)
    if (finished.count (later->call))
      for (auto each = std::next (later); each != m_holds.rend (); ++each)
        if (!finished.count (each->call) && (each->writes || later->writes)
            && may_overlap (each->buffer.bytes, later->buffer.bytes,
                            later->known))
          finished.insert (each->call);
  return finished;
}

void
caller_checker::on_task_call (const task &called,
                              const std::vector<formula> &arguments)
{
  int call = tick ();
  for (buffer_argument &each : buffers (called, arguments))
    {
      symbol base = symbols.base (each.bytes.address);
      check_fits (called, each, base);
      check_rank_slice (called, each, base);
      if (!each.bytes.size)
        {
          check_registered (called, each, base);
          if (auto found = m_registered.find (base);
              found != m_registered.end () && m_registered_once.count (base)
              && found->second.size)
            each.bytes.size = found->second.address + *found->second.size
                              - each.bytes.address;
        }
      /* Tasks on acquired memory start after its release.  */
      if (in_summary () || m_acquired > 0 || !base)
        {
          m_unlisted_bases.insert (base);
        }
      else
        {
          auto add = [&] {
            add_hold ({ call, &called, each, base,
                        each.declared->mode != STARPU_GCC_READ,
                        user_location (), here.guards, known_facts (),
                        symbols.newest () });
          };
          add ();
          if (auto all = completed_sweep (each.bytes, each.declared, call);
              all && here.is_open (all->first_time))
            {
              each.bytes = all->first;
              add ();
            }
        }
    }
}

void
caller_checker::add_hold (hold added)
{
  for (const formula &factor : added.buffer.factors)
    {
      if (proves (added.known, factor.scaled (-1)))
        return;
      /* What is not known to be empty is taken not to be.  */
      tree element = added.buffer.declared->element;
      bool in_bytes = TREE_CODE (added.buffer.declared->type) != POINTER_TYPE;
      added.known.push_back (factor
                             - (in_bytes ? int_size_in_bytes (element) : 1));
    }
  if (m_holds.size () >= most_holds)
    {
      here.all_ended_before
          = std::max (here.all_ended_before, m_holds.front ().call + 1);
      m_holds.pop_front ();
    }
  here.merge_stretches ({});
  here.begun.insert (added.call);
  m_holds.push_back (std::move (added));
}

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

namespace starpu_gcc
{

void
check_caller (tree function, survey &file)
{
  paths::caller_checker (file).trace (function);
}

}
