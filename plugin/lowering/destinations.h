/* Finding where the result of a task's call goes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_DESTINATIONS_H
#define STARPU_GCC_PLUGIN_LOWERING_DESTINATIONS_H

#include "lowering/statement-list.h"

namespace starpu_gcc
{

/* How often a function reads and writes each of its registers.  */
struct register_uses
{
  explicit register_uses (const std::vector<listed_statement> &list);

  /* Whether T only carries a value from one statement to another.  */
  bool is_used_once (tree t) const;

  std::unordered_map<tree, int> mentions;
  std::unordered_map<tree, int> writes;
  /* The registers that an `asm' statement names.  */
  std::unordered_set<tree> pinned;
};

struct destination
{
  /* A variable, a register or a reference.  */
  tree place;
  /* As for starpu_gcc_deliver.  */
  unsigned how;
  /* LAST is the statement that writes the place.  REPLACED has that statement,
     and those that only convert or accumulate the result.  */
  gimple *last;
  std::vector<gimple *> replaced;
};

/* The destination of the result of CALL, which must have a left-hand side.  */
destination find_destination (gcall *call, const register_uses &uses);

/* Move the arithmetic on tasks' results in LIST past the task calls that follow
   it in the same expression.  The result tells whether any has moved.  */
bool put_calls_first (const std::vector<listed_statement> &list,
                      const register_uses &uses);

}

#endif
