/* Embedding device code in the object, and launching its kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_PROGRAMS_H
#define STARPU_GCC_LOWERING_PROGRAMS_H

#include "gcc.h"

namespace starpu_gcc
{

/* A variable that describes IMAGE, code for TARGET which the user knows as
   NAME.  Kernels of one image share it, and so one build on each device.  */
tree embed_program (starpu_gcc_target target, const std::string &name,
                    const std::string &image, bool generated = false);

struct kernel_argument
{
  tree address;
  tree size;
};

/* Code for FUNCTION that launches KERNEL of PROGRAM, as WHERE asks.  The sizes
   are in work-items, and LOCAL may have none.  */
tree launch_kernel (tree function, location_t where, tree program,
                    const std::string &kernel, const std::vector<tree> &global,
                    const std::vector<tree> &local,
                    const std::vector<kernel_argument> &arguments);

}

#endif
