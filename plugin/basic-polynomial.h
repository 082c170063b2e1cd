/* The arithmetic of polynomials with integer coefficients.
   SPDX-License-Identifier: GPL-3.0-or-later

   Footprints have polynomials over symbols (`formula'), and the kernel
   generator has them over its expressions (`ir::polynomial').  Both are this
   class, with another kind of monomial.  It includes no header of GCC's.  */

#ifndef STARPU_GCC_PLUGIN_BASIC_POLYNOMIAL_H
#define STARPU_GCC_PLUGIN_BASIC_POLYNOMIAL_H

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

namespace starpu_gcc
{

/* SELF is the class that derives from this.  An empty MONOMIAL is 1, and ORDER
   must put it last.  Arithmetic wraps around at 64 bits.  */
template <typename Self, typename Monomial, typename Order>
class basic_polynomial
{
public:
  struct term
  {
    Monomial factors;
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

  /* The terms in ORDER.  No coefficient is 0.  */
  const std::vector<term> &
  terms () const
  {
    return m_terms;
  }

  int64_t
  coefficient (const Monomial &factors) const
  {
    for (const term &each : m_terms)
      if (each.factors == factors)
        return each.coefficient;
    return 0;
  }

  int64_t
  constant_term () const
  {
    return !m_terms.empty () && m_terms.back ().factors == Monomial{}
               ? m_terms.back ().coefficient
               : 0;
  }

  std::optional<int64_t>
  as_constant () const
  {
    if (!m_terms.empty () && m_terms.front ().factors != Monomial{})
      return {};
    return constant_term ();
  }

  Self
  operator+ (const Self &other) const
  {
    return plus_multiple (other, 1);
  }

  Self
  operator- (const Self &other) const
  {
    return plus_multiple (other, -1);
  }

  Self
  scaled (int64_t factor) const
  {
    return with_coefficients (
        [=] (int64_t each) { return wrapping_product (each, factor); });
  }

  /* The quotient by DIVISOR, if that is positive and divides every
     coefficient.  */
  std::optional<Self>
  exactly_divided (int64_t divisor) const
  {
    if (divisor <= 0)
      return {};
    for (const term &each : m_terms)
      if (each.coefficient % divisor != 0)
        return {};
    return with_coefficients ([=] (int64_t each) { return each / divisor; });
  }

  /* This polynomial with each coefficient cut to its low BITS, and then
     sign-extended.  */
  Self
  wrapped (unsigned bits) const
  {
    unsigned unused = 64 - std::min (bits, 64U);
    return with_coefficients ([=] (int64_t each) {
      return static_cast<int64_t> (static_cast<uint64_t> (each) << unused)
             >> unused;
    });
  }

  bool
  operator== (const Self &other) const
  {
    return m_terms == other.m_terms;
  }

  bool
  operator!= (const Self &other) const
  {
    return m_terms != other.m_terms;
  }

  bool
  operator<(const Self &other) const
  {
    return m_terms < other.m_terms;
  }

protected:
  void
  add (const Monomial &factors, int64_t coefficient)
  {
    if (coefficient == 0)
      return;
    auto place = m_terms.begin ();
    while (place != m_terms.end () && Order () (place->factors, factors))
      ++place;
    if (place == m_terms.end () || place->factors != factors)
      m_terms.insert (place, { factors, coefficient });
    else
      {
        __builtin_add_overflow (place->coefficient, coefficient,
                                &place->coefficient);
        if (place->coefficient == 0)
          m_terms.erase (place);
      }
  }

  /* The product with OTHER.  MULTIPLY multiplies two monomials, and returns
     nothing if their product does not fit in one.  This function then returns
     nothing too.  */
  template <typename Multiply>
  std::optional<Self>
  multiplied (const Self &other, Multiply multiply) const
  {
    Self result;
    for (const term &left : m_terms)
      for (const term &right : other.m_terms)
        {
          std::optional<Monomial> both = multiply (left.factors, right.factors);
          if (!both)
            return {};
          result.add (*both,
                      wrapping_product (left.coefficient, right.coefficient));
        }
    return result;
  }

private:
  static int64_t
  wrapping_product (int64_t a, int64_t b)
  {
    return static_cast<int64_t> (static_cast<uint64_t> (a)
                                 * static_cast<uint64_t> (b));
  }

  Self
  plus_multiple (const Self &other, int64_t factor) const
  {
    Self sum = static_cast<const Self &> (*this);
    for (const term &each : other.m_terms)
      sum.add (each.factors, wrapping_product (each.coefficient, factor));
    return sum;
  }

  template <typename Change>
  Self
  with_coefficients (Change change) const
  {
    Self result;
    for (const term &each : m_terms)
      if (int64_t changed = change (each.coefficient))
        result.m_terms.push_back ({ each.factors, changed });
    return result;
  }

  std::vector<term> m_terms;
};

}

#endif
