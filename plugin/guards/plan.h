/* Choosing where a function's guards go.
   SPDX-License-Identifier: GPL-3.0-or-later

   Only a call can set the flag, so what a guard has claimed stays the host's
   until the next call that may submit.  A "stretch" is a part of the function
   with one entry and no such call.  Within one, an access joins an earlier
   guard if it is sure to follow that; and leaves a loop if its bytes are known
   beforehand. Nothing is announced on a path that does not use it, as that
   could wait for a call that the program leaves alone.  */

#ifndef STARPU_GCC_PLUGIN_GUARDS_PLAN_H
#define STARPU_GCC_PLUGIN_GUARDS_PLAN_H

#include "guards/uses.h"

namespace starpu_gcc::guards
{

/* One test of the flag, and the USES that are announced if it is set.  */
struct guard
{
  basic_block block;
  /* The statement that it comes before, or null for the end of the block.  */
  gimple *before;
  use_list uses;
};

struct guard_plan
{
  std::vector<guard> guards;
  /* The outermost loops that cannot submit a call.  */
  std::vector<class loop *> quiet_loops;
};

/* Plan the guards of the current function.  This needs loops with preheaders,
   scalar evolutions, dominators and post-dominators.  */
guard_plan plan_guards ();

}

#endif
