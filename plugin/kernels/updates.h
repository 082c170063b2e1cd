/* Statements that only accumulate into a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_UPDATES_H
#define STARPU_GCC_KERNELS_UPDATES_H

#include "kernels/statements.h"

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
  /* By comparing, which keeps a NaN that is there.  */
  minimum,
  maximum,
  /* By fmin and fmax, which do not.  */
  numeric_minimum,
  numeric_maximum
};

struct update
{
  expr place;
  accumulation kind;
};

/* The updates in LIST, by each statement that reads or writes their places.  */
std::map<const statement *, update> find_updates (const statements &list);

expr identity (accumulation kind, type_ref type);

/* TOTAL with PART accumulated into it.  */
expr accumulate (accumulation kind, expr total, expr part);

}

#endif
