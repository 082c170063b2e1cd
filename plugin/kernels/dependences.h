/* Whether a loop's iterations may run side by side.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_DEPENDENCES_H
#define STARPU_GCC_KERNELS_DEPENDENCES_H

#include "kernels/collisions.h"
#include "kernels/liveness.h"
#include "kernels/updates.h"

namespace starpu_gcc::ir
{

/* No work-item has more bytes of variables than this.  */
constexpr size_t private_bytes_limit = 16384;

/* What a statement is in the midst of.  */
struct surroundings
{
  frames around;
  liveness after;

  /* From those of OWNER, those at the end of one of its lists.  */
  surroundings inside (const statement &owner, bool otherwise = false) const;

  /* From those at the end of LIST, those of each of its statements.  */
  std::vector<surroundings> of_each (const statements &list) const;
};

/* Places that iterations only accumulate into.  */
struct reduction
{
  accumulation kind;
  /* One that is the same throughout, or else all those in one array.  */
  expr_set places;
  bool is_array;
  /* The dependence that it is to a loop that keeps its order.  */
  std::string reason;
  /* Whether a NaN, or zeros of both signs, would make it depend on the order of
     the iterations.  */
  bool needs_order = false;
};

bool has_array_reduction (const std::vector<reduction> &reductions);

struct obstacle
{
  std::string reason;
  /* Whether it is surely there, and so refutes `#pragma starpu parallel'.  */
  bool proved;
};

struct verdict
{
  /* The rest means nothing if there is one.  */
  std::optional<obstacle> blocked;

  /* Each iteration has its own.  The second are read after the loop.  */
  expr_set privates;
  expr_set last_privates;

  std::vector<reduction> reductions;
  /* Places that iterations only set, all to one value.  */
  expr_map flags;
  assumptions assumed;

  /* Whether it took the programmer's word.  */
  bool on_trust = false;

  bool
  is_independent () const
  {
    return !blocked && reductions.empty () && flags.empty ();
  }
};

verdict analyze (const statement &loop, const surroundings &outside);

/* Declare each aggregate of BODY in the innermost loops whose iterations set
   all of it that they read.  */
void privatize_aggregates (statements &body);

}

#endif
