/* The processors that native code is compiled for, and the options that it
   gets.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_PROCESSORS_H
#define STARPU_GCC_LOWERING_PROCESSORS_H

#include "kernels/tiles.h"

#include "gcc.h"

namespace starpu_gcc
{

struct processor
{
  ir::vector_unit vectors;
  /* For the `target' attribute, or null if the user's options describe it.  */
  const char *target;
};

/* The processors to compile each loop for, the best first.  The last has only
   what the user's options assume.  */
std::vector<processor> native_processors ();

enum class loop_kind
{
  /* The loop is written with vector types.  */
  product,
  /* The loop is a stencil, so most of its loads are unaligned.  */
  stencil,
  other
};

/* What to use in place of PROCESSORS for a loop of some KIND.  */
std::vector<processor> processors_for (loop_kind kind,
                                       std::vector<processor> processors);

/* Have FUNCTION, which has loops of TASK, vectorised for CHOSEN.  It keeps the
   task's other options.  */
void compile_for (tree function, const processor &chosen, tree task);

/* Have FUNCTION, which has the rest of the code of TASK, compiled as that would
   be.  */
void compile_like (tree function, tree task);

}

#endif
