/* Telling the runtime where each task is called from.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_CALL_SITES_H
#define STARPU_GCC_PLUGIN_LOWERING_CALL_SITES_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Register the pass that tells the runtime each call's site.  It works on
   GIMPLE, where a call's arguments have already been computed, so no other task
   call can come between the announcement and the call.  */
void register_call_site_pass (const char *plugin);

/* Turn the pass on, for a file that has TASKS.  WITH_GUARDS says whether the
   file is to be compiled with guards.  */
void mark_call_sites (const std::vector<task> &tasks, bool with_guards);

}

#endif
