/* What a statement does that may conflict with a pending call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_USES_H
#define STARPU_GCC_PLUGIN_GUARDS_USES_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* The arguments of one call of starpu_gcc_guard.  Its trees are of sizetype. */
struct use
{
  starpu_gcc_action action;
  /* The address is BASE plus OFFSET.  */
  tree base = size_zero_node;
  HOST_WIDE_INT offset = 0;
  tree size = size_zero_node;
  /* The statement that makes it.  */
  gimple *origin = nullptr;

  tree address () const;

  /* Whether it only reads or writes its bytes, and so may be announced early.
   */
  bool
  is_access () const
  {
    return action <= STARPU_GCC_UPDATE;
  }
};

using use_list = std::vector<use>;

inline tree
as_size (tree value)
{
  return fold_convert (sizetype, value);
}

inline tree
size_sum (tree a, tree b)
{
  return fold_build2 (PLUS_EXPR, sizetype, as_size (a), as_size (b));
}

inline tree
size_product (tree a, tree b)
{
  return fold_build2 (MULT_EXPR, sizetype, as_size (a), as_size (b));
}

/* Whether a pending call may be using the memory REFERENCE, or what POINTER
   points to, in the current function.  */
bool may_be_in_use (tree reference);
bool may_point_to_used (tree pointer);

/* An ACTION on the bytes of REFERENCE; or at POINTER, with some SIZE.  */
use use_of (tree reference, starpu_gcc_action action);
use use_at (tree pointer, starpu_gcc_action action, tree size = size_zero_node);

/* The uses that STATEMENT makes, in their order.  */
use_list uses_of (gimple *statement);

/* The uses that the current function makes as it begins, and as it returns
   RESULT, which may be null.  */
use_list entry_uses ();
use_list exit_uses (tree result);

}

#endif
