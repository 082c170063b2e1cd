/* Replacing variables by their bounds.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/bounds.h"

namespace starpu_gcc::footprints
{

/* Add to KNOWN the bounds that the operation VARIABLE gets from its
   operands.  */
void
bounds::add_operation_limits (symbol variable, limits &known)
{
  atom described = m_atoms[variable];
  const formula &a = described.operands[0];
  const formula &b = described.operands[described.operands.size () > 1];
  auto choose
      = [this] (const formula &truth, const formula &x, const formula &y) {
          return m_atoms.make (op::select, { truth, x, y });
        };
  switch (described.code)
    {
    case op::minimum:
      known.highs.insert (known.highs.end (), { a, b });
      return;
    case op::maximum:
      known.lows.insert (known.lows.end (), { a, b });
      return;
    case op::group:
      known.lows.push_back (a);
      known.highs.push_back (a);
      return;
    case op::wrap:
    case op::quotient:
    case op::floor_quotient:
    case op::remainder:
    case op::bit_and:
    case op::shift_right:
      break;
    default:
      return;
    }

  std::optional<formula> least = lower (a);
  std::optional<formula> most = upper (a);
  if (described.code == op::wrap && least && most)
    {
      formula fits = m_atoms.make (
          op::both, { m_atoms.at_least (*least, described.range.least),
                      m_atoms.at_least (described.range.most, *most) });
      known.lows.push_back (choose (fits, *least, described.range.least));
      known.highs.push_back (choose (fits, *most, described.range.most));
    }
  if (described.code == op::wrap || varies (b)
      || (!replacement && m_atoms.range (b).least < 1))
    return;

  if (described.code == op::bit_and)
    {
      assume (m_atoms.at_least (b, 0));
      known.lows.emplace_back (0);
      known.highs.push_back (b);
      return;
    }
  assume (m_atoms.at_least (b, described.code == op::shift_right ? 0 : 1));
  if (described.code != op::remainder)
    {
      if (least)
        known.lows.push_back (m_atoms.make (described.code, { *least, b }));
      if (most)
        known.highs.push_back (m_atoms.make (described.code, { *most, b }));
      return;
    }
  formula is_natural = m_atoms.range (a).least >= 0 ? 1
                       : least ? m_atoms.at_least (*least, 0)
                               : 0;
  formula low = choose (is_natural, 0, formula (1) - b);
  formula high = b - 1;
  if (least && most)
    {
      /* The operand may stay between two multiples.  */
      formula stays = m_atoms.make (
          op::both,
          { is_natural,
            m_atoms.make (op::is_zero,
                          { m_atoms.make (op::quotient, { *least, b })
                            - m_atoms.make (op::quotient, { *most, b }) }) });
      low = choose (stays, m_atoms.make (op::remainder, { *least, b }), low);
      high = choose (stays, m_atoms.make (op::remainder, { *most, b }), high);
    }
  known.lows.push_back (low);
  known.highs.push_back (high);
}

/* These three bound FACTOR * VARIABLE + REST, in which FACTOR is invariant.  */

std::optional<formula>
bounds::upper_by_limits (symbol variable, const formula &factor,
                         const formula &rest, bool takes_highs)
{
  std::optional<formula> best;
  for (const formula &each :
       std::vector (takes_highs ? limits_of (variable).highs
                                : limits_of (variable).lows))
    {
      is_tight &= !varies (each);
      if (std::optional<formula> found
          = upper (m_atoms.times (factor, each) + rest))
        best = best ? m_atoms.make (op::minimum, { *best, *found }) : *found;
    }
  return best;
}

/* VARIABLE is one of two values.  Each is bounded under its own condition, and
   counts only if that can hold.  */
