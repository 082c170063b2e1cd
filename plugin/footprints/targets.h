/* Which shared memory a pointer may lead to, once the interpreter has finished.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_TARGETS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_TARGETS_H

#include "footprints/accesses.h"

namespace starpu_gcc::footprints
{

struct target
{
  /* The base of this address is an argument, a global, an array or a load.  An
     address with no base may be anywhere.  */
  formula address;
  /* The conditions under which the pointer has this address.  */
  std::vector<formula> guards;
  /* Whether the pointer always has this address when the guards hold.  */
  bool is_certain;
};

/* The shared memory that ADDRESS may point to.  Private objects are left out.
   ADDRESS must have been expanded.  */
std::vector<target> targets_of (findings &found, const formula &address);

}

#endif
