/* Simpler forms of operations, and the constants that bound them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/atoms.h"

namespace starpu_gcc::footprints
{

namespace
{

int64_t
floor_divide (int64_t a, int64_t b)
{
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

std::optional<int64_t>
fold_constants (op code, int64_t a, int64_t b)
{
  bool can_divide = b != 0 && (b != -1 || a != INT64_MIN);
  bool can_shift = b >= 0 && b < 64;
  switch (code)
    {
    case op::is_below:
      return static_cast<uint64_t> (a) < static_cast<uint64_t> (b);
    case op::quotient:
      return can_divide ? a / b : 0;
    case op::floor_quotient:
      return can_divide ? floor_divide (a, b) : 0;
    case op::remainder:
      return can_divide ? a % b : 0;
    case op::bit_and:
      return a & b;
    case op::bit_or:
      return a | b;
    case op::bit_xor:
      return a ^ b;
    case op::shift_left:
      return can_shift ? static_cast<int64_t> (static_cast<uint64_t> (a) << b)
                       : 0;
    case op::shift_right:
      return can_shift ? a >> b : 0;
    default:
      return {};
    }
}

bool
contains (interval outer, interval inner)
{
  return outer.least <= inner.least && inner.most <= outer.most;
}

/* The terms that A and B both have.  */
formula
common_terms (const formula &a, const formula &b)
{
  formula common;
  for (const formula::term &each : a.terms ())
    if (std::count (b.terms ().begin (), b.terms ().end (), each))
      common = common + formula_of (each);
  return common;
}

}

std::optional<formula>
atom_table::simplify_select (atom &described)
{
  const formula &truth = described.operands[0];
  formula &a = described.operands[1];
  formula &b = described.operands[2];
  if (std::optional<int64_t> decided = truth.as_constant ())
    return *decided ? a : b;
  if (a == b)
    return a;
  if (const atom &inner = m_atoms[a.as_symbol ()];
      inner.code == op::select && inner.operands[0] == truth)
    return make (op::select, { truth, inner.operands[1], b });
  if (const atom &inner = m_atoms[b.as_symbol ()];
      inner.code == op::select && inner.operands[0] == truth)
    return make (op::select, { truth, a, inner.operands[2] });
  /* A derived choice stays whole, so that it can be recognized.  */
  if (is_derived (truth) || is_derived (a) || is_derived (b))
    {
      described.is_pointer = base (a) || base (b);
      return {};
    }
  described.is_pointer = base (a) != base (b);
  if (described.is_pointer)
    return {};

  if (const atom &test = m_atoms[truth.as_symbol ()];
      test.code == op::is_natural)
    {
      const formula &tested = test.operands[0];
      if (tested == a - b || tested == a - b - 1)
        return make (op::maximum, { a, b });
      if (tested == b - a || tested == b - a - 1)
        return make (op::minimum, { a, b });
    }
  if (contains ({ 0, 1 }, range (a)) && b == 0 && a != 1)
    return make (op::both, { truth, a });
  if (formula common = common_terms (a, b); common != 0)
    return common + make (op::select, { truth, a - common, b - common });
  /* This form shows that `c ? i++ : j++' adds 1 to `i + j'.  */
  if (std::optional<int64_t> step = (a - b).as_constant ();
      step && (rank (truth) == 0 || b == 0 || a == 0 || !b.as_constant ()))
    return b + truth.scaled (*step);
  return {};
}

std::optional<formula>
atom_table::simplify_extreme (const atom &described)
{
  const formula &a = described.operands[0];
  const formula &b = described.operands[1];
  interval difference = range (a - b);
  if (difference.least >= 0)
    return described.code == op::maximum ? a : b;
  if (difference.most <= 0)
    return described.code == op::maximum ? b : a;
  if (symbol shared = base (a); shared && shared == base (b))
    return formula::of (shared)
           + make (described.code,
                   { a - formula::of (shared), b - formula::of (shared) });
  if (b < a)
    return make (described.code, { b, a });
  return {};
}

std::optional<formula>
atom_table::simplify_division (const atom &described)
{
  const formula &a = described.operands[0];
  const formula &b = described.operands[1];
  std::optional<int64_t> divisor = b.as_constant ();
  if (a == 0)
    return 0;
  if (!divisor || *divisor <= 0)
    return {};
  if (std::optional<formula> exact = a.exactly_divided (*divisor))
    return described.code == op::remainder ? 0 : *exact;
  if (described.code == op::floor_quotient)
    if (std::optional<formula> exact
        = (a - a.constant_term ()).exactly_divided (*divisor))
      return *exact + floor_divide (a.constant_term (), *divisor);
  return {};
}