std::optional<formula>
bounds::upper_by_cases (symbol variable, const formula &factor,
                        const formula &rest)
{
  atom described = m_atoms[variable];
  const formula &a = described.operands[described.operands.size () - 2];
  const formula &b = described.operands.back ();
  formula truth = described.code == op::select    ? described.operands[0]
                  : described.code == op::maximum ? m_atoms.at_least (a, b)
                                                  : m_atoms.at_least (b, a);
  std::vector<formula> assumptions;
  formula found[2];
  formula is_possible[2] = { 1, 1 };
  for (int i = 0; i < 2; i++)
    {
      bounds inner = *this;
      inner.add_condition (i == 0 ? truth : m_atoms.negation (truth));
      std::optional<formula> most
          = inner.upper (m_atoms.times (factor, i == 0 ? a : b) + rest);
      if (!most)
        return {};
      found[i] = *most;
      for (size_t at = tests.size (); at < inner.tests.size (); at++)
        if (const test &each = inner.tests[at]; each.is_assumption)
          assumptions.push_back (
              m_atoms.either (m_atoms.negation (is_possible[i]), each.truth));
        else
          is_possible[i]
              = m_atoms.make (op::both, { is_possible[i], each.truth });
    }
  for (const formula &each : assumptions)
    assume (each);
  return m_atoms.make (
      op::select,
      { is_possible[0],
        m_atoms.make (op::select,
                      { is_possible[1],
                        m_atoms.make (op::maximum, { found[0], found[1] }),
                        found[0] }),
        found[1] });
}

std::optional<formula>
bounds::upper_of_term (symbol variable, const formula &factor,
                       const formula &rest)
{
  op code = m_atoms[variable].code;
  interval sign = m_atoms.range (factor);
  is_tight &= code == op::counter;
  std::optional<formula> best;
  if (sign.least >= 0 || sign.most <= 0)
    best = upper_by_limits (variable, factor, rest, sign.least >= 0);
  else
    {
      std::optional<formula> rising
          = upper_by_limits (variable, factor, rest, true);
      std::optional<formula> falling
          = upper_by_limits (variable, factor, rest, false);
      formula rises = m_atoms.at_least (factor, 0);
      if (rising && falling)
        best = m_atoms.make (op::select, { rises, *rising, *falling });
      /* If the variable is bounded at only one end, assume that the factor has
         the sign of its leading coefficient.  */
      else if (bool is_positive = factor.terms ()[0].coefficient > 0;
               replacement && (best = is_positive ? rising : falling))
        assume (is_positive ? rises : m_atoms.at_least (0, factor));
    }
  bool has_cases = code == op::select || (code == op::minimum && sign.least < 0)
                   || (code == op::maximum && sign.most > 0);
  if (std::optional<formula> found
      = has_cases ? upper_by_cases (variable, factor, rest) : std::nullopt)
    best = best ? m_atoms.make (op::minimum, { *best, *found }) : *found;
  return best;
}

std::optional<formula>
bounds::upper (const formula &value)
{
  symbol variable = newest_variable (value);
  if (!variable)
    return value;
  if (--*m_budget < 0)
    return {};
  formula rest = value;
  formula factor = extract (rest, variable);
  if (!varies (factor))
    return upper_of_term (variable, factor, rest);

  /* Whatever the factor is, the product is greatest at one of the variable's
     ends.  */
  is_tight = false;
  std::optional<formula> best;
  bool is_natural = m_atoms.range (factor).least >= 0;
  for (bool is_high : { true, false })
    {
      std::optional<formula> end = is_high ? upper (formula::of (variable))
                                           : lower (formula::of (variable));
      std::optional<formula> found
          = end ? upper (m_atoms.times (factor, *end) + rest) : end;
      if (!found || is_natural)
        return found;
      best = best ? m_atoms.make (op::maximum, { *best, *found }) : *found;
    }
  return best;
}

std::optional<formula>
bounds::lower (const formula &value)
{
  std::optional<formula> most = upper (value.scaled (-1));
  return most ? most->scaled (-1) : most;
}

}
