/* Polynomials over unknown numbers, and what can be proved of them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FORMULA_H
#define STARPU_GCC_PLUGIN_FORMULA_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

namespace starpu_gcc
{

/* An unknown number or address.  Later ones are greater, and 0 is none.  */
using symbol = int;

/* Its arithmetic wraps around at 64 bits.  */
class formula
{
public:
  static constexpr size_t highest_degree = 4;

  /* In falling order, and padded with 0.  */
  using product = std::array<symbol, highest_degree>;

  struct term
  {
    product factors;
    int64_t coefficient;

    bool
    operator== (const term &other) const
    {
      return factors == other.factors && coefficient == other.coefficient;
    }

    bool
    operator<(const term &other) const
    {
      return std::tie (factors, coefficient)
             < std::tie (other.factors, other.coefficient);
    }
  };

  formula (int64_t constant = 0);
  static formula of (symbol unknown);

  /* In falling order of their factors, so that the constant comes last.  */
  const std::vector<term> &
  terms () const
  {
    return m_terms;
  }

  std::optional<int64_t> as_constant () const;
  int64_t constant_term () const;
  /* The symbol that is all there is to it, or 0.  */
  symbol as_symbol () const;
  symbol newest_symbol () const;
  /* Whether no term but the constant is negative.  */
  bool grows () const;

  formula operator+ (const formula &other) const;
  formula operator- (const formula &other) const;
  formula scaled (int64_t factor) const;
  /* Nothing if the product is too intricate.  */
  std::optional<formula> times (const formula &other) const;
  std::optional<formula> exactly_divided (int64_t divisor) const;
  /* With its coefficients taken as signed numbers of BITS bits.  */
  formula wrapped (unsigned bits) const;

  bool
  operator== (const formula &other) const
  {
    return m_terms == other.m_terms;
  }

  bool
  operator!= (const formula &other) const
  {
    return !(*this == other);
  }

  bool
  operator<(const formula &other) const
  {
    return m_terms < other.m_terms;
  }

private:
  void add (const term &added);

  std::vector<term> m_terms;
};

/* Formulas that are known not to be negative.  */
using facts = std::vector<formula>;

/* Whether it follows from KNOWN that CLAIM is not negative either.  */
bool proves (const facts &known, const formula &claim);

}

#endif
