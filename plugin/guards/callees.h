/* Which functions have guards, and which may leave task calls pending.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_CALLEES_H
#define STARPU_GCC_PLUGIN_GUARDS_CALLEES_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* Marks a function of a guarded file.  It outlasts cloning and LTO.  */
constexpr const char *guarded_attribute = "starpu guarded";

bool is_guarded (tree function);

/* Whether FUNCTION is one that the program says orders nothing.  */
bool is_untracked_function (tree function);

/* Whether a call of FUNCTION surely reaches the definition that we compile.  */
bool is_own_definition (tree function);

bool is_runtime_function (tree function);

/* Work out which functions are quiet, for `is_quiet' and `may_submit'.  This
   must run while the call graph is still complete.  */
void find_quiet_functions ();

/* Whether FUNCTION returns with no more calls pending than it found.  */
bool is_quiet (tree function);

/* Whether STATEMENT is a call that may leave more task calls pending.  */
bool may_submit (gimple *statement);

}

#endif
