/* Integer expressions as polynomials.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polynomial.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A product that would have more terms than this stays an atom.  */
constexpr size_t term_limit = 64;

polynomial
atom (expr e)
{
  return e.is (op::constant) ? polynomial (e->value) : polynomial (1, { e });
}

/* The polynomial for E from those that OPERAND gives, if E is a sum, a product
   or one of their kin.  */
std::optional<polynomial>
combine (expr e, const std::function<polynomial (expr)> &operand)
{
  switch (e->code)
    {
    case op::add:
      return operand (e[0]) + operand (e[1]);
    case op::subtract:
      return operand (e[0]) - operand (e[1]);
    case op::negate:
      return polynomial () - operand (e[0]);
    case op::complement:
      return polynomial (-1) - operand (e[0]);
    case op::multiply:
      {
        polynomial left = operand (e[0]);
        polynomial right = operand (e[1]);
        if (left.terms ().size () * right.terms ().size () > term_limit)
          return {};
        return left * right;
      }
    case op::shift_left:
      if (!e[1].is (op::constant) || e[1]->value < 0 || e[1]->value > 30)
        return {};
      return operand (e[0]) * polynomial (int64_t{ 1 } << e[1]->value);
    default:
      return {};
    }
}

bool
is_integer_conversion (expr e)
{
  return e.is (op::convert) && e[0]->type->is_integer ();
}

/* As low_bytes, but what is narrower than SIZE goes to NARROW.  */
polynomial
modular (expr e, size_t size, const std::function<polynomial (expr)> &narrow)
{
  if (e->type->size < size)
    return narrow (e);
  auto operand = [&] (expr part) { return modular (part, size, narrow); };
  if (is_integer_conversion (e))
    return operand (e[0]);
  return combine (e, operand).value_or (atom (e)).wrapped (8 * size);
}

}

polynomial::polynomial (int64_t coefficient, const monomial &factors)
{
  add (factors, coefficient);
}

size_t
polynomial::degree () const
{
  return terms ().empty () ? 0 : terms ().front ().factors.size ();
}

bool
polynomial::any_atom (const std::function<bool (expr)> &matches) const
{
  return std::any_of (terms ().begin (), terms ().end (),
                      [&] (const term &each) {
                        return std::any_of (each.factors.begin (),
                                            each.factors.end (), matches);
                      });
}

expr
polynomial::value () const
{
  expr sum = number (0);
  /* Positive terms come before negative ones, as people write them.  */
  for (bool negative : { false, true })
    for (const auto &[factors, coefficient] : terms ())
      {
        if (factors.empty ()
            || negative != (coefficient < 0 && coefficient != INT64_MIN))
          continue;
        expr part = number (negative ? -coefficient : coefficient);
        for (expr factor : factors)
          part = part * wide (factor);
        sum = negative ? sum - part : sum + part;
      }
  return sum + number (coefficient ({}));
}

polynomial
polynomial::operator* (const polynomial &other) const
{
  return *multiplied (other, [] (const monomial &a, const monomial &b) {
    monomial factors;
    std::merge (a.begin (), a.end (), b.begin (), b.end (),
                std::back_inserter (factors));
    return factors;
  });
}

polynomial
polynomial::divide (const polynomial &divisor)
{
  const auto &[leading, scale] = divisor.terms ().front ();
  polynomial quotient;
  polynomial rest;
  while (!terms ().empty ())
    {
      auto [factors, coefficient] = terms ().front ();
      if (coefficient != INT64_MIN && coefficient / scale != 0
          && std::includes (factors.begin (), factors.end (), leading.begin (),
                            leading.end ()))
        {
          monomial left;
          std::set_difference (factors.begin (), factors.end (),
                               leading.begin (), leading.end (),
                               std::back_inserter (left));
          polynomial step (coefficient / scale, left);
          quotient = quotient + step;
          *this = *this - step * divisor;
        }
      else
        {
          rest.add (factors, coefficient);
          *this = *this - polynomial (coefficient, factors);
        }
    }
  *this = rest;
  return quotient;
}

polynomial
low_bytes (expr e, size_t size)
{
  return modular (e, size, atom);
}

bool
has_narrow (const std::vector<range_condition> &conditions)
{
  return std::any_of (
      conditions.begin (), conditions.end (),
      [] (const range_condition &each) { return each.type->size < 4; });
}

polynomial
exactly (expr e, std::vector<range_condition> *conditions)
{
  auto operand = [=] (expr part) { return exactly (part, conditions); };
  type_ref type = e->type;
  if (type->size == 8)
    return modular (e, 8, operand);
  if (e.is (op::constant))
    return atom (e);
  if (is_integer_conversion (e) && holds_all (type, e[0]->type))
    return operand (e[0]);
  /* Signed arithmetic does not overflow.  */
  if (type == int32 () && !e.is (op::convert))
    return combine (e, operand).value_or (atom (e));
  if (type->size < 4 && conditions && is_integer_conversion (e)
      && e[0]->where == storage::counter)
    {
      conditions->push_back ({ atom (e[0]), type });
      return atom (e[0]);
    }
  if (type->size < 4 || !conditions)
    return atom (e);

  polynomial value = modular (e, 4, operand);
  if (value != atom (e))
    conditions->push_back ({ value, type });
  return value;
}

expr
simplified (expr e)
{
  return exactly (e).value ();
}

}
