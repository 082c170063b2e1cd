/* What holds of a recursive function's arguments at every depth.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/invariants.h"
#include "footprints/prover.h"

namespace starpu_gcc::footprints
{

namespace
{

constexpr size_t most_variables = 12;

/* Keep those of CANDIDATES for which KNOWN proves that CLAIM is not negative.
   The result tells whether that is all of them.  */
template <typename Claim>
bool
keep_proved (const prover &known, std::vector<formula> &candidates, Claim claim)
{
  std::vector<formula> claims (candidates.size ());
  std::transform (candidates.begin (), candidates.end (), claims.begin (),
                  claim);
  std::vector<bool> proved = known.proves_each (claims);
  std::vector<formula> kept;
  for (size_t i = 0; i < candidates.size (); i++)
    if (proved[i])
      kept.push_back (candidates[i]);
  return std::exchange (candidates, kept).size () == kept.size ();
}

}

/* Add the leaves of VALUE, and of their bounds, to LEAVES.  */
void
invariants::collect (const formula &value, std::set<symbol> &leaves)
{
  m_atoms.visit (m_atoms.expand (value), [&] (symbol name) {
    atom each = m_atoms[name];
    if (each.rank != 0 && each.operands.empty () && !each.is_pointer
        && leaves.insert (name).second)
      for (const std::vector<formula> *limits : { &each.lows, &each.highs })
        for (const formula &limit : *limits)
          collect (limit, leaves);
    return each.rank != 0;
  });
}

/* What varies in the address of MADE, and in the tests of its loops.  */
std::set<symbol>
invariants::leaves_of (const access &made)
{
  std::set<symbol> leaves;
  const atom &base = m_atoms[m_atoms.base (made.address)];
  if (base.code != op::object
      && !(base.code == op::choice && base.lows.empty ()))
    collect (made.address, leaves);
  for (auto each = made.guards.rbegin (); each != made.guards.rend (); ++each)
    {
      std::set<symbol> tested;
      collect (*each, tested);
      if (std::any_of (tested.begin (), tested.end (), [&] (symbol name) {
            return leaves.count (name) && m_atoms[name].code != op::unknown;
          }))
        leaves.insert (tested.begin (), tested.end ());
    }
  return leaves;
}

/* Sizes are taken not to be negative, nor near the end of an unsigned type.  */
void
invariants::choose_assumptions ()
{
  for (const recursion_variable &each : m_relevant)
    {
      m_assumptions.push_back (each.first);
      if (each.type && TYPE_UNSIGNED (each.type)
          && TYPE_PRECISION (each.type) == 32)
        m_assumptions.push_back (formula (INT32_MAX) - each.first);
      /* As in `hi - lo < 2', and in a base case that tests `hi - lo == 1' or `n
         == 1'.  */
      for (const recursion_variable &other : m_relevant)
        for (const recursive_call &made : m_calls)
          for (const formula &guard : made.guards)
            m_atoms.visit (m_atoms.expand (guard), [&] (symbol name) {
              const atom &part = m_atoms[name];
              formula difference
                  = formula::of (each.name) - formula::of (other.name);
              if ((part.code == op::is_below || part.code == op::wrap)
                  && difference != 0)
                for (const formula &operand : part.operands)
                  if ((operand - difference).as_constant ())
                    m_assumptions.push_back (each.first - other.first
                                             + operand.constant_term ());
              if (part.code == op::is_zero && each.name >= other.name)
                for (int64_t gap : { 0, 1 })
                  if (part.operands[0]
                      == (difference == 0 ? formula::of (each.name)
                                          : difference)
                             - gap)
                    m_assumptions.push_back ((difference == 0
                                                  ? each.first
                                                  : each.first - other.first)
                                             - gap);
              return true;
            });
    }
  std::sort (m_assumptions.begin (), m_assumptions.end ());
  m_assumptions.erase (
      std::unique (m_assumptions.begin (), m_assumptions.end ()),
      m_assumptions.end ());
  m_assumptions.erase (
      std::remove_if (m_assumptions.begin (), m_assumptions.end (),
                      [this] (const formula &each) {
                        return each.as_constant ()
                               || m_atoms.range (each).least >= 0;
                      }),
      m_assumptions.end ());
}

