/* What the unknowns of a traced function stand for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_PATHS_SYMBOLS_H
#define STARPU_GCC_PLUGIN_PATHS_SYMBOLS_H

#include "paths/formula.h"

#include <deque>

#include "trees.h"

/* A pointer is a formula in bytes with one symbol that is an address: its base.
   A truth value is 0, 1, a symbol, or 1 minus a symbol.  */

namespace starpu_gcc::paths
{

enum class symbol_kind
{
  number,
  truth,
  /* The addresses of objects, each distinct from the others.  */
  local,
  global,
  allocation,
  /* A pointer that the traced function was given, or found in memory as it was
     then: it may point to a global, but to nothing that is made later.  */
  given,
  /* A pointer to anything whose address has been taken.  */
  pointer
};

/* A test of whether an element is less, or else greater, than OTHER.  */
struct ordering
{
  formula other;
  bool element_is_less;
};

/* How a number was computed from an element of a watched buffer.  */
struct derivation
{
  formula element;
  std::set<tree_code> operations;
  std::optional<ordering> compared{};
};

struct symbol_facts
{
  symbol_kind kind = symbol_kind::number;
  /* A variable or a function whose address it is.  */
  tree decl = NULL_TREE;
  /* Of the object, in bytes.  */
  std::optional<formula> size{};
  /* Whether a `pointer' may point there.  */
  bool exposed = true;
  bool holds_pointers = false;
  bool life_has_ended = false;
  /* Whether what is read from there carries a derivation.  */
  bool watched = false;

  /* Whether it is a result of starpu_gcc_rank.  */
  bool is_rank = false;

  /* Of a `pointer': the bases that it is one of, if they are known.  */
  std::set<symbol> alternatives{};

  /* What it is the result of.  GE_EXPR and EQ_EXPR compare with 0.  */
  tree_code code = ERROR_MARK;
  std::vector<formula> operands{};
  std::optional<derivation> derived{};
  /* Of an unsigned comparison: it is wrong if one of these is negative.  */
  std::vector<formula> unsigned_sides{};

  bool
  is_address () const
  {
    return kind >= symbol_kind::local;
  }

  bool
  is_object () const
  {
    return is_address () && kind < symbol_kind::given;
  }
};

class symbol_table
{
public:
  symbol_facts &
  operator[] (symbol unknown)
  {
    return m_facts[unknown];
  }

  /* All symbols to come are greater.  */
  symbol
  newest () const
  {
    return static_cast<symbol> (m_facts.size ()) - 1;
  }

  formula fresh (symbol_facts described);
  /* Any value of TYPE.  */
  formula anything (tree type);
  /* The same symbol for the same operation on the same OPERANDS.  */
  formula result (symbol_kind kind, tree_code code,
                  std::vector<formula> operands);

  /* Truth values.  */
  formula not_negative (const formula &value);
  formula is_zero (const formula &value);
  bool is_truth (const formula &value);

  /* Whether VALUE is a constant, of any type.  */
  bool is_constant (const formula &value);

  /* The base of ADDRESS, or 0.  */
  symbol base (const formula &address);
  const derivation *derivation_of (const formula &value);
  /* The test of a watched element that the truth value HOLDS is, if any, as it
     is when that holds.  */
  std::optional<derivation> ordering_in (const formula &holds);
  /* Whether the truth value HOLDS has no operation that is not followed, other
     than those that make the SIZES.  */
  bool is_followed (const formula &holds, const facts &sizes);
  /* Whether it may mean something else because a number in it has wrapped
     around.  The SIZES are not negative.  */
  bool may_wrap (const formula &holds, const facts &sizes);

  /* Add to KNOWN what follows from the truth value HOLDS.  */
  void add_facts (const formula &holds, facts &known);
  /* Likewise the bounds of the quotients in VALUE, such as `n / 2'.  */
  void add_quotient_facts (const formula &value, facts &known);
  /* Add to FOUND the symbols that VALUE was computed from.  */
  void collect (const formula &value, std::set<symbol> &found);
  /* Those of all the VALUES.  */
  std::set<symbol> sources (const std::vector<formula> &values);

private:
  std::deque<symbol_facts> m_facts{ 1 };
  std::map<std::tuple<symbol_kind, tree_code, std::vector<formula>>, formula>
      m_results;
};

inline formula
negation (const formula &truth)
{
  return formula (1) - truth;
}

}

#endif
