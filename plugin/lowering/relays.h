/* Showing a debugger the line that called a task.
   SPDX-License-Identifier: GPL-3.0-or-later

   A deferred call runs after its caller has moved on, often on another thread,
   so the caller is not on its stack.  The runtime therefore runs it through a
   relay: a small function whose debugging information puts it at the line of
   the call.  Any tool that prints a backtrace then shows that line.  */

#ifndef STARPU_GCC_PLUGIN_LOWERING_RELAYS_H
#define STARPU_GCC_PLUGIN_LOWERING_RELAYS_H

#include "lowering/build.h"

namespace starpu_gcc
{

/* Whether this file has debugging information, and so needs relays.  */
bool wants_relays ();

/* The address of a new starpu_gcc_relay, for the call at WHERE in CALLER.  */
tree define_relay (tree caller, location_t where);

bool is_relay (tree function);

}

#endif
