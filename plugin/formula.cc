/* Polynomials over symbols, which stand for unknown numbers and addresses.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "formula.h"

namespace starpu_gcc
{

formula::formula (int64_t constant) { add ({}, constant); }

formula
formula::of (symbol unknown)
{
  formula result;
  result.add ({ unknown }, 1);
  return result;
}

symbol
formula::as_symbol () const
{
  return terms ().size () == 1 && terms ()[0].coefficient == 1
                 && !terms ()[0].factors[1]
             ? newest_symbol ()
             : 0;
}

symbol
formula::newest_symbol () const
{
  return terms ().empty () ? 0 : terms ().front ().factors[0];
}

std::optional<formula>
formula::times (const formula &other) const
{
  constexpr size_t most_products = 24;
  if (terms ().size () * other.terms ().size () > most_products)
    return {};
  return multiplied (
      other, [] (const product &a, const product &b) -> std::optional<product> {
        std::array<symbol, 2 * highest_degree> all{};
        std::merge (a.begin (), a.end (), b.begin (), b.end (), all.begin (),
                    std::greater<> ());
        if (all[highest_degree])
          return {};
        product both;
        std::copy_n (all.begin (), highest_degree, both.begin ());
        return both;
      });
}

}
