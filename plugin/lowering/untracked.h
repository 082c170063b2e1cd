/* Calls of the library on `untracked' locks, atomics and other objects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_UNTRACKED_H
#define STARPU_GCC_PLUGIN_LOWERING_UNTRACKED_H

#include "guards/middle-end.h"

namespace starpu_gcc
{

/* Sees the statements of one function in their order.  Once the optimisers have
   run, there is no telling which member a pointer came from, so the guards are
   suspended around such a call here.  */
class untracked_calls
{
public:
  void note_assignment (gassign *assignment);

  /* Suspend the guards around the call at POSITION, if all that it is given is
     untracked.  The result tells whether that was so.  */
  bool suspend_guards (gimple_stmt_iterator *position, gcall *call);

private:
  bool is_untracked (tree value) const;

  /* The temporaries that hold the address of something untracked.  */
  std::unordered_set<tree> m_temporaries;
};

}

#endif
