/* The bytes that an access uses in all the iterations of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_LOOPS_H
#define STARPU_GCC_PLUGIN_GUARDS_LOOPS_H

#include "guards/uses.h"

namespace starpu_gcc::guards
{

/* ACCESS, which every iteration of LOOP makes in BLOCK, as one use before the
   loop; or nothing if that would name many bytes that the loop leaves alone. */
std::optional<use> widen (const use &access, basic_block block,
                          class loop *loop);

}

#endif
