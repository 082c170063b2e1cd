/* Choosing the sizes of a band's tiles.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_TILE_SIZES_H
#define STARPU_GCC_RUNTIME_LOOPS_TILE_SIZES_H

#include "loops/polyhedra.h"

namespace starpu_gcc
{

/* What the sizes are chosen for.  */
struct tiling_target
{
  int cores;
  /* The second level of a core's cache, in bytes.  */
  int64_t cache;
  /* Fewer statements than this are not worth giving to another core.  Tests
     lower it, and then get tiles of a few points.  */
  int64_t least_work;
};

struct tile_sizes
{
  /* The sides of the box that a body runs in one call.  Its data fits the
     cache.  */
  int64_t leaf[STARPU_GCC_BAND_DEPTH];
  /* The sides, in the first two dimensions, of the tile that a core takes at a
     time.  */
  int64_t shared[2];
  /* Boxes that are partly a product are halved until they are this small.  */
  int64_t finest;
};

/* For BAND, which runs about WORK statements inside BOUNDS.  */
tile_sizes choose_tile_sizes (const starpu_gcc_band &band, const box &bounds,
                              int64_t work, const tiling_target &target);

}

#endif
