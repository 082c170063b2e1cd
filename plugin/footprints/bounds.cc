/* Turning conditions into bounds on variables.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/bounds.h"

namespace starpu_gcc::footprints
{

namespace
{

/* A range of more values than this is only a type's, and says nothing.  */
constexpr int64_t widest_range = int64_t{ 1 } << 24;

constexpr size_t most_limits = 5;

}

symbol
bounds::newest_variable (const formula &value) const
{
  auto age = [this] (symbol name) {
    return std::tuple (m_atoms[name].rank, m_atoms[name].depth, name);
  };
  symbol newest = 0;
  for (const formula::term &each : value.terms ())
    for (symbol factor : each.factors)
      if (m_atoms[factor].rank >= m_first_variable
          && (!newest || age (factor) > age (newest)))
        newest = factor;
  return newest;
}

formula
bounds::settle_atom (symbol name)
{
  if (m_atoms[name].operands.empty ())
    return replacement (name).value_or (formula::of (name));
  op code = m_atoms[name].code;
  std::vector<formula> operands = m_atoms[name].operands;
  if (code == op::array)
    return settle (operands[0]);
  if (code == op::provided || code == op::natural)
    {
      bool was_tight = is_tight;
      std::optional<formula> least = lower (settle (operands.back ()));
      is_tight = was_tight;
      /* What varies and may well be negative is taken to have any value.  */
      if (code == op::natural && varies (settle (operands[0]))
          && m_atoms.range (least.value_or (-1)).most < 0)
        least = {};
      if (!least)
        return m_atoms.unknown (m_atoms[name].range);
      assume (m_atoms.at_least (*least, 0));
      return settle (operands[0]);
    }

  formula result = m_atoms.rebuild (
      name, [this] (const formula &each) { return settle (each); });
  symbol made = result.as_symbol ();
  if (m_atoms[made].code == op::load)
    return replacement (made).value_or (result);
  if (!made || !varies (result))
    return result;
  atom operation = m_atoms[made];
  if (operation.code == op::group)
    return operation.operands[0];
  if (operation.code != op::wrap || operation.bits < 32)
    return result;

  bool was_tight = is_tight;
  std::optional<formula> least = lower (operation.operands[0]);
  std::optional<formula> most = upper (operation.operands[0]);
  is_tight = was_tight;
  if (!least || !most)
    return result;
  assume (m_atoms.at_least (*least, operation.range.least));
  assume (m_atoms.at_least (operation.range.most, *most));
  return operation.operands[0];
}

formula
bounds::settle (const formula &value)
{
  if (!replacement)
    return value;
  return m_atoms.substitute (value, [this] (symbol name) {
    if (auto found = m_settled.find (name); found != m_settled.end ())
      return found->second;
    formula result = settle_atom (name);
    return m_settled[name] = result;
  });
}

void
bounds::add_test (const formula &truth, bool is_assumption)
{
  auto is_same = [&] (const test &each) { return each.truth == truth; };
  if (truth != 1 && std::none_of (tests.begin (), tests.end (), is_same))
    tests.push_back ({ truth, is_assumption, is_exact });
}

void
bounds::assume (const formula &truth)
{
  add_test (truth, true);
}

/* Assume that LARGER exceeds SMALLER by GAP or more, as unsigned numbers.  The
   same then holds of them as signed numbers, provided that LARGER is not
   negative.  */
void
bounds::add_unsigned_order (const formula &smaller, const formula &larger,
                            int gap)
{
  bool was_tight = is_tight;
  std::optional<formula> least = lower (larger);
  is_tight = was_tight;
  if (!least)
    {
      is_exact = false;
      return;
    }
  assume (m_atoms.at_least (*least, 0));
  add_constraint (larger - smaller - gap);
  add_constraint (smaller);
}

/* Assume that VALUE is not 0.  This tightens a bound only if VALUE would be 0
   with a variable at one end of its range.  */
void
bounds::add_inequation (const formula &value)
{
  symbol variable = newest_variable (value);
  formula rest = value;
  std::optional<int64_t> factor = extract (rest, variable).as_constant ();
  std::optional<formula> excluded
      = factor ? rest.exactly_divided (-*factor) : std::nullopt;
  bool is_end = false;
  for (bool is_high : { false, true })
    for (const formula &each :
         excluded ? is_high ? limits_of (variable).highs
                            : std::vector (limits_of (variable).lows)
                  : std::vector<formula> ())
      if (!varies (each - *excluded))
        {
          formula shift = m_atoms.make (op::is_zero, { each - *excluded });
          is_end |= shift == 1;
          add_limit (variable, is_high ? each - shift : each + shift, is_high);
        }
  is_exact &= is_end;
}

