/* The storage of `heap_allocated' arrays.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <starpu-gcc-abi.h>
#include <starpu.h>
#include <unordered_map>

namespace starpu_gcc
{

namespace
{

struct heap_block
{
  void *start;
  size_t size;
  enum
  {
    plain,
    from_starpu,
    /* StarPU gets it from CUDA when it has a CUDA worker.  */
    pinned
  } source;
};

/* The block of each live array.  Tasks have such arrays too.  */
std::mutex blocks_mutex;
auto &blocks = *new std::unordered_map<void *, heap_block>;

/* StarPU frees according to the workers that it has now, which need not be
   those that it allocated with.  */
void
free_block (const heap_block &block)
{
  bool running = starpu_is_initialized () && !state.is_forked;
  bool pins = running && starpu_cuda_worker_get_count () > 0;
  if (block.source != heap_block::plain && running
      && pins == (block.source == heap_block::pinned))
#if STARPU_MAJOR_VERSION == 1 && STARPU_MINOR_VERSION < 4
    starpu_free (block.start);
#else
    starpu_free_noflag (block.start, block.size);
#endif
  else if (block.source != heap_block::pinned)
    free (block.start);
#ifdef STARPU_USE_CUDA
  else if (!state.is_forked)
    cudaFreeHost (block.start);
#endif
}

heap_block
allocate_block (site where, size_t size)
{
  heap_block block = { nullptr, size, heap_block::plain };
  /* Inside a task, starpu_malloc may try to wait.  */
  if (!inside_task () && !state.is_forked)
    {
      entry entered;
      runtime_lock lock = enter_runtime (where, "'heap_allocated'");
      if (need_starpu (where))
        block.source = starpu_cuda_worker_get_count () > 0
                               && !starpu_get_env_number_default (
                                   "STARPU_DISABLE_PINNING", 0)
                           ? heap_block::pinned
                           : heap_block::from_starpu;
    }
  if (block.source == heap_block::plain)
    block.start = malloc (size);
  else if (starpu_malloc (&block.start, size) != 0)
    block.start = nullptr;
  return block;
}

}

}

using namespace starpu_gcc;

void *
starpu_gcc_allocate (const char *file, int line, size_t size, size_t alignment)
{
  /* starpu_malloc aligns as malloc does.  */
  size_t room = alignment > alignof (max_align_t) ? size + alignment
                                                  : std::max<size_t> (size, 1);
  heap_block block{};
  if (size < PTRDIFF_MAX / 2)
    block = allocate_block ({ file, line }, room);
  if (!block.start)
    fatal ({ file, line },
           "there is no memory for a 'heap_allocated' array of %zu bytes; "
           "check its size",
           size);

  void *array = block.start;
  std::align (alignment, size, array, room);
  std::lock_guard<std::mutex> guard (blocks_mutex);
  blocks[array] = block;
  return array;
}

void
starpu_gcc_free (void *pointer)
{
  std::unique_lock<std::mutex> lock (blocks_mutex);
  heap_block block = blocks.extract (pointer).mapped ();
  lock.unlock ();
  free_block (block);
}
