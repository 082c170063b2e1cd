/* Choosing the sizes of a band's tiles.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/tile-sizes.h"

#include <algorithm>
#include <cmath>

namespace starpu_gcc
{

namespace
{

/* Sizes are multiples of this where they can be, for whole vectors and register
   blocks.  */
constexpr int64_t alignment = 16;
/* A multiple of the columns of any register block.  */
constexpr int64_t panel = 48;
/* A product with less work than this is not split merely to balance the load,
   as packing its operands again would cost more than that gains.  */
constexpr int64_t least_product = int64_t{ 1 } << 22;
/* So many iterations side by side hide the latency of a recurrence.  */
constexpr int64_t jammed_iterations = 8;
/* A run of this many bytes pays for starting a vector loop, and for the
   prefetcher.  */
constexpr int64_t row_bytes = 4096;
/* A row that is used again and again should stay in the first level of the
   cache.  */
constexpr int64_t first_level_bytes = 24576;
/* The tile size for a nest that has more loops than the band, so that its data
   per point is unknown.  */
constexpr int64_t deep_tile = 64;
/* A wavefront keeps the cores busy only if each of its two dimensions has
   several tiles for each core.  */
constexpr int64_t tiles_per_core = 4;

int64_t
divide_up (int64_t dividend, int64_t divisor)
{
  return (dividend + divisor - 1) / divisor;
}

/* A size of about MOST at most, which cuts EXTENT into nearly equal parts.  */
int64_t
even_size (int64_t extent, int64_t most, int64_t multiple)
{
  return divide_up (divide_up (extent,
                               divide_up (extent, std::max<int64_t> (most, 1))),
                    multiple)
         * multiple;
}

/* The packed columns take about half of the cache.  */
void
size_product (const starpu_gcc_band &band, const box &bounds, int64_t cache,
              tile_sizes &sizes)
{
  sizes.leaf[0] = even_size (bounds.extent (0), 2048, alignment);
  sizes.leaf[2] = STARPU_GCC_PRODUCT_DEPTH;
  sizes.leaf[1] = even_size (
      bounds.extent (1),
      cache / 2 / STARPU_GCC_PRODUCT_DEPTH / band.point_bytes, panel);
}

void
size_by_roles (const starpu_gcc_band &band, const box &bounds, int64_t cache,
               tile_sizes &sizes)
{
  const int *end = band.roles + band.depth;
  auto planes = std::count (band.roles, end, STARPU_GCC_PLANE);
  int64_t points
      = (planes == 0 ? first_level_bytes : cache / 2) / band.point_bytes;
  for (int i = 0; i < band.depth; i++)
    if (band.roles[i] == STARPU_GCC_JAMMED)
      points /= sizes.leaf[i] = jammed_iterations;
  for (int i = 0; i < band.depth; i++)
    if (band.roles[i] == STARPU_GCC_ROW)
      {
        sizes.leaf[i] = band.is_deeper ? deep_tile
                        : planes == 0  ? points
                                       : row_bytes / band.element_bytes;
        sizes.leaf[i]
            = std::max (sizes.leaf[i] / alignment, int64_t{ 1 }) * alignment;
        points /= std::min (sizes.leaf[i], bounds.extent (i));
      }

  int64_t side = band.is_deeper || planes == 0
                     ? deep_tile
                     : std::max<int64_t> (
                         std::llround (std::pow (
                             points, 1. / static_cast<double> (planes))),
                         4);
  for (int i = 0; i < band.depth; i++)
    if (band.roles[i] == STARPU_GCC_PLANE)
      sizes.leaf[i] = side;
    else if (band.roles[i] == STARPU_GCC_REPEATING)
      sizes.leaf[i] = even_size (bounds.extent (i), deep_tile, 1);
}

/* Double the shared tiles until each is worth handing over, and then halve them
   until all the cores have work.  */
void
size_for_cores (const starpu_gcc_band &band, const box &bounds, int64_t work,
                const tiling_target &target, tile_sizes &sizes)
{
  bool is_wavefront = (band.independent & 1) == 0;
  int dimensions
      = band.depth > 1 && (is_wavefront || (band.independent & 2) != 0) ? 2 : 1;
  auto tiles
      = [&] (int i) { return divide_up (bounds.extent (i), sizes.shared[i]); };
  auto smallest = [&] (int i) {
    return std::min (band.roles[i] == STARPU_GCC_REPEATING
                             || band.roles[i] == STARPU_GCC_PLANE
                         ? 4
                         : 2 * alignment,
                     sizes.leaf[i]);
  };
  for (int i = 0; i < 2; i++)
    sizes.shared[i] = i < dimensions ? sizes.leaf[i] : bounds.extent (i);

  int64_t wanted = tiles_per_core * target.cores;
  for (bool grows = true;
       grows && work / tiles (0) / tiles (1) < 32 * target.least_work;)
    {
      int most = dimensions > 1 && tiles (1) > tiles (0);
      if ((grows = tiles (most) >= 2 * wanted))
        sizes.shared[most] *= 2;
    }
  while (is_wavefront ? std::min (tiles (0), tiles (1)) < wanted
                      : tiles (0) * tiles (1) < wanted)
    {
      int chosen = -1;
      for (int i = 0; i < dimensions; i++)
        if (std::min (sizes.shared[i], bounds.extent (i)) >= 2 * smallest (i)
            && !(is_wavefront && tiles (i) >= wanted)
            && (chosen < 0
                || (is_wavefront ? tiles (i) < tiles (chosen)
                                 : sizes.shared[i] > sizes.shared[chosen])))
          chosen = i;
      int64_t work_each = work / tiles (0) / tiles (1);
      if (chosen < 0 || work_each < 8 * target.least_work
          || (band.body_count > 1 && !is_wavefront
              && work_each
                     < least_product * target.least_work / STARPU_GCC_SMALL_NEST
              && tiles (0) * tiles (1) % target.cores == 0))
        break;
      int64_t half = divide_up (
          std::min (sizes.shared[chosen], bounds.extent (chosen)), 2);
      int64_t multiple = band.body_count > 1 && half > panel
                             ? chosen == 1 || is_wavefront ? panel : alignment
                             : std::min (smallest (chosen), alignment);
      sizes.shared[chosen] = divide_up (half, multiple) * multiple;
    }
}

}

tile_sizes
choose_tile_sizes (const starpu_gcc_band &band, const box &bounds, int64_t work,
                   const tiling_target &target)
{
  tile_sizes sizes{ { 1, 1, 1, 1 }, {}, alignment };
  if (band.body_count > 1)
    size_product (band, bounds, target.cache, sizes);
  else
    size_by_roles (band, bounds, target.cache, sizes);

  if (target.least_work < STARPU_GCC_SMALL_NEST / 8)
    {
      sizes.finest = 2;
      for (int i = 0; i < band.depth; i++)
        sizes.leaf[i]
            = (band.body_count > 1 ? 29 : 3) + (target.least_work + i) % 5;
    }
  size_for_cores (band, bounds, work, target, sizes);
  return sizes;
}

}
