/* Bands of loops that native code runs tile by tile.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_TILES_H
#define STARPU_GCC_KERNELS_TILES_H

#include "kernels/statements.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc::ir
{

/* What a processor's vector unit has.  */
struct vector_unit
{
  size_t bytes;
  int registers;
};

struct tiled_band
{
  /* The band as the runtime takes it, except that its pointer to POLYHEDRA is
     not set.  */
  starpu_gcc_band shape{};
  std::vector<int64_t> polyhedra;
  /* The parameters that stand for the ends of a box, first and last for each
     dimension.  */
  std::vector<expr> sides;
  /* For each matrix product, a function that makes the code for a box which
     holds only that product.  Such code uses no variable that the general code
     does not.  */
  std::vector<std::function<statements (const vector_unit &)>> products;
  /* A few words on how it runs.  */
  std::string summary;
};

}

#endif
