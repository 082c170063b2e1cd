/* Functions' bodies as they were written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_BODIES_H
#define STARPU_GCC_PLUGIN_GENERIC_BODIES_H

#include "gcc.h"

namespace starpu_gcc
{

struct written_function
{
  /* The chain of its parameters.  */
  tree parameters;
  tree body;
};

/* Keep a copy of FUNCTION, which has just been parsed.  GCC is about to turn
   its loops into jumps, and any function may later be called by a task.  */
void keep_body (tree function);

/* Like `walk', but through the statements of such a BODY in their order.  */
void walk_in_order (tree body, const std::function<bool (tree)> &visit);

/* Once parsing has ended: the functions that were kept, in their order.  */
std::vector<tree> kept_functions ();

/* Once parsing has ended: FUNCTION, if this file defines it.  */
std::optional<written_function> find_body (tree function);

}

#endif
