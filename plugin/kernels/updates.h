/* Statements that only accumulate into a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_UPDATES_H
#define STARPU_GCC_KERNELS_UPDATES_H

#include "kernels/statements.h"

#include <optional>

namespace starpu_gcc::ir
{

enum class accumulation
{
  sum,
  product,
  bit_and,
  bit_or,
  bit_xor,
  /* These two are on values that are 0 or 1.  */
  all,
  any,
  /* These two compare, which keeps a NaN that is already in the place, and the
     first of two zeros.  Updates of reals that treat those otherwise count too;
     see extremes.h.  */
  minimum,
  maximum,
  /* These two use fmin and fmax, which ignore a NaN.  */
  numeric_minimum,
  numeric_maximum
};

struct update
{
  expr place;
  accumulation kind;
  /* For a minimum or a maximum that is only replaced by what compares strictly
     beyond it, as in `if (x > m) m = x': that value.  Otherwise null.  */
  expr strict_candidate{};
};

/* The statement EACH as an update, or nothing if it is not one.  */
std::optional<update> as_update (const statement &each);

/* The updates in LIST, by each statement that reads or writes their places.  */
std::map<const statement *, update> find_updates (const statements &list);

/* Have each update of one of PLACES in LIST accumulate into a new variable that
   starts as the identity, and follow it with the REPLACEMENT for the place and
   that part.  */
void replace_updates (
    statements &list, const expr_set &places,
    const std::function<statements (expr place, expr part)> &replacement);

expr identity (accumulation kind, type_ref type);

/* The condition that PART is the identity of KIND.  For a sum of reals, only
   -0.0 is.  */
expr is_identity (accumulation kind, expr part);

/* TOTAL with PART accumulated into it.  */
expr accumulate (accumulation kind, expr total, expr part);

}

#endif
