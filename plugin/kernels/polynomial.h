/* Integer expressions as polynomials.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYNOMIAL_H
#define STARPU_GCC_KERNELS_POLYNOMIAL_H

#include "basic-polynomial.h"
#include "kernels/expressions.h"

namespace starpu_gcc::ir
{

/* A product of atoms, in order.  An atom is an expression that is not taken
   apart, and stands for its value as a signed 64-bit number.  */
using monomial = std::vector<expr>;

/* Higher degrees come first, so that division ends.  */
struct monomial_order
{
  bool
  operator() (const monomial &a, const monomial &b) const
  {
    return a.size () != b.size () ? a.size () > b.size () : a < b;
  }
};

class polynomial : public basic_polynomial<polynomial, monomial, monomial_order>
{
public:
  polynomial () = default;
  explicit polynomial (int64_t coefficient, const monomial &factors = {});

  size_t degree () const;
  bool any_atom (const std::function<bool (expr)> &matches) const;

  /* As a 64-bit expression.  */
  expr value () const;

  polynomial operator* (const polynomial &other) const;

  /* Divide by DIVISOR, which is not 0, and return the quotient.  This
     polynomial is left holding the remainder.  */
  polynomial divide (const polynomial &divisor);
};

/* A polynomial that agrees with the integer E in the low SIZE bytes.  */
polynomial low_bytes (expr e, size_t size);

/* A part of an expression that is right only if TYPE can hold it.  */
struct range_condition
{
  polynomial value;
  type_ref type;
};

/* Whether one of CONDITIONS is about a type that is narrower than an int.  */
bool has_narrow (const std::vector<range_condition> &conditions);

/* A polynomial that is equal to E.  With CONDITIONS it looks into arithmetic
   that may wrap around, and lists there what it assumed.  */
polynomial exactly (expr e, std::vector<range_condition> *conditions = nullptr);

/* The 64-bit E, with its like terms gathered.  */
expr simplified (expr e);

}

#endif
