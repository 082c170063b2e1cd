/* The storage of `heap_allocated' arrays.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lifecycle.h"
#include "task-context.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <starpu-gcc-abi.h>
#include <starpu.h>

namespace starpu_gcc
{

namespace
{

/* Stands just before an array.  */
struct block_header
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

/* StarPU frees according to the workers that it has now, which need not be
   those that it allocated with.  */
void
free_block (const block_header &block)
{
  bool running = starpu_is_initialized () && !in_forked_child ();
  bool pins = running && starpu_cuda_worker_get_count () > 0;
  if (block.source != block_header::plain && running
      && pins == (block.source == block_header::pinned))
#if STARPU_MAJOR_VERSION == 1 && STARPU_MINOR_VERSION < 4
    starpu_free (block.start);
#else
    starpu_free_noflag (block.start, block.size);
#endif
  else if (block.source != block_header::pinned)
    free (block.start);
#ifdef STARPU_USE_CUDA
  else if (!in_forked_child ())
    cudaFreeHost (block.start);
#endif
}

block_header
allocate_block (site where, size_t size)
{
  block_header block = { nullptr, size, block_header::plain };
  /* Inside a task, starpu_malloc may try to wait.  */
  if (!inside_task () && !in_forked_child ())
    {
      runtime_lock lock = enter_runtime (where, "'heap_allocated'");
      if (need_starpu (where))
        block.source = starpu_cuda_worker_get_count () > 0
                               && !starpu_get_env_number_default (
                                   "STARPU_DISABLE_PINNING", 0)
                           ? block_header::pinned
                           : block_header::from_starpu;
    }
  if (block.source == block_header::plain)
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
  alignment = std::max<size_t> (alignment, 64);
  size_t room = size + alignment;
  block_header block{};
  if (size < PTRDIFF_MAX / 2)
    block = allocate_block ({ file, line }, sizeof block + room);
  if (!block.start)
    fatal ({ file, line },
           "there is no memory for a 'heap_allocated' array of %zu bytes; "
           "check its size",
           size);

  void *array = static_cast<char *> (block.start) + sizeof block;
  std::align (alignment, size, array, room);
  memcpy (static_cast<char *> (array) - sizeof block, &block, sizeof block);
  return array;
}

void
starpu_gcc_free (void *pointer)
{
  block_header block;
  memcpy (&block, static_cast<char *> (pointer) - sizeof block, sizeof block);
  free_block (block);
}
