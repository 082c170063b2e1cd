/* The values that the analysis of footprints works with.
   SPDX-License-Identifier: GPL-3.0-or-later

   A value is a polynomial, a `formula', whose symbols stand for atoms.  An atom
   is an argument, an address, a value in memory, a loop's counter, or an
   operation that is not polynomial.  Equal operations are one atom.  A pointer
   is its "base", which is an atom that is a pointer, plus an offset in bytes.
   A truth value is 0 or 1.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_ATOMS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_ATOMS_H

#include "formula.h"
#include "gcc.h"

#include <deque>

namespace starpu_gcc::footprints
{

enum class op
{
  /* Leaves that are the same throughout a call.  */

  /* What is at offset `detail' in the slot of `parameter'.  */
  argument,
  /* The address of `decl'.  */
  global,
  /* The address of a local, a temporary or a block that the call allocates.  No
     other call can be using it.  */
  object,
  /* The counter of a loop that the lister itself runs.  */
  index,

  /* Leaves that vary.  They lie between their `lows' and their `highs'.  */

  counter,
  unknown,
  /* How far a variable has moved since its loop began, until that is worked
     out.  It is a multiple of `detail'.  */
  drift,
  /* A pointer with the base of one of its `lows'; with none, any pointer.  If a
     loop changes it, `parameter' is that loop's counter.  */
  choice,
  /* A real or a derived value that a loop changes, as an iteration begins.  If
     it is derived, its operands are its value before the loop, its value at the
     end of an iteration, and the tests for NaN that hold there.  */
  carried,

  /* Operations.  */

  /* The value at an address.  Two loads have different values of `detail' if a
     store may come between them.  */
  load,
  /* The first operand, which points to an array.  The second operand is the
     array's size in bytes.  */
  array,
  /* The operand, kept whole because it is a stride.  */
  group,
  /* The operand, as an integer of so many `bits' holds it.  */
  wrap,
  /* The first operand, which is right only if the second is not negative.  */
  provided,
  /* The operand as an unsigned number of 64 bits, which is not negative.  */
  natural,
  is_natural,
  is_zero,
  /* Unsigned comparison of 64 bits.  */
  is_below,
  both,
  product,
  quotient,
  floor_quotient,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  minimum,
  maximum,
  select,
  /* `operation' on the operands, in `type'.  See derived.h.  An ARRAY_REF is an
     element of the watched buffer, and a MEM_REF any other value in memory;
     their first operand is the address.  */
  exact
};

/* A range of integers.  An unbounded end is INT64_MIN or INT64_MAX.  */
struct interval
{
  int64_t least = INT64_MIN;
  int64_t most = INT64_MAX;
};

struct atom
{
  op code;
  std::vector<formula> operands{};
  /* The type of an argument, a load or a wrap.  */
  int bits = 64;
  bool is_unsigned = false;
  bool is_pointer = false;
  int64_t detail = 0;
  int parameter = -1;
  tree decl = NULL_TREE;

  /* RANK is the newest varying leaf that the atom depends on, or 0 if there is
     none.  DEPTH is the height of its expression.  */
  symbol rank = 0;
  int depth = 0;
  interval range{};
  std::vector<formula> lows{};
  std::vector<formula> highs{};
  /* Whether a counter takes every value that its bounds and its loop's test
     allow.  */
  bool is_exact = false;
  /* What a drift or a counter has been found to be.  */
  std::optional<formula> definition{};

  /* The value's name in messages, as the user would spell it.  */
  std::string name{};
  /* For a pointer: whether it surely points to an object, as a reference
     does.  */
  bool is_valid = false;
  bool is_reference = false;
  /* The size of the elements that it points to, or 0.  */
  int64_t element_size = 0;
  /* Whether what it points to may hold pointers.  */
  bool leads_further = true;
  /* Whether what it points to is `untracked'; and whether it is a std::string's
     characters.  */
  bool is_untracked = false;
  bool is_text = false;
  /* Where it was loaded.  */
  location_t location = UNKNOWN_LOCATION;

  /* These are set only while a buffer is watched.  See derived.h.  */
  bool is_derived = false;
  tree_code operation = ERROR_MARK;
  tree type = NULL_TREE;
};

interval range_of (int bits, bool is_unsigned);

class atom_table
{
public:
  atom_table ();

  atom &
  operator[] (symbol name)
  {
    return m_atoms[name];
  }

  size_t
  size () const
  {
    return m_atoms.size ();
  }

  /* A new leaf.  */
  symbol add (atom leaf);
  formula unknown (interval range = {});
  formula
  unknown_truth ()
  {
    return unknown ({ 0, 1 });
  }
  /* A pointer that may be anywhere.  */
  formula wild_pointer ();

  /* The operation that DESCRIBED is, or something simpler with its value.  */
  formula make (atom described);
  formula
  make (op code, std::vector<formula> operands)
  {
    return make ({ code, std::move (operands) });
  }
  formula times (const formula &a, const formula &b);
  formula wrap (const formula &value, int bits, bool is_unsigned);
  formula
  at_least (const formula &a, const formula &b)
  {
    return make (op::is_natural, { a - b });
  }
  formula negation (const formula &truth);
  formula
  either (const formula &a, const formula &b)
  {
    return negation (make (op::both, { negation (a), negation (b) }));
  }

  /* A value that agrees with VALUE in its low BITS, and has no needless
     wraps.  */
  formula unwrap (const formula &value, int bits);

  bool is_derived (const formula &value) const;
  symbol rank (const formula &value);
  interval range (const formula &value);
  /* The base of the pointer VALUE, or 0.  */
  symbol base (const formula &value);
  /* Like `base', but an op::array is replaced by the pointer that it wraps.  */
  symbol root (const formula &value);

  /* VALUE with each of its symbols replaced by what REPLACE makes of it.  */
  formula substitute (const formula &value,
                      const std::function<formula (symbol)> &replace);
  /* The operation NAME, made again from what REPLACE makes of its operands.  */
  formula rebuild (symbol name,
                   const std::function<formula (const formula &)> &replace);
  /* VALUE with its leaves from FIRST on replaced by their definitions.  */
  formula expand (const formula &value, symbol first = 0);
  /* The address VALUE with each op::array replaced by the pointer that it
     wraps.  */
  formula flatten (const formula &value);

  /* Call VISIT once on each atom of VALUE, and of its operands if it returns
     true.  */
  void visit (const formula &value,
              const std::function<bool (symbol)> &visitor);

  /* A rank that is older than any loop, for what varies though no loop changes
     it.  */
  static constexpr symbol oldest_rank = 1;

private:
  /* simplify.cc */
  std::optional<formula> simplify (atom &described);
  std::optional<formula> simplify_select (atom &described);
  std::optional<formula> simplify_extreme (const atom &described);
  std::optional<formula> simplify_division (const atom &described);
  interval range_of_operation (const atom &described);

  std::deque<atom> m_atoms;
  std::map<std::tuple<op, std::vector<formula>, int, bool, bool, int64_t>,
           symbol>
      m_operations;
};

/* Remove from VALUE the terms that have FACTOR, and return their sum divided by
   FACTOR.  */
formula extract (formula &value, symbol factor);

/* The formula whose only term is PART.  */
formula formula_of (const formula::term &part);

}

#endif
