/* The sequential clones of tasks that call tasks.
   SPDX-License-Identifier: GPL-3.0-or-later

   Such a task has two copies of its body.  One has guards, and its calls go to
   the runtime.  In the clone they are plain calls of other clones, so it is as
   fast as the sequential program.  It tests starpu_gcc_in_order as it begins,
   and goes back to the wrapper if an idle thread has cleared that.  */

#ifndef STARPU_GCC_PLUGIN_LOWERING_CLONES_H
#define STARPU_GCC_PLUGIN_LOWERING_CLONES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Mark those of TASKS that may call tasks.  This comes before their loops are
   outlined.  */
void mark_parents (const std::vector<task> &tasks);

/* Define the clone of OWNER, whose body has yet to be moved.  The result is
   null if it needs none, or can have none.  */
tree define_clone (const task &owner);

/* Record that BODY runs a call of OWNER as a plain call would.
   `sequential_body' returns the function that was recorded for TASK, or
   null.  */
void set_sequential_body (const task &owner, tree body);
tree sequential_body (tree task);

/* `is_clone' tells whether FUNCTION is a sequential clone.  `begins_with_poll'
   tells whether its first task call is the one by which it goes back to the
   wrapper.  */
bool is_clone (tree function);
bool begins_with_poll (tree function);

/* A statement for FUNCTION that passes its call on to CALLEE if
   starpu_gcc_in_order is as IN_ORDER says.  */
tree forward_if_in_order (tree function, bool in_order, tree callee);

}

#endif
