/* Keeping out headers that were precompiled without the plugin.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_PRECOMPILED_H
#define STARPU_GCC_PLUGIN_FRONTEND_PRECOMPILED_H

namespace starpu_gcc
{

/* A header that was precompiled without the plugin has lost its attributes and
   pragmas.  Have GCC read its text instead, as it does for one that was
   precompiled with other options.  */
void check_precompiled_headers (const char *plugin);

}

#endif