void
bounds::add_condition (const formula &truth)
{
  if (!varies (truth))
    return add_test (truth, false);
  if (--*m_budget < 0)
    {
      is_exact = false;
      return;
    }
  bool holds = truth.as_symbol () != 0;
  symbol name = holds ? truth.as_symbol () : (formula (1) - truth).as_symbol ();
  op code = m_atoms[name].code;
  std::vector<formula> operands = m_atoms[name].operands;
  if (code == op::is_natural)
    add_constraint (holds ? operands[0] : formula (-1) - operands[0]);
  else if (code == op::is_below)
    add_unsigned_order (operands[!holds], operands[holds], holds);
  else if (code == op::is_zero && holds)
    {
      add_constraint (operands[0]);
      add_constraint (operands[0].scaled (-1));
    }
  else if (code == op::is_zero)
    add_inequation (operands[0]);
  else if (code == op::both && holds)
    {
      add_condition (operands[0]);
      add_condition (operands[1]);
    }
  else
    {
      is_exact = false;
      add_constraint (truth - 1);
    }
}

void
bounds::add_limit (symbol variable, const formula &limit, bool is_high)
{
  std::vector<formula> &same
      = is_high ? limits_of (variable).highs : limits_of (variable).lows;
  /* How much further out than LIMIT another one is.  */
  auto slack = [&] (const formula &other) {
    formula difference = is_high ? other - limit : limit - other;
    const atom &end = m_atoms[other.as_symbol ()];
    /* Where the tighter one is beyond a counter's first value, nothing is
       left.  */
    if (is_high && end.code == op::maximum
        && m_atoms[variable].code == op::counter)
      for (const formula &each : end.operands)
        if (m_atoms.range (each - limit).least >= 0)
          return interval{ 0, INT64_MAX };
    return m_atoms.range (difference);
  };
  if (std::any_of (same.begin (), same.end (), [&] (const formula &each) {
        return slack (each).most <= 0;
      }))
    return;
  same.erase (std::remove_if (same.begin (), same.end (),
                              [&] (const formula &each) {
                                return slack (each).least >= 0;
                              }),
              same.end ());
  if (same.size () == most_limits)
    {
      is_exact = false;
      return;
    }
  same.push_back (limit);
  for (const formula &other : std::vector (
           is_high ? limits_of (variable).lows : limits_of (variable).highs))
    add_constraint (is_high ? limit - other : other - limit);
}

void
bounds::add_constraint (const formula &value)
{
  symbol variable = newest_variable (value);
  if (!variable)
    return add_test (m_atoms.at_least (value, 0), false);
  if (std::count (m_constraints.begin (), m_constraints.end (), value)
      || m_atoms.range (value).least >= 0)
    return;
  formula rest = value;
  formula factor = extract (rest, variable);
  if (--*m_budget < 0 || varies (factor))
    {
      is_exact = false;
      return;
    }
  m_constraints.push_back (value);

  op code = m_atoms[variable].code;
  std::optional<int64_t> constant = factor.as_constant ();
  if (constant && code == (*constant > 0 ? op::minimum : op::maximum))
    {
      for (const formula &each : std::vector (m_atoms[variable].operands))
        add_constraint (each.scaled (*constant) + rest);
      return;
    }
  /* A step that is not known is taken to lead towards the bound.  */
  bool is_high = constant ? *constant < 0 : factor.terms ()[0].coefficient < 0;
  formula divisor = is_high ? factor.scaled (-1) : factor;
  if (!constant && m_atoms.range (divisor).least < 1)
    {
      if (!replacement || !m_atoms[variable].is_exact)
        {
          is_exact = false;
          return;
        }
      assume (m_atoms.at_least (divisor, 1));
    }
  formula quotient = m_atoms.make (op::floor_quotient, { rest, divisor });
  is_exact &= code == op::counter
              && (divisor == 1 || !varies (rest)
                  || rest.exactly_divided (
                      divisor.as_constant ().value_or (INT64_MAX)));
  add_limit (variable, is_high ? quotient : quotient.scaled (-1), is_high);
}

/* The bounds that VARIABLE has by its nature, to which conditions add.  */
bounds::limits &
bounds::limits_of (symbol variable)
{
  auto [place, is_new] = m_limits.try_emplace (variable);
  limits &known = place->second;
  if (!is_new)
    return known;
  atom described = m_atoms[variable];
  is_exact &= described.code != op::counter || described.is_exact;
  for (bool is_high : { false, true })
    {
      std::vector<formula> &list = is_high ? known.highs : known.lows;
      if (described.code != op::choice)
        for (const formula &each : is_high ? described.highs : described.lows)
          list.push_back (settle (m_atoms.expand (each)));
      if (int64_t end = is_high ? described.range.most : described.range.least;
          end > -widest_range && end < widest_range
          && (list.empty () || described.code != op::counter))
        list.emplace_back (end);
    }
  if (!described.operands.empty ())
    add_operation_limits (variable, known);
  return known;
}

bool
bounds::are_related (symbol a, const formula &for_a, symbol b,
                     const formula &for_b)
{
  return std::any_of (m_constraints.begin (), m_constraints.end (),
                      [&] (formula each) {
                        formula of_a = extract (each, a);
                        formula of_b = extract (each, b);
                        return of_a != 0 && of_b != 0
                               && of_a.times (for_b) == of_b.times (for_a);
                      });
}

}
