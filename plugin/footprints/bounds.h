/* The least and the greatest that a value can be, given some conditions.
   SPDX-License-Identifier: GPL-3.0-or-later

   This is Fourier-Motzkin elimination on polynomials.  Each condition becomes a
   bound on its newest variable, in terms of older ones.  Variables are then
   replaced by their bounds, newest first, until only invariants are left. Those
   are evaluated at the call, so a bound may hold minima, maxima and choices,
   and may depend on assumptions that are tested there.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_BOUNDS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_BOUNDS_H

#include "footprints/atoms.h"

namespace starpu_gcc::footprints
{

/* A test of invariant values, which the lister evaluates at the call.  If a
   plain condition is false, the access is not made.  If an assumption is false,
   the bounds that were derived from it do not hold.  */
struct test
{
  formula truth;
  bool is_assumption;
  /* Whether the body surely makes the loads that the test needs.  */
  bool is_sure;

  bool
  operator== (const test &other) const
  {
    return truth == other.truth && is_assumption == other.is_assumption;
  }
};

class bounds
{
public:
  /* Atoms that are older than FIRST_VARIABLE are invariant.  */
  bounds (atom_table &atoms, symbol first_variable)
      : m_atoms (atoms), m_first_variable (first_variable)
  {
  }

  /* What the lister is to know in place of a load or a counter, or nothing.
     With this set, `settle' may make assumptions.  */
  std::function<std::optional<formula> (symbol)> replacement;

  bool
  varies (const formula &value) const
  {
    return m_atoms.rank (value) >= m_first_variable;
  }

  /* VALUE, which is expanded, without arrays, and without the wraps that can be
     assumed to do nothing.  */
  formula settle (const formula &value);

  /* Take TRUTH to hold, or VALUE not to be negative.  */
  void add_condition (const formula &truth);
  void add_constraint (const formula &value);
  void assume (const formula &truth);

  std::optional<formula> upper (const formula &value);
  std::optional<formula> lower (const formula &value);

  /* Whether some constraint has A and B, times factors in the ratio of FOR_A to
     FOR_B.  */
  bool are_related (symbol a, const formula &for_a, symbol b,
                    const formula &for_b);

  std::vector<test> tests;
  /* IS_EXACT is true while no condition has been dropped.  IS_TIGHT is true
     while the bounds that have been found are attained.  */
  bool is_exact = true;
  bool is_tight = true;

private:
  struct limits
  {
    std::vector<formula> lows;
    std::vector<formula> highs;
  };

  symbol newest_variable (const formula &value) const;
  formula settle_atom (symbol name);
  void add_test (const formula &truth, bool is_assumption);
  void add_unsigned_order (const formula &smaller, const formula &larger,
                           int gap);
  void add_inequation (const formula &value);
  void add_limit (symbol variable, const formula &limit, bool is_high);
  limits &limits_of (symbol variable);
  void add_operation_limits (symbol variable, limits &known);
  std::optional<formula> upper_by_limits (symbol variable,
                                          const formula &factor,
                                          const formula &rest,
                                          bool takes_highs);
  std::optional<formula> upper_by_cases (symbol variable, const formula &factor,
                                         const formula &rest);
  std::optional<formula> upper_of_term (symbol variable, const formula &factor,
                                        const formula &rest);

  atom_table &m_atoms;
  symbol m_first_variable;
  std::map<symbol, limits> m_limits;
  std::map<symbol, formula> m_settled;
  std::vector<formula> m_constraints;
  /* How many more steps elimination may take.  Copies of this object share the
     budget.  */
  std::shared_ptr<int> m_budget = std::make_shared<int> (4000);
};

}

#endif
