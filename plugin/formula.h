/* Polynomials over symbols, which stand for unknown numbers and addresses.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FORMULA_H
#define STARPU_GCC_PLUGIN_FORMULA_H

#include "basic-polynomial.h"

#include <array>
#include <cstddef>
#include <functional>

namespace starpu_gcc
{

/* A symbol that is made later is greater.  0 means no symbol.  */
using symbol = int;

/* The factors of a term, greatest first, and padded with 0.  */
using symbol_product = std::array<symbol, 4>;

class formula : public basic_polynomial<formula, symbol_product, std::greater<>>
{
public:
  using product = symbol_product;
  static constexpr size_t highest_degree = std::tuple_size_v<product>;

  formula (int64_t constant = 0);
  static formula of (symbol unknown);

  /* The symbol that the whole formula is, or 0 if it is anything else.  */
  symbol as_symbol () const;
  symbol newest_symbol () const;

  /* The product, unless it has too many terms or too high a degree.  */
  std::optional<formula> times (const formula &other) const;
};

}

#endif
