/* Working out how far a loop's variables move, and how often it runs.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <numeric>

#include "footprints/loop-run.h"

#include "footprints/bounds.h"

namespace starpu_gcc::footprints
{

namespace
{

/* One way for an iteration to end.  */
struct outcome
{
  formula value;
  std::vector<formula> guards;
};

/* Take apart the choices in NEXT that vary from rank FIRST on.  */
std::vector<outcome>
outcomes_of (atom_table &atoms, const formula &next, symbol first)
{
  constexpr size_t most_outcomes = 12;
  std::vector<outcome> all = { { next, {} } };
  for (size_t i = 0; i < all.size () && all.size () < most_outcomes;)
    {
      symbol chosen = 0;
      for (const formula::term &each : all[i].value.terms ())
        if (atoms[each.factors[0]].code == op::select
            && atoms[each.factors[0]].rank >= first)
          chosen = each.factors[0];
      if (!chosen)
        {
          i++;
          continue;
        }
      std::vector<formula> operands = atoms[chosen].operands;
      outcome other = all[i];
      for (auto [changed, arm] : { std::pair (&all[i], 1), { &other, 2 } })
        {
          formula factor = extract (changed->value, chosen);
          changed->value = changed->value + atoms.times (factor, operands[arm]);
          changed->guards.push_back (arm == 1 ? operands[0]
                                              : atoms.negation (operands[0]));
        }
      all.push_back (other);
    }
  return all;
}

/* The constant that TOTAL is, whatever its choices from rank FIRST on.  */
std::optional<int64_t>
sum_of_steps (atom_table &atoms, const formula &total, symbol first)
{
  std::optional<int64_t> found;
  for (const outcome &each : outcomes_of (atoms, total, first))
    {
      /* Skip an outcome whose guards include both a test and its negation.  */
      if (std::any_of (each.guards.begin (), each.guards.end (),
                       [&] (const formula &guard) {
                         return std::count (each.guards.begin (),
                                            each.guards.end (),
                                            atoms.negation (guard));
                       }))
        continue;
      if (!each.value.as_constant ()
          || (found && found != each.value.as_constant ()))
        return {};
      found = each.value.as_constant ();
    }
  return found;
}

}

/* VALUE, which is to hold for a whole loop, with loads that no test elsewhere
   is about.  The loop may change what they read.  */
formula
interpreter::with_own_loads (const formula &value)
{
  int64_t version = ++m_version;
  m_version++;
  std::unordered_map<symbol, formula> done;
  std::function<formula (const formula &)> replace = [&] (const formula &each) {
    return m_atoms.substitute (each, [&] (symbol name) {
      if (auto found = done.find (name); found != done.end ())
        return found->second;
      formula result = m_atoms.rebuild (name, replace);
      if (atom load = m_atoms[result.as_symbol ()];
          load.code == op::load && !load.is_pointer)
        {
          load.detail = version;
          result = m_atoms.make (load);
        }
      return done[name] = result;
    });
  };
  return replace (value);
}

/* Define the drifts of the variables that each iteration adds the same to.  */
void
interpreter::solve_steps (loop_run &run)
{
  std::vector<std::pair<const loop_run::variable *, formula>> steps;
  std::vector<std::pair<const loop_run::variable *, formula>> uneven;
  for (loop_run::variable &each : run.variables)
    {
      if (m_atoms[each.moving].code == op::carried)
        continue;
      if (m_atoms[each.moving].code == op::choice)
        {
          escape (each.next);
          m_atoms[each.moving].lows.push_back (each.next);
          m_atoms[each.moving].parameter = run.counter;
          continue;
        }
      /* A drift is what has been added, before any wrapping.  */
      formula unwrapped = each.first + formula::of (each.moving);
      if (int bits = TYPE_PRECISION (each.type); wraps (each.type))
        each.next = unwrapped
                    + (m_atoms.unwrap (each.next, bits)
                       - m_atoms.unwrap (each.start, bits))
                          .wrapped (bits);
      if (formula step = each.next - unwrapped;
          m_atoms.rank (step) < run.counter)
        steps.emplace_back (&each, with_own_loads (step));
      else if (!wraps (each.type))
        uneven.emplace_back (&each, step);
    }

  /* If a loop's variable starts from a value that an outer loop changes, start
     the counter there too, rather than at 0.  A triangular nest then has the
     same rows as the square that encloses it.  */
  run.first = 0;
  for (const auto &[each, step] : steps)
    if ((step == 1 || step == -1) && INTEGRAL_TYPE_P (each->type)
        && run.first == 0 && m_atoms.rank (each->first) != 0
        && !m_atoms.base (each->first))
      m_atoms.visit (run.test, [&, each = each, step = step] (symbol name) {
        if (name == each->moving)
          run.first = m_atoms.times (each->first, step);
        return true;
      });
  m_atoms[run.counter].lows = { run.first };
  m_atoms[run.counter].range.least = m_atoms.range (run.first).least;
  for (const auto &[each, step] : steps)
    m_atoms[each->moving].definition
        = m_atoms.times (m_atoms.make (op::group, { step }),
                         formula::of (run.counter) - run.first);

  /* In a merge, each iteration advances the output and one of two inputs.
     Whichever of the three the loop does not test follows from the others.  */
  auto is_tested = [&] (const loop_run::variable *variable) {
    bool found = false;
    m_atoms.visit (run.test, [&] (symbol name) {
      return !(found |= name == variable->moving);
    });
    return found;
  };
  if (uneven.size () != 2)
    return;
  std::optional<int64_t> sum = sum_of_steps (
      m_atoms, uneven[0].second + uneven[1].second, run.counter);
  if (!sum || *sum == 0)
    return;
  formula both = formula::of (uneven[0].first->moving)
                 + formula::of (uneven[1].first->moving);
  if (!is_tested (uneven[0].first) && !is_tested (uneven[1].first))
    m_atoms[uneven[1].first->moving].definition
        = (formula::of (run.counter) - run.first).scaled (*sum)
          - formula::of (uneven[0].first->moving);
  else
    for (const auto &[each, step] : steps)
      if (std::optional<int64_t> own = step.as_constant ();
          own && *own % *sum == 0 && !is_tested (each))
        m_atoms[each->moving].definition = both.scaled (*own / *sum);
}

