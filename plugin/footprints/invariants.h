/* What holds of a recursive function's arguments at every depth.
   SPDX-License-Identifier: GPL-3.0-or-later

   Simple inequalities are guessed, and those that some recursive call might
   break are dropped, until the rest imply each other.  They then bound the
   accesses that the function makes.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_INVARIANTS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_INVARIANTS_H

#include "footprints/accesses.h"

namespace starpu_gcc::footprints
{

/* A number that a recursion changes: an argument, or how many elements or rows
   a pointer has moved.  */
struct recursion_variable
{
  /* NAME is the symbol for the variable at any depth.  FIRST is its value in
     the outermost activation.  */
  symbol name;
  formula first;
  /* The variable's type if it is an argument, and otherwise null.  */
  tree type;
};

struct recursive_call
{
  /* The values that the call gives the recursion's variables.  */
  std::vector<formula> values;
  std::vector<formula> guards;
  /* Whether the outermost activation makes it.  */
  bool is_outermost;
};

/* A pointer that accesses are counted from, in elements of some size.  */
struct anchor
{
  formula pointer;
  int64_t element_size;
};

class invariants
{
public:
  /* BOUNDS are the arguments that do not change.  */
  invariants (atom_table &atoms, std::vector<recursion_variable> variables,
              std::vector<formula> bounds, std::vector<recursive_call> calls)
      : m_atoms (atoms), m_variables (std::move (variables)),
        m_bounds (std::move (bounds)), m_calls (std::move (calls))
  {
  }

  /* Find the invariants that matter to the accesses from FIRST up to LIMIT.  */
  void find (const access *first, const access *limit);

  /* Turn MADE into a plain range that starts from one of ANCHORS, if it can be
     proved to stay in such a range.  IS_DEEP is true unless the outermost
     activation makes the access.  */
  bool tighten (access &made, bool is_deep, const std::vector<anchor> &anchors);

  /* The guards that the invariants add to MADE, an access below the outermost
     activation.  If MADE is null, the guards that they add to a call there.  */
  std::vector<formula> guards_for (const access *made);

private:
  void collect (const formula &value, std::set<symbol> &leaves);
  std::set<symbol> leaves_of (const access &made);
  void choose_assumptions ();
  std::vector<formula> guess ();
  formula on_assumptions (formula value);
  formula at_call (const formula &value, const recursive_call &made);

  atom_table &m_atoms;
  std::vector<recursion_variable> m_variables;
  std::vector<formula> m_bounds;
  std::vector<recursive_call> m_calls;

  /* The variables that addresses depend on.  */
  std::vector<recursion_variable> m_relevant;
  /* Each of these formulas is at least 0.  M_ASSUMPTIONS are tested when the
     task is called, and M_PROVED follow from them.  */
  std::vector<formula> m_assumptions;
  std::vector<formula> m_proved;
  /* By anchor, the first and the last elements that have held so far.  */
  std::map<formula, std::array<std::vector<formula>, 2>> m_ends;
};

}

#endif
