/* Joining neighbouring loops, so that their data is read once.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_FUSION_H
#define STARPU_GCC_KERNELS_FUSION_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* LIST, with neighbouring flat parallel nests fused where they count alike,
   share a buffer, and stay parallel.  AT_END are the surroundings at the end of
   LIST.  The loops that were fused into others are added to ABSORBED, by their
   locations.  */
statements fuse_loops (statements list, const surroundings &at_end,
                       std::map<uint64_t, verdict> &absorbed);

}

#endif