/* The last value of the counter for which TRUTH has held throughout, if that
   can be told.  */
std::optional<formula>
interpreter::last_iteration (loop_run &run, const formula &truth)
{
  bool holds = truth.as_symbol () != 0;
  atom test = m_atoms[holds ? truth.as_symbol ()
                            : (formula (1) - truth).as_symbol ()];
  if (test.code != op::is_natural && test.code != op::is_below
      && (test.code != op::is_zero || holds))
    return {};

  /* The test is one on plain integers only while these values stay in their
     ranges, and so do not wrap around.  */
  std::vector<std::pair<formula, interval>> unwrapped;
  for (formula &each : test.operands)
    {
      each = m_atoms.substitute (each, [&] (symbol name) {
        const atom &part = m_atoms[name];
        return part.code == op::wrap && part.rank >= run.counter
                   ? unwrapped.emplace_back (part.operands[0], part.range).first
                   : formula::of (name);
      });
      if (test.code == op::is_below)
        unwrapped.push_back ({ each, { 0, INT64_MAX } });
    }
  formula rest = test.code != op::is_below ? test.operands[0]
                 : holds ? test.operands[1] - test.operands[0] - 1
                         : test.operands[0] - test.operands[1];
  if (test.code == op::is_natural && !holds)
    rest = formula (-1) - rest;
  formula fall = extract (rest, run.counter).scaled (-1);
  if (fall == 0 || m_atoms.rank (fall) >= run.counter
      || m_atoms.rank (rest) >= run.counter)
    return {};

  std::vector<formula> needs;
  if (test.code == op::is_zero)
    {
      if (fall.terms ()[0].coefficient < 0)
        {
          fall = fall.scaled (-1);
          rest = rest.scaled (-1);
        }
      /* With a test for equality, the variable must reach its bound exactly,
         and not step over it.  */
      needs = { rest - m_atoms.times (fall, run.first),
                m_atoms.make (op::is_zero,
                              { m_atoms.make (op::remainder, { rest, fall }) })
                    - 1 };
      if (m_atoms.rank (rest) != 0
          && std::any_of (
              rest.terms ().begin (), rest.terms ().end (), [&] (auto &each) {
                return m_atoms[each.factors[0]].is_pointer
                       && fall
                              == m_atoms[m_atoms.root (
                                             formula::of (each.factors[0]))]
                                     .element_size;
              }))
        needs.pop_back ();
      rest = rest - 1;
    }
  else if (fall.terms ()[0].coefficient < 0)
    return {};
  needs.push_back (fall - 1);

  formula last = m_atoms.make (op::floor_quotient, { rest, fall });
  formula end = m_atoms.make (op::maximum, { last + 1, run.first });
  for (auto [value, range] : unwrapped)
    {
      formula factor = extract (value, run.counter);
      if (m_atoms.rank (value) >= run.counter
          || m_atoms.rank (factor) >= run.counter)
        return {};
      for (const formula &counter : { run.first, end })
        {
          formula reached = value + m_atoms.times (factor, counter);
          /* A value that only rises is lowest at first, and one that falls is
             highest.  */
          interval slope = m_atoms.range (factor);
          bool is_first = counter == run.first;
          if (is_first ? slope.most >= 0 : slope.least < 0)
            needs.push_back (reached - range.least);
          if (range.most != INT64_MAX
              && (is_first ? slope.least <= 0 : slope.most > 0))
            needs.push_back (formula (range.most) - reached);
        }
    }
  for (const formula &each : needs)
    last = m_atoms.make (op::provided, { last, each });
  return with_own_loads (last);
}

/* Bound the counter by what must hold for the loop to go on.  The result is
   whether its test alone gives the counter's last value.  */
