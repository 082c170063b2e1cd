/* Which shared memory a pointer may lead to, once the interpreter has finished.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_TARGETS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_TARGETS_H

#include "footprints/accesses.h"

namespace starpu_gcc::footprints
{

struct target
{
  /* Its base is an argument, a global, an array or a load; or it has none, and
     may be anywhere.  */
  formula address;
  /* What must hold besides.  */
  std::vector<formula> guards;
  /* Whether the pointer is this one whenever that does.  */
  bool is_certain;
};

/* Private objects are left out.  ADDRESS has been expanded.  */
std::vector<target> targets_of (findings &found, const formula &address);

}

#endif
