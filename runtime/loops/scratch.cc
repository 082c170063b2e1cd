/* Temporary arrays for native code.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/error.h"
#include "process/entry.h"

#include <starpu-gcc-abi.h>

#include <algorithm>
#include <cstdlib>
#include <sys/mman.h>

namespace starpu_gcc
{

namespace
{

/* The header that precedes each block of memory given to generated code.  */
struct alignas (64) block_header
{
  size_t capacity;
};

constexpr size_t huge_page = size_t{ 2 } << 20;

/* Touching fresh memory costs more than much of the work that is done in it. So
   each thread keeps its last few blocks, unless they are large.  */
struct spare_blocks
{
  static constexpr size_t largest = 2 * huge_page;

  ~spare_blocks ()
  {
    for (block_header *&each : blocks)
      free (std::exchange (each, nullptr));
    are_freed = true;
  }

  block_header *blocks[6] = {};
  /* Set once the cache is destroyed.  The main thread may still call tasks
     after its thread-local destructors have run.  */
  static inline thread_local bool are_freed;
};

thread_local spare_blocks spare;

block_header *
take_block (size_t size, site where)
{
  block_header **best = nullptr;
  if (!spare_blocks::are_freed)
    for (block_header *&each : spare.blocks)
      if (each && each->capacity >= size
          && (!best || each->capacity < (*best)->capacity))
        best = &each;
  if (best)
    return std::exchange (*best, nullptr);

  size_t alignment = size >= huge_page ? huge_page : alignof (block_header);
  size_t bytes
      = (sizeof (block_header) + size + alignment - 1) / alignment * alignment;
  auto *block = static_cast<block_header *> (aligned_alloc (alignment, bytes));
  if (!block)
    fatal (where,
           "there is no memory for the %zu bytes of this loop's temporaries; "
           "use smaller slices",
           size);
  if (size >= huge_page)
    madvise (block, bytes, MADV_HUGEPAGE);
  block->capacity = bytes - sizeof (block_header);
  return block;
}

void
give_back (block_header *block)
{
  if (!spare_blocks::are_freed && block->capacity <= spare_blocks::largest)
    for (block_header *&each : spare.blocks)
      if (block && (!each || each->capacity < block->capacity))
        std::swap (each, block);
  free (block);
}

}

}

using namespace starpu_gcc;

void *
starpu_gcc_reserve (const char *file, int line, void *earlier, int64_t size)
{
  auto wanted = static_cast<size_t> (std::max<int64_t> (size, 0));
  block_header *block
      = earlier ? static_cast<block_header *> (earlier) - 1 : nullptr;
  if (block && block->capacity >= wanted)
    return earlier;
  entry entered;
  if (block)
    {
      /* A size that creeps up in a loop should not allocate each time.  */
      wanted = std::max (wanted, block->capacity + block->capacity / 2);
      give_back (block);
    }
  return take_block (wanted, { file, line }) + 1;
}

void
starpu_gcc_unreserve (void *memory)
{
  if (!memory)
    return;
  entry entered;
  give_back (static_cast<block_header *> (memory) - 1);
}
