/* Refusing the ways to link that cannot work.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_LINKING_H
#define STARPU_GCC_PLUGIN_FRONTEND_LINKING_H

namespace starpu_gcc
{

/* Report if the command that compiles this file goes on to link statically.
   The drivers check that too, but GCC may be run without them.  */
void check_linking ();

}

#endif