bool
interpreter::bound_counter (loop_run &run)
{
  auto parts_of = [this] (std::vector<formula> parts) {
    for (size_t i = 0; i < parts.size (); i++)
      while (m_atoms[parts[i].as_symbol ()].code == op::both)
        {
          std::vector<formula> operands
              = m_atoms[parts[i].as_symbol ()].operands;
          parts[i] = operands[0];
          parts.push_back (operands[1]);
        }
    return parts;
  };
  auto bound_by = [&] (const formula &truth) {
    std::optional<formula> last
        = truth == 0 ? run.first - 1 : last_iteration (run, truth);
    if (last)
      m_atoms[run.counter].highs.push_back (
          m_atoms.make (op::maximum, { *last + 1, run.first }));
    return last;
  };

  bool is_counted = run.entered != 0;
  formula entered = 1;
  for (const formula &each :
       parts_of ({ run.entered ? m_atoms.expand (run.test, run.counter) : 1 }))
    {
      std::optional<formula> last = bound_by (each);
      is_counted &= last.has_value ();
      entered = m_atoms.make (
          op::both,
          { entered, last ? m_atoms.at_least (*last, formula::of (run.counter))
                          : each });
      if (last)
        run.last = m_atoms.make (
            op::minimum,
            { m_atoms[run.counter].highs.back (),
              run.last.value_or (m_atoms[run.counter].highs.back ()) });
    }
  if (run.entered)
    m_atoms[run.entered].definition = entered;

  bool is_exact = is_counted || run.continues == std::vector<formula>{ 0 };
  for (const formula &guard : run.continues)
    if (guard.as_symbol () != run.entered || !run.entered)
      for (const formula &each :
           parts_of ({ m_atoms.expand (guard, run.counter) }))
        {
          bool is_bound = bound_by (each).has_value ();
          is_exact = is_bound
                     && (is_exact
                         || (!run.entered && run.continues.size () == 1
                             && each == m_atoms.expand (guard, run.counter)));
        }
  m_atoms[run.counter].is_exact = is_exact;
  return is_counted && run.continues != std::vector<formula>{ 0 };
}

/* Bound DRIFT, which takes a variable from its FIRST value, and which an
   iteration makes NEXT.  */
void
interpreter::bound_drift (loop_run &run, symbol drift, const formula &first,
                          const formula &next)
{
  formula start = first + formula::of (drift);
  std::vector<outcome> outcomes
      = outcomes_of (m_atoms, m_atoms.expand (next, run.counter), run.counter);
  /* Each of its values is a multiple of this.  */
  int64_t unit = 0;
  for (const outcome &each : outcomes)
    {
      formula step = each.value - start;
      for (const formula::term &part : step.terms ())
        {
          const atom &factor = m_atoms[part.factors[0]];
          int64_t each_unit
              = factor.code == op::drift && part.factors[0] != drift
                    ? std::max<int64_t> (factor.detail, 1)
                    : 1;
          unit = std::gcd (unit, absu_hwi (part.coefficient) > INT32_MAX
                                         || each_unit > INT32_MAX
                                     ? 1
                                     : part.coefficient * each_unit);
        }
    }
  m_atoms[drift].detail = unit;

  for (int sign : { 1, -1 })
    {
      /* In this direction: the longest step, and the furthest that a step
         leads.  */
      std::optional<formula> longest = 0;
      std::optional<formula> furthest = 0;
      auto raise = [this] (std::optional<formula> &most,
                           const std::optional<formula> &found) {
        most = most && found ? std::optional (
                   m_atoms.make (op::maximum, { *most, *found }))
                             : std::nullopt;
      };
      for (const outcome &each : outcomes)
        {
          spend (20);
          formula step = (each.value - start).scaled (sign);
          int64_t most = m_atoms.range (step).most;
          if (most <= 0)
            continue;
          bounds known (m_atoms, run.counter);
          for (const std::vector<formula> *guards :
               { &std::as_const (run.continues), &each.guards })
            for (const formula &guard : *guards)
              known.add_condition (m_atoms.expand (guard, run.counter));
          constexpr int64_t longest_constant = 1 << 16;
          std::optional<formula> length
              = most <= longest_constant ? most : known.upper (step);
          std::optional<formula> end
              = known.upper ((each.value - first).scaled (sign));
          if (std::any_of (
                  known.tests.begin (), known.tests.end (),
                  [] (const test &made) { return made.is_assumption; }))
            length = end = {};
          raise (longest, length);
          if (!length || m_atoms.range (*length).most > 0)
            raise (furthest, end);
        }

      std::vector<formula> &limits
          = sign > 0 ? m_atoms[drift].highs : m_atoms[drift].lows;
      if (longest)
        limits.push_back (m_atoms
                              .times (with_own_loads (*longest),
                                      formula::of (run.counter) - run.first)
                              .scaled (sign));
      if (furthest && longest != 0)
        limits.push_back (with_own_loads (*furthest).scaled (sign));
      if (longest == 0)
        (sign > 0 ? m_atoms[drift].range.most : m_atoms[drift].range.least) = 0;
    }
}

}
