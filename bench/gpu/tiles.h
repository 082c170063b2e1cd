/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The shape of a launch of the kernels in tiles.cu.  */

#ifndef BENCH_GPU_TILES_H
#define BENCH_GPU_TILES_H

enum
{
  /* A block has this many threads along each of two axes...  */
  BLOCK_SIDE = 16,
  /* ...and a thread computes this many elements along each.  */
  THREAD_SIDE = 4
};

/* How many threads a tile of order N needs along each axis.  */
#define THREADS_FOR(n) (((n) + THREAD_SIDE - 1) / THREAD_SIDE)

#endif
