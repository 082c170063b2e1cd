/* Which memory a caller's tasks hold, and which it has registered.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/caller-checker.h"

#include "checks/callers.h"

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

}

namespace starpu_gcc
{

void
check_caller (tree function, survey &file)
{
  paths::caller_checker (file).trace (function);
}

}