std::optional<formula>
atom_table::simplify (atom &described)
{
  std::vector<formula> &operands = described.operands;
  const formula &a = operands[0];
  const formula &b = operands[operands.size () > 1];
  if (a.as_constant () && b.as_constant ())
    if (std::optional<int64_t> folded
        = fold_constants (described.code, *a.as_constant (), *b.as_constant ()))
      return *folded;

  switch (described.code)
    {
    case op::array:
      described.is_pointer = true;
      return {};
    case op::group:
      if (a.terms ().size () <= 1 && !m_atoms[a.newest_symbol ()].is_pointer)
        return a;
      return {};
    case op::wrap:
      {
        interval held = range_of (described.bits, described.is_unsigned);
        if (contains (held, range (a)))
          return a;
        operands[0] = unwrap (a, described.bits).wrapped (described.bits);
        if (std::optional<int64_t> value = a.as_constant ())
          return *value < held.least ? *value + held.most + 1 : *value;
        if (contains (held, range (a)))
          return a;
        return {};
      }
    case op::provided:
      return range (b).least >= 0 ? std::optional (a) : std::nullopt;
    case op::natural:
      return range (a).least >= 0 ? std::optional (a) : std::nullopt;
    case op::is_natural:
      if (interval known = range (a); known.least >= 0 || known.most < 0)
        return known.least >= 0;
      return {};
    case op::is_zero:
      if (interval known = range (a);
          known.least > 0 || known.most < 0 || a == 0)
        return a == 0;
      else if (contains ({ 0, 1 }, known))
        return negation (a);
      if (const atom &pointer = m_atoms[root (a)];
          a.terms ().size () - (a.constant_term () != 0) == 1
          && (pointer.is_valid || pointer.code == op::global))
        return 0;
      if (a.terms ()[0].coefficient < 0)
        operands[0] = a.scaled (-1);
      return {};
    case op::is_below:
      if (b == 0 || a == b)
        return 0;
      if (range (a).least >= 0 && range (b).least >= 0)
        return at_least (b, a + 1);
      return {};
    case op::both:
      if (a == 0 || b == 1 || a == b)
        return a;
      if (b == 0 || a == 1)
        return b;
      if (a == negation (b))
        return 0;
      return {};
    case op::product:
      return a.as_constant () || b.as_constant () ? std::optional (times (a, b))
                                                  : std::nullopt;
    case op::quotient:
    case op::floor_quotient:
    case op::remainder:
      return simplify_division (described);
    case op::bit_and:
      if (a == 0 || b == 0)
        return 0;
      if (contains ({ 0, 1 }, range (a)) && contains ({ 0, 1 }, range (b)))
        return make (op::both, operands);
      /* This rounds down, and a pointer keeps its base.  */
      if (std::optional<int64_t> mask = b.as_constant ();
          mask && *mask < 0 && *mask != INT64_MIN && pow2p_hwi (-*mask))
        return a - make (op::bit_and, { a, ~*mask });
      return {};
    case op::bit_or:
      if (contains ({ 0, 1 }, range (a)) && contains ({ 0, 1 }, range (b)))
        return either (a, b);
      return {};
    case op::shift_left:
      if (std::optional<int64_t> count = b.as_constant ();
          count && *count >= 0 && *count < 63)
        return a.scaled (int64_t{ 1 } << *count);
      return {};
    case op::shift_right:
      if (std::optional<int64_t> count = b.as_constant ();
          count && *count >= 0 && *count < 63)
        return make (op::floor_quotient, { a, int64_t{ 1 } << *count });
      return {};
    case op::minimum:
    case op::maximum:
      return simplify_extreme (described);
    case op::select:
      return simplify_select (described);
    default:
      return {};
    }
}

interval
atom_table::range_of_operation (const atom &described)
{
  interval a = range (described.operands[0]);
  interval b = range (described.operands[described.operands.size () > 1]);
  bool are_natural = a.least >= 0 && b.least >= 0;
  switch (described.code)
    {
    case op::load:
    case op::wrap:
      return range_of (described.bits, described.is_unsigned);
    case op::group:
      return a;
    case op::provided:
      return described.operands[0] == described.operands[1] && a.most >= 0
                 ? interval{ std::max<int64_t> (a.least, 0), a.most }
                 : interval{};
    case op::natural:
      return { 0, INT64_MAX };
    case op::is_natural:
    case op::is_zero:
    case op::is_below:
    case op::both:
      return { 0, 1 };
    case op::quotient:
    case op::floor_quotient:
      if (b.least > 0 && b.least == b.most)
        return { a.least == INT64_MIN ? a.least
                                      : floor_divide (a.least, b.least),
                 a.most == INT64_MAX ? a.most : a.most / b.least };
      [[fallthrough]];
    case op::shift_right:
      return are_natural ? interval{ 0, a.most } : interval{};
    case op::remainder:
      {
        int64_t largest = b.least == INT64_MIN || b.most == INT64_MAX
                              ? INT64_MAX
                              : std::max<int64_t> ({ -b.least, b.most, 1 }) - 1;
        return { a.least >= 0           ? 0
                 : largest == INT64_MAX ? INT64_MIN
                                        : -largest,
                 largest };
      }
    case op::bit_and:
      if (a.least < 0 && b.least < 0)
        return {};
      return { 0, std::min (a.least >= 0 ? a.most : INT64_MAX,
                            b.least >= 0 ? b.most : INT64_MAX) };
    case op::bit_or:
    case op::bit_xor:
      return are_natural
                 ? interval{ 0,
                             INT64_MAX >> (__builtin_clzll (a.most | b.most | 1)
                                           - 1) }
                 : interval{};
    case op::minimum:
      return { std::min (a.least, b.least), std::min (a.most, b.most) };
    case op::maximum:
      return { std::max (a.least, b.least), std::max (a.most, b.most) };
    case op::select:
      {
        interval c = range (described.operands[2]);
        return { std::min (b.least, c.least), std::max (b.most, c.most) };
      }
    default:
      return {};
    }
}

}
