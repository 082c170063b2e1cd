/* Making a band into tiles for native code.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_TILING_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_TILING_H

#include "kernels/polyhedral/bands.h"

namespace starpu_gcc::ir::polyhedral
{

/* A `tiles' statement for BLOCKS, which have the dependences GRAPH and the
   outer loops BAND.  Unless WITHOUT_PRODUCT_TOO, there is one only if some
   block is a product.  Its work is left to the caller.  */
std::optional<statement> make_tiles (model &nest, const group &blocks,
                                     const dependence_graph &graph,
                                     std::vector<member> band,
                                     bool without_product_too, position where);

}

#endif
