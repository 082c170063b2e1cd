/* What statements read and change.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_EFFECTS_H
#define STARPU_GCC_KERNELS_EFFECTS_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* The buffers that HANDLE may name.  */
std::vector<expr> buffers_of (expr handle);

/* Whether the handles A and B may name one buffer.  Parameters are checked to
   differ at each call, so this is about handles that the task assigns.  */
bool may_alias (expr a, expr b);

/* Whether E reads a buffer.  */
bool has_load (expr e);

/* Add to VARIABLES those that OWNER itself reads.  */
void add_own_uses (const statement &owner, expr_set &variables);

struct effects
{
  effects () = default;
  explicit effects (const statements &list);
  explicit effects (const statement &one);

  void add (const statement &one);

  /* Whether these effects may change the value of E.  */
  bool changes (expr e) const;

  bool
  touches (expr variable) const
  {
    return assigned.count (variable) || used.count (variable);
  }

  /* Variables that are set, in whole or in part.  */
  expr_set assigned;
  /* Handles whose elements are stored to.  */
  expr_set stored;
  expr_set used;
};

}

#endif
