/* Telling the runtime where each task is called from.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_CALL_SITES_H
#define STARPU_GCC_PLUGIN_LOWERING_CALL_SITES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Add the pass that does it.  In GIMPLE a call's arguments have been computed,
   so nothing that they call can come between the telling and the call.  */
void register_call_site_pass (const char *plugin);

/* Turn the pass on, for a file that has TASKS and is to be compiled
 * WITH_GUARDS. */
void mark_call_sites (const std::vector<task> &tasks, bool with_guards);

}

#endif
