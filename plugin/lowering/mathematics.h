/* Calls of <math.h> in generated code.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_MATHEMATICS_H
#define STARPU_GCC_LOWERING_MATHEMATICS_H

#include "gcc.h"

namespace starpu_gcc
{

/* The loop IR's function NAME, whose result has TYPE, on ARGUMENTS at WHERE. It
   sets no errno, and so can be vectorised.  */
tree call_mathematics (location_t where, const std::string &name, tree type,
                       std::vector<tree> arguments);

}

#endif
