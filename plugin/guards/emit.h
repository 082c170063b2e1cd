/* The statements of a guard.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_EMIT_H
#define STARPU_GCC_PLUGIN_GUARDS_EMIT_H

#include "guards/plan.h"

namespace starpu_gcc::guards
{

/* Keep the runtime's declarations from the collector of PLUGIN's compiler.  */
void register_roots (const char *plugin);

/* Statements that end with a branch on whether the flag has any of BITS.  */
gimple_seq test_flag (int bits);

/* Put the guard for USES in place of MARKER.  If NEEDS_TEST is false, the flag
   was found set shortly before, and the guard does not test it again.  */
void emit_guard (const use_list &uses, gimple *marker, bool needs_test);

/* The runtime's thread-local byte NAME.  */
tree declare_flag (const char *name);

/* The runtime's function NAME, which has TYPE and calls nothing of the
   program's.  */
tree declare_function (const char *name, tree type);

/* Statements that end with a call of FUNCTION, which takes ANNOUNCED as
   starpu_gcc_guard does.  */
gimple_seq announce (const use &announced, tree function);

}

#endif
