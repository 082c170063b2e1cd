/* The built-in functions that pragmas are rewritten into calls of.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_MARKERS_H
#define STARPU_GCC_PLUGIN_FRONTEND_MARKERS_H

#include "gcc.h"

namespace starpu_gcc
{

/* void (const char *action, ...): a pragma that is a statement.  */
constexpr const char *statement_marker = "__starpu_gcc_pragma";

/* int (const char *target, ...): the `task' pragma, with its priority.  */
constexpr const char *task_marker = "__starpu_gcc_task";

/* int (const char *): the `parallel' pragma.  */
constexpr const char *parallel_marker = "__starpu_gcc_parallel";

/* What a call of that marker is lowered to.  The pragma's `switch' has only a
   default label, so any number would do; this one keeps the pragma known in
   code that is offloaded after it was lowered.  */
constexpr int lowered_parallel_marker = 0x5ca7a11e;

/* Whether T is that marker, before or after it is lowered.  */
bool is_parallel_marker (tree t);

/* These mark the two `try' statements of a parallel loop that has been given a
   trip count.  See loops/counted.h.  */
constexpr const char *region_marker = "starpu_gcc.region";
constexpr const char *iteration_marker = "starpu_gcc.iteration";

/* If T is a `try' whose `finally' begins with a call of the marker NAME: that
   call.  Otherwise null.  */
tree marker_of (tree t, const char *name);

/* Whether T is either of those statements.  */
bool is_marked (tree t);

/* The action of the marker that follows each pragma's own.  It does nothing,
   and shows by where it lands whether the pragma is an unbraced body.  */
constexpr const char *end_action = "end";

void register_markers (const char *plugin);

/* Keep GCC from warning of FUNCTION's parameters, which a `launch' pragma
   passes on without naming them.  */
void mark_parameters_used (tree function);

/* Whether the file has called a marker so far.  */
bool any_marker_used ();
bool is_parallel_marker_used ();

}

#endif
