/* Polynomials over unknown numbers, and what can be proved of them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "formula.h"

#include <algorithm>
#include <functional>

namespace starpu_gcc
{

namespace
{

constexpr size_t most_products = 24;
constexpr int longest_proof = 3;
constexpr int most_proof_steps = 40;

int64_t
wrapping_product (int64_t a, int64_t b)
{
  return static_cast<int64_t> (static_cast<uint64_t> (a)
                               * static_cast<uint64_t> (b));
}

/* Coefficients beyond this may have wrapped around.  */
bool
is_moderate (const formula &value)
{
  constexpr int64_t limit = int64_t{ 1 } << 48;
  return std::all_of (value.terms ().begin (), value.terms ().end (),
                      [] (const formula::term &each) {
                        return each.coefficient > -limit
                               && each.coefficient < limit;
                      });
}

class prover
{
public:
  explicit prover (const facts &known) : m_known (known) {}

  /* Takes multiples of the facts from CLAIM until what is left is evident.  */
  bool
  search (const formula &claim, int depth)
  {
    if (++m_steps > most_proof_steps || !is_moderate (claim))
      return false;
    if (is_evident (claim))
      return true;
    if (depth == 0 || claim.as_constant ())
      return false;
    for (const formula &fact : m_known)
      if (!fact.as_constant () && is_moderate (fact))
        if (int64_t times = cancelling_multiple (claim, fact.terms ().front ());
            times && search (claim - fact.scaled (times), depth - 1))
          return true;
    return false;
  }

private:
  static int64_t
  cancelling_multiple (const formula &claim, const formula::term &leading)
  {
    for (const formula::term &each : claim.terms ())
      if (each.factors == leading.factors)
        return std::max<int64_t> (each.coefficient / leading.coefficient, 0);
    return 0;
  }

  /* A bound of UNKNOWN that is not negative.  */
  std::optional<int64_t>
  lower_bound (symbol unknown) const
  {
    std::optional<int64_t> best;
    for (const formula &fact : m_known)
      if (fact.newest_symbol () == unknown && is_moderate (fact))
        if (int64_t factor = fact.terms ().front ().coefficient; factor > 0)
          if (auto least
              = (formula::of (unknown).scaled (factor) - fact).as_constant ();
              least && *least > -factor)
            best = std::max (best.value_or (0), (*least + factor - 1) / factor);
    return best;
  }

  /* Whether CLAIM only grows from its value at its symbols' lower bounds.  */
  bool
  is_evident (const formula &claim) const
  {
    formula shifted;
    for (const formula::term &each : claim.terms ())
      {
        std::optional<formula> part = each.coefficient;
        for (symbol factor : each.factors)
          if (factor)
            {
              std::optional<int64_t> least = lower_bound (factor);
              if (!least
                  || !(part = part->times (formula::of (factor) + *least)))
                return false;
            }
        shifted = shifted + *part;
      }
    return is_moderate (shifted)
           && std::all_of (
               shifted.terms ().begin (), shifted.terms ().end (),
               [] (const formula::term &each) { return each.coefficient > 0; });
  }

  const facts &m_known;
  int m_steps = 0;
};

}

formula::formula (int64_t constant) { add ({ {}, constant }); }

formula
formula::of (symbol unknown)
{
  formula result;
  result.add ({ { unknown }, 1 });
  return result;
}

void
formula::add (const term &added)
{
  if (added.coefficient == 0)
    return;
  auto place = m_terms.begin ();
  while (place != m_terms.end () && place->factors > added.factors)
    ++place;
  if (place == m_terms.end () || place->factors != added.factors)
    m_terms.insert (place, added);
  else
    {
      __builtin_add_overflow (place->coefficient, added.coefficient,
                              &place->coefficient);
      if (place->coefficient == 0)
        m_terms.erase (place);
    }
}

std::optional<int64_t>
formula::as_constant () const
{
  if (newest_symbol ())
    return {};
  return constant_term ();
}

int64_t
formula::constant_term () const
{
  return m_terms.empty () || m_terms.back ().factors[0]
             ? 0
             : m_terms.back ().coefficient;
}

symbol
formula::as_symbol () const
{
  return m_terms.size () == 1 && m_terms[0].coefficient == 1
                 && !m_terms[0].factors[1]
             ? newest_symbol ()
             : 0;
}

symbol
formula::newest_symbol () const
{
  return m_terms.empty () ? 0 : m_terms.front ().factors[0];
}

bool
formula::grows () const
{
  return std::all_of (m_terms.begin (), m_terms.end (), [] (const term &each) {
    return each.coefficient > 0 || !each.factors[0];
  });
}

formula
formula::operator+ (const formula &other) const
{
  formula sum = *this;
  for (const term &each : other.m_terms)
    sum.add (each);
  return sum;
}

formula
formula::operator- (const formula &other) const
{
  formula difference = *this;
  for (const term &each : other.m_terms)
    difference.add ({ each.factors, wrapping_product (each.coefficient, -1) });
  return difference;
}

formula
formula::scaled (int64_t factor) const
{
  formula result;
  for (const term &each : m_terms)
    result.add ({ each.factors, wrapping_product (each.coefficient, factor) });
  return result;
}

std::optional<formula>
formula::times (const formula &other) const
{
  if (m_terms.size () * other.m_terms.size () > most_products)
    return {};
  formula result;
  for (const term &left : m_terms)
    for (const term &right : other.m_terms)
      {
        std::array<symbol, 2 * highest_degree> all{};
        std::merge (left.factors.begin (), left.factors.end (),
                    right.factors.begin (), right.factors.end (), all.begin (),
                    std::greater<> ());
        if (all[highest_degree])
          return {};
        term both{ {}, wrapping_product (left.coefficient, right.coefficient) };
        std::copy_n (all.begin (), highest_degree, both.factors.begin ());
        result.add (both);
      }
  return result;
}

std::optional<formula>
formula::exactly_divided (int64_t divisor) const
{
  if (divisor <= 0)
    return {};
  formula result = *this;
  for (term &each : result.m_terms)
    {
      if (each.coefficient % divisor != 0)
        return {};
      each.coefficient /= divisor;
    }
  return result;
}

formula
formula::wrapped (unsigned bits) const
{
  if (bits >= 64)
    return *this;
  formula result;
  for (const term &each : m_terms)
    result.add ({ each.factors,
                  static_cast<int64_t> (static_cast<uint64_t> (each.coefficient)
                                        << (64 - bits))
                      >> (64 - bits) });
  return result;
}

bool
proves (const facts &known, const formula &claim)
{
  if (std::optional<int64_t> constant = claim.as_constant ())
    return *constant >= 0;
  return !known.empty () && prover (known).search (claim, longest_proof);
}

}