std::vector<formula>
invariants::guess ()
{
  std::vector<formula> all;
  for (const recursion_variable &a : m_relevant)
    {
      formula x = formula::of (a.name);
      all.insert (all.end (), { x - a.first, a.first - x, x, x - 1 });
      for (const formula &each : m_bounds)
        all.push_back (each - x);
      for (const recursion_variable &b : m_relevant)
        {
          formula y = formula::of (b.name);
          /* A start and a count; and a start and an end.  */
          if (b.type && (a.name < b.name || !a.type))
            all.push_back (a.first + b.first - x - y);
          if (a.name != b.name && !a.type == !b.type && a.first != b.first)
            all.insert (all.end (), { y - x - 1, y - x, y - x + 1 });
        }
    }
  std::sort (all.begin (), all.end ());
  all.erase (std::unique (all.begin (), all.end ()), all.end ());
  return all;
}

formula
invariants::at_call (const formula &value, const recursive_call &made)
{
  return m_atoms.substitute (value, [&] (symbol name) {
    for (size_t i = 0; i < m_variables.size (); i++)
      if (m_variables[i].name == name)
        return made.values[i];
    return formula::of (name);
  });
}

void
invariants::find (const access *first, const access *limit)
{
  std::set<symbol> leaves;
  for (; first != limit; first++)
    leaves.merge (leaves_of (*first));
  for (size_t count = 0; count != leaves.size ();)
    {
      count = leaves.size ();
      for (size_t i = 0; i < m_variables.size (); i++)
        for (const recursive_call &made : m_calls)
          if (leaves.count (m_variables[i].name))
            collect (made.values[i], leaves);
    }
  std::copy_if (m_variables.begin (), m_variables.end (),
                std::back_inserter (m_relevant),
                [&] (const recursion_variable &each) {
                  return leaves.count (each.name);
                });
  if (m_relevant.size () > most_variables)
    m_relevant.clear ();
  if (m_relevant.empty ())
    return;

  choose_assumptions ();
  m_proved = guess ();
  /* The outermost calls come first, and depend on none of the guesses.  */
  auto first_deep = std::find_if (
      m_calls.begin (), m_calls.end (),
      [] (const recursive_call &each) { return !each.is_outermost; });
  bool is_stable = false;
  for (auto start = m_calls.begin (); !std::exchange (is_stable, true);
       start = first_deep)
    for (auto each_call = start; each_call != m_calls.end (); ++each_call)
      {
        const recursive_call &made = *each_call;
        prover known (m_atoms);
        for (const formula &each : m_assumptions)
          known.assume (m_atoms.at_least (each, 0));
        for (const formula &each :
             made.is_outermost ? std::vector<formula> () : m_proved)
          known.assume (m_atoms.at_least (each, 0));
        for (const formula &each : made.guards)
          known.assume (each);
        is_stable &= keep_proved (known, m_proved,
                                  [&] (const formula &each) {
                                    return at_call (each, made);
                                  })
                     || made.is_outermost;
      }

  /* Drop the invariants that the others imply, since they would only complicate
     the bounds.  */
  std::stable_sort (m_proved.begin (), m_proved.end (),
                    [] (const formula &a, const formula &b) {
                      return a.terms ().size () > b.terms ().size ();
                    });
  for (size_t i = m_proved.size (); i-- > 0;)
    {
      prover known (m_atoms);
      std::set<symbol> own;
      collect (m_proved[i], own);
      for (const formula &each : m_assumptions)
        known.assume (m_atoms.at_least (each, 0));
      for (size_t other = 0; other < m_proved.size (); other++)
        if (std::set<symbol> used = own;
            other != i
            && (collect (m_proved[other], used), used.size () == own.size ()))
          known.assume (m_atoms.at_least (m_proved[other], 0));
      if (known.proves (m_proved[i]))
        m_proved.erase (m_proved.begin () + static_cast<ptrdiff_t> (i));
    }
}

formula
invariants::on_assumptions (formula value)
{
  for (const formula &each : m_assumptions)
    value = m_atoms.make (op::provided, { value, each });
  return value;
}

