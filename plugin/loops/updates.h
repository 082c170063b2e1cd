/* Statements that only accumulate into a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_UPDATES_H
#define STARPU_GCC_LOOPS_UPDATES_H

#include "gcc.h"

namespace starpu_gcc::loops
{

struct update
{
  tree statement;
  tree place;
  /* The assignment or the increment that changes it.  */
  tree store;
  /* PLUS_EXPR, MULT_EXPR, a BIT_ or a TRUTH_ code, MIN_EXPR or MAX_EXPR.  */
  tree_code operation;

  /* For MIN_EXPR and MAX_EXPR: a new value is taken if it is in RELATION to the
     place's value, or, with IS_NEGATED, if it is not.  With no relation, the
     update is that of fmin or fmax.  */
  tree_code relation = ERROR_MARK;
  bool is_negated = false;
  /* The assignments that go with the store, such as that of a position.  */
  std::vector<tree> companions{};
  /* If the place is itself a position, as in `if (x[i] < x[at]) at = i': the
     value there.  */
  tree key = NULL_TREE;

  bool
  is_extreme () const
  {
    return operation == MIN_EXPR || operation == MAX_EXPR;
  }
  /* Whether one total may serve both this update and OTHER.  */
  bool is_like (const update &other) const;
  /* The nodes of the statement that are WANTED, which is the place or a
     companion's.  */
  std::vector<tree> occurrences_of (tree wanted) const;
};

/* STATEMENT as an update, or nothing if it is not one.  The statement's value
   must be unused.  */
std::optional<update> as_update (tree statement);

}

#endif
