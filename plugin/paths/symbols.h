/* What the unknowns of a traced function stand for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_PATHS_SYMBOLS_H
#define STARPU_GCC_PLUGIN_PATHS_SYMBOLS_H

#include "formula.h"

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
  /* Of a number: a type that holds it, if that is known.  */
  tree type = NULL_TREE;
  /* Whether it depends on what the watched buffer holds.  */
  bool is_derived = false;

  /* Of a `pointer': the bases that it is one of, if they are known.  */
  std::set<symbol> alternatives{};

  /* What it is the result of.  GE_EXPR and EQ_EXPR compare with 0.  For a
     derived symbol, see `watched_buffer' too.  */
  tree_code code = ERROR_MARK;
  std::vector<formula> operands{};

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

/* One buffer can be watched: all that is computed from its elements is then
   kept as a graph of derived symbols.  Besides C's operators, these have codes:

   ARRAY_REF   The element at an address, as it was at some time.
   COND_EXPR   A truth value, and the values if it holds and if it does not.
   TREE_LIST   One of several values, chosen without regard to the buffer.
               Each follows a truth value that holds if it is the one.  Through
               a loop it may be computed from itself.

   The sets say what became of the objects that have held such values.  */
struct watched_buffer
{
  symbol base = 0;
  /* The objects that have held a derived value.  */
  std::set<symbol> holders;
  /* Those where that, or a pointer into the buffer, was forgotten; and those
     that have been read where their value was not known.  An object in both
     sets has leaked it.  */
  std::set<symbol> forgotten;
  std::set<symbol> guessed;

  /* The bases that each object has pointed to.  */
  std::map<symbol, std::set<symbol>> targets;
  /* Those to which a pointer was forgotten: a `pointer' may be one of them.  */
  std::set<symbol> adrift;
  /* The objects that are given to a destructor, which is not followed.  */
  std::set<symbol> destroyed;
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
  /* The same symbol for the same operation on the same OPERANDS, in the same
     TYPE.  It is derived if one of them is.  */
  formula result (symbol_kind kind, tree_code code,
                  std::vector<formula> operands, tree type = NULL_TREE);

  /* Truth values.  */
  formula not_negative (const formula &value);
  formula is_zero (const formula &value);
  bool is_truth (const formula &value);
  formula both (const formula &a, const formula &b);
  formula either (const formula &a, const formula &b);

  /* Whether the number VALUE is known to be one of those of TYPE.  */
  bool fits (const formula &value, tree type);

  /* The base of ADDRESS, or 0.  */
  symbol base (const formula &address);
  /* Whether ADDRESS may be in any object whose address has been taken.  */
  bool is_stray (const formula &address);
  bool is_derived (const formula &value);
  /* Whether VALUE is derived, or points into the watched buffer.  */
  bool is_watched (const formula &value);
  /* The BASES, and all that pointers have led to from there.  */
  std::set<symbol> reachable (const std::set<symbol> &bases);
  /* Whether that includes the watched buffer, or what holds a derived value. */
  bool lead_to_watched (const std::set<symbol> &bases);
  /* IF_TRUE or IF_FALSE, as TRUTH says, as a derived symbol.  */
  formula choice (const formula &truth, const formula &if_true,
                  const formula &if_false);
  /* Whether the truth value HOLDS asks if a number is a NaN, among others.  */
  bool tests_for_nan (const formula &holds);

  /* Add to KNOWN what follows from the truth value HOLDS.  */
  void add_facts (const formula &holds, facts &known);
  /* Likewise the bounds of the quotients in VALUE, such as `n / 2'.  */
  void add_quotient_facts (const formula &value, facts &known);
  /* Add to FOUND the symbols that VALUE was computed from.  */
  void collect (const formula &value, std::set<symbol> &found);
  /* Those of all the VALUES.  */
  std::set<symbol> sources (const std::vector<formula> &values);

  watched_buffer watched;

private:
  std::deque<symbol_facts> m_facts{ 1 };
  std::map<std::tuple<symbol_kind, tree_code, std::vector<formula>, tree>,
           formula>
      m_results;
};

/* Whether each value of the arithmetic type FROM is one of TO's.  */
bool holds_all_of (tree to, tree from);

inline formula
negation (const formula &truth)
{
  return formula (1) - truth;
}

}

#endif
