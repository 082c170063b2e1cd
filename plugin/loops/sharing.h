/* Which variables of a parallel loop are private, and which places it only
   accumulates into.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_SHARING_H
#define STARPU_GCC_LOOPS_SHARING_H

#include "loops/uses.h"

namespace starpu_gcc::loops
{

/* Thrown for a loop that cannot be shared.    */
struct obstacle
{
  location_t where;
  std::string problem;
  /* Whether the loop breaks the pragma's rules.  Otherwise we only cannot tell,
     and it runs in order.  */
  bool is_error;
};

struct private_variable
{
  tree variable;
  /* Whether an iteration may read what it had before the loop, and whether
     anything reads it afterwards.  */
  bool is_copied_in;
  bool is_copied_out;
};

/* One place that iterations only accumulate into, or only set to one
   constant.  */
struct reduction
{
  /* The uses of the place, of which there is at least one.  For a flag, they
     are writes.  */
  std::vector<use> uses;
  /* Whether the local that holds the place is private too, because functions
     that the loop calls update it.  */
  bool is_in_private = false;
};

/* Updates of one kind, to elements that several iterations may choose.  */
struct histogram
{
  std::vector<use> uses;
  /* Whether the updates must be atomic and made in place, because the loop may
     read the elements too.  */
  bool is_atomic;
};

struct sharing
{
  std::vector<private_variable> privates;
  std::vector<reduction> reductions;
  std::vector<histogram> histograms;
  /* The locals that the loop may change, or whose addresses it uses.
     Iterations may have copies of the others.  */
  std::set<tree> shared;
};

/* Classify the variables and places of LOOP in FUNCTION, whose body has USES.
   This may throw an obstacle.  */
sharing find_sharing (tree function, const counted_loop &loop,
                      const body_uses &uses);

}

#endif
