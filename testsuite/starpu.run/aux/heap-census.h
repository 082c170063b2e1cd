/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Count the blocks of one size that starpu_malloc hands out.  Without the
   plugin there are none, and CHECK_HEAP checks nothing.  */

#include "check.h"

/* An odd length, to tell the tests' arrays from StarPU's own blocks.  */
enum
{
  N = 1237
};

#ifdef STARPU_GCC_PLUGIN
#include <starpu.h>

static void *live_arrays[4];
static int live_count;

static int
counting_malloc (unsigned node, void **block, size_t size, int flags)
{
  (void)node, (void)flags;
  CHECK (posix_memalign (block, 4096, size) == 0);
  /* The runtime adds a header and room to align.  */
  if (size >= N * sizeof (int) && size < N * sizeof (int) + 512)
    live_arrays[live_count++] = *block;
  return 0;
}

/* Scopes nest, so the newest array goes first.  */
static int
counting_free (unsigned node, void *block, size_t size, int flags)
{
  (void)node, (void)size, (void)flags;
  if (live_count > 0 && block == live_arrays[live_count - 1])
    live_count--;
  free (block);
  return 0;
}

#define START_HEAP_CENSUS()                                                    \
  starpu_malloc_set_hooks (counting_malloc, counting_free)
#define CHECK_HEAP(count) CHECK (live_count == (count))
#else
#define START_HEAP_CENSUS()
#define CHECK_HEAP(count)
#endif