std::vector<formula>
invariants::guards_for (const access *made)
{
  std::set<symbol> leaves = made ? leaves_of (*made) : std::set<symbol> ();
  /* A size that the access is tested against bounds it too.  */
  for (const formula &guard :
       made && !leaves.empty () ? made->guards : std::vector<formula> ())
    if (op code = m_atoms[guard.as_symbol ()].code;
        code == op::is_natural || code == op::is_zero || !guard.as_symbol ())
      collect (guard, leaves);
  std::vector<formula> guards;
  for (const formula &each : m_proved)
    {
      std::set<symbol> used;
      collect (each, used);
      if (!made
          || std::all_of (m_relevant.begin (), m_relevant.end (),
                          [&] (const recursion_variable &one) {
                            return !used.count (one.name)
                                   || leaves.count (one.name);
                          }))
        guards.push_back (m_atoms.at_least (on_assumptions (each), 0));
    }
  return guards;
}

bool
invariants::tighten (access &made, bool is_deep,
                     const std::vector<anchor> &anchors)
{
  formula address = m_atoms.expand (made.address);
  auto found = std::find_if (
      anchors.begin (), anchors.end (), [&] (const anchor &each) {
        return m_atoms.base (each.pointer) == m_atoms.base (address);
      });
  /* A global array or a container's elements are counted from their start.  */
  symbol base = m_atoms.base (address);
  anchor from = found != anchors.end ()
                    ? *found
                    : anchor{ formula::of (base), made.element_size };
  if (m_relevant.empty () || !base
      || (found == anchors.end () && m_atoms[base].rank != 0)
      || m_atoms[base].code == op::object || made.shape != STARPU_GCC_BYTES
      || made.is_stated || !made.width.as_constant ())
    return false;
  formula offset = address - from.pointer;
  if (m_atoms.rank (offset) == 0
      || std::any_of (
          offset.terms ().begin (), offset.terms ().end (),
          [] (const formula::term &each) { return each.factors[1] != 0; }))
    return false;

  auto [ends, is_new] = m_ends.try_emplace (from.pointer);
  if (is_new)
    {
      std::set<formula> lows = { 0 };
      std::set<formula> highs;
      for (const formula &each : m_bounds)
        {
          lows.insert (each);
          highs.insert ({ each - 1, each });
        }
      for (const recursion_variable &a : m_relevant)
        {
          lows.insert (a.first);
          highs.insert ({ a.first - 1, a.first });
          for (const recursion_variable &b : m_relevant)
            if (a.name < b.name)
              highs.insert (a.first + b.first - 1);
        }
      ends->second = { std::vector (lows.begin (), lows.end ()),
                       std::vector (highs.begin (), highs.end ()) };
    }

  prover known (m_atoms);
  for (const formula &each : m_assumptions)
    known.assume (m_atoms.at_least (each, 0));
  for (const formula &each : is_deep ? m_proved : std::vector<formula> ())
    known.assume (m_atoms.at_least (each, 0));
  for (const formula &each : made.guards)
    known.assume (each);
  auto [lows, highs] = ends->second;
  int64_t size = from.element_size;
  keep_proved (known, highs, [&] (const formula &each) {
    return (each + 1).scaled (size) - offset - made.width;
  });
  if (!highs.empty ())
    keep_proved (known, lows, [&] (const formula &each) {
      return offset - each.scaled (size);
    });
  if (lows.empty () || highs.empty ())
    return false;
  ends->second = { lows, highs };

  /* The first values are not negative, so 0 and sums are the loosest.  */
  auto extreme = [this] (std::vector<formula> all, op code) {
    prover assumed (m_atoms);
    for (const formula &each : m_assumptions)
      assumed.assume (m_atoms.at_least (each, 0));
    auto is_within = [&] (const formula &a, const formula &b) {
      return assumed.proves (code == op::maximum ? a - b : b - a);
    };
    formula result = all[0];
    for (const formula &each : all)
      result = is_within (result, each) ? result
               : is_within (each, result)
                   ? each
                   : m_atoms.make (code, { result, each });
    return result;
  };
  formula low = extreme (lows, op::maximum);
  atom counter{ op::counter };
  counter.lows = { 0 };
  counter.range.least = 0;
  formula index = formula::of (m_atoms.add (counter));
  made.address = from.pointer + (low + index).scaled (size);
  made.width = size;
  made.is_certain = false;
  made.guards.erase (
      std::remove_if (made.guards.begin (), made.guards.end (),
                      [this] (const formula &each) {
                        return m_atoms.rank (m_atoms.expand (each)) != 0;
                      }),
      made.guards.end ());
  made.guards.push_back (m_atoms.at_least (
      on_assumptions (extreme (highs, op::minimum) - low), index));
  return true;
}

}
