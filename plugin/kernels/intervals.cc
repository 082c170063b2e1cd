/* Bounds on the values that an expression takes in loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/intervals.h"

#include "kernels/polynomial.h"

namespace starpu_gcc::ir
{

namespace
{

/* Bounds that are larger than this are given up.  */
constexpr size_t heaviest_bound = 2000;

interval
times (const interval &a, const interval &b)
{
  if (a.low == a.high && a.low.is (op::constant))
    return a.low->value >= 0 ? interval{ b.low * a.low, b.high * a.low }
                             : interval{ b.high * a.low, b.low * a.low };
  expr_set corners
      = { a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high };
  interval result{ *corners.begin (), *corners.begin () };
  for (expr corner : corners)
    result = { smaller (result.low, corner), larger (result.high, corner) };
  return result;
}

class estimator
{
public:
  estimator (const std::vector<const statement *> &loops,
             const effects &varying)
      : m_varying (varying)
  {
    for (const statement *loop : loops)
      m_loops[loop->target] = loop;
  }

  std::optional<interval>
  of (expr e) const
  {
    if (!varies (e))
      return interval{ wide (e), wide (e) };
    std::vector<range_condition> conditions;
    polynomial value = exactly (e, &conditions);
    /* A narrow counter may well wrap around, and then has any value.  */
    if (has_narrow (conditions))
      value = exactly (e);
    else
      for (const range_condition &each : conditions)
        if (!cannot_wrap_below (each.value))
          return {};

    interval sum{ number (0), number (0) };
    for (const auto &[factors, coefficient] : value.terms ())
      {
        interval term{ number (coefficient), number (coefficient) };
        for (expr factor : factors)
          if (std::optional<interval> part = of_atom (factor))
            term = times (term, *part);
          else
            return {};
        sum = { sum.low + term.low, sum.high + term.high };
      }
    if (sum.low->weight + sum.high->weight > heaviest_bound)
      return {};
    return interval{ simplified (sum.low), simplified (sum.high) };
  }

private:
  bool
  varies (expr e) const
  {
    return m_varying.changes (e)
           || contains (e, [this] (expr part) { return m_loops.count (part); });
  }

  /* Such as an unsigned `i + 1'.  */
  static bool
  cannot_wrap_below (const polynomial &value)
  {
    for (const auto &[factors, coefficient] : value.terms ())
      if (coefficient < 0 || coefficient > INT16_MAX)
        return false;
    return !value.any_atom ([] (expr atom) {
      return atom->type->is_signed && !atom->non_negative;
    });
  }

  std::optional<interval>
  of_counter (const statement &loop) const
  {
    std::optional<interval> first = of (loop.value);
    std::optional<interval> limit = of (loop.limit);
    if (!first || !limit)
      return {};
    return loop.down ? interval{ limit->low + number (1), first->high }
                     : interval{ first->low, limit->high - number (1) };
  }

  std::optional<interval>
  of_atom (expr e) const
  {
    if (!varies (e))
      return of (e);
    if (auto found = m_loops.find (e); found != m_loops.end ())
      return of_counter (*found->second);
    if (e->type->size < 4)
      {
        int64_t count = int64_t{ 1 } << (8 * e->type->size);
        int64_t lowest = e->type->is_signed ? -count / 2 : 0;
        return interval{ number (lowest), number (lowest + count - 1) };
      }

    bool divides = e.is (op::divide) && e[1].is (op::constant)
                   && e[1]->value > 0 && e->type->is_signed;
    if (!divides && !e.is (op::minimum) && !e.is (op::maximum)
        && !e.is (op::select))
      return {};
    size_t first = e.is (op::select);
    std::optional<interval> a = of (e[first]);
    std::optional<interval> b = of (e[first + 1]);
    if (!a || !b)
      return {};
    /* An unsigned comparison may choose otherwise than a signed one.  */
    if (e.is (op::select) || (!e->type->is_signed && e->type->size == 8))
      return interval{ smaller (a->low, b->low), larger (a->high, b->high) };
    return interval{ binary (e->code, a->low, b->low),
                     binary (e->code, a->high, b->high) };
  }

  const effects &m_varying;
  std::map<expr, const statement *> m_loops;
};

}

std::optional<interval>
bounds (expr e, const std::vector<const statement *> &loops,
        const effects &varying)
{
  return estimator (loops, varying).of (e);
}

}
