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

/* The context of a statement: the statements that enclose it, and the variables
   that are live after it.  */
struct surroundings
{
  frames around;
  liveness after;

  /* Given that these are the surroundings of OWNER, the surroundings at the end
     of its body, or of its second arm if OTHERWISE.  */
  surroundings inside (const statement &owner, bool otherwise = false) const;

  /* Given that these are the surroundings at the end of LIST, the surroundings
     of each of its statements.  */
  std::vector<surroundings> of_each (const statements &list) const;
};

/* Places that iterations only accumulate into.  */
struct reduction
{
  accumulation kind;
  /* Either one place that is the same throughout the loop, or, if IS_ARRAY, all
     the places in one array.  */
  expr_set places;
  bool is_array;
  /* The dependence to report if the loop is not run as a reduction.  */
  std::string reason;
  /* Whether a NaN, or zeros of both signs, would make it depend on the order of
     the iterations.  */
  bool needs_order = false;
};

bool has_array_reduction (const std::vector<reduction> &reductions);

struct obstacle
{
  std::string reason;
  /* Whether the obstacle is proved to exist, and so refutes `#pragma starpu
     parallel'.  */
  bool proved;
};

struct verdict
{
  /* What keeps the loop sequential.  If this is set, the other fields mean
     nothing.  */
  std::optional<obstacle> blocked;

  /* The variables of which each iteration has its own copy.  LAST_PRIVATES are
     also read after the loop.  */
  expr_set privates;
  expr_set last_privates;

  std::vector<reduction> reductions;
  /* Places that iterations only set, all to one value.  */
  expr_map flags;
  assumptions assumed;

  /* Whether the verdict relies on `#pragma starpu parallel' rather than on a
     proof.  */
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
