/* Freeing a heap block that pending calls still use, without waiting for them.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A loop that allocates a block, passes it to a task and frees it would run one
   call at a time if `free' waited.  So the block is freed by a node that
   follows its users.  The thread waits only when too much memory is held back
   in this way.  */

#include "api/guard.h"
#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

/* Limits, for each worker, on the memory that a thread has waiting to be freed.
   usual_bytes_per_worker applies to any number of blocks, and
   most_bytes_per_worker to at most few_blocks_per_worker.  */
constexpr size_t usual_bytes_per_worker = size_t{ 4 } << 20;
constexpr size_t most_bytes_per_worker = size_t{ 64 } << 20;
constexpr size_t few_blocks_per_worker = 4;

/* Wait until SELF holds back little enough memory.  */
void
limit_held_memory (runtime_lock &lock, caller &self, site where)
{
  auto workers = static_cast<size_t> (state.cores.worker_count ());
  for (; !self.held_blocks.empty (); self.held_blocks.pop_front ())
    {
      auto [freed, size] = self.held_blocks.front ();
      if (!freed.is_done ())
        {
          if (self.held_bytes <= workers * usual_bytes_per_worker
              || (self.held_bytes <= workers * most_bytes_per_worker
                  && self.held_blocks.size ()
                         <= workers * few_blocks_per_worker))
            return;
          state.graph.await (lock, { freed }, where, "freeing memory");
        }
      self.held_bytes -= size;
    }
}

/* If calls on CPUs still use BLOCK, have it freed after them and return
   true.  */
bool
free_later (caller &self, byte_range block, site where)
{
  entry entered;
  runtime_lock lock (state.graph.mutex);
  if (!state.is_attached || inside_task () || state.ranks.is_active
      || !state.segments.empty () || state.registrations.holds_in_force > 0
      || state.registrations.first_in (block)
      || self.failed.order () != earliest_failure::none)
    return false;
  completion_list users
      = state.graph.own_users_of ({ block, STARPU_GCC_WRITE });
  if (users.empty ())
    return false;

  deferred_free &made = state.graph.create (state.frees, where);
  made.block = block.pointer ();
  for (completion each : users)
    made.follow (each);
  self.held_blocks.emplace_back (made.handle (), block.size ());
  self.held_bytes += block.size ();
  made.seal ();
  limit_held_memory (lock, self, where);
  state.graph.throttle (lock);
  return true;
}

}

}

using namespace starpu_gcc;

void *
starpu_gcc_guard_free (uintptr_t address, size_t size, unsigned code,
                       const char *text)
{
  void *pointer = object_at<void> (address);
  caller *self = task_graph::own_caller;
  if (!pointer || !self || own_thread.innermost || own_thread.depth != 0
      || is_halted () || self->guards.suspected_handler != 0
      || !has_standard_allocator (code % STARPU_GCC_ACTION_LIMIT
                                  != STARPU_GCC_FREE))
    {
      starpu_gcc_guard (address, size, code, text);
      return pointer;
    }

  byte_range block = *heap_block_at (pointer, false);
  bool is_put_off
      = !self->guards.is_clear (block, true)
        && free_later (
            *self, block,
            { text, static_cast<int> (code / STARPU_GCC_ACTION_LIMIT) });
  if (!is_put_off)
    starpu_gcc_guard (address, size, code, text);
  if (subscriber.load (std::memory_order_relaxed))
    {
      entry entered;
      notify (&observer::freed, block);
    }
  return is_put_off ? nullptr : pointer;
}
