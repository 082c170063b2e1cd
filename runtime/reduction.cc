/* Reductions: a private buffer for each call, and a step that merges it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reduction.h"

#include "batches.h"
#include "host-step.h"
#include "segments.h"

#include <cstdlib>
#include <deque>
#include <sys/mman.h>

namespace starpu_gcc
{

namespace
{

class merge : public pooled_activity<merge>
{
};

struct pending_merge
{
  ticket done;
  size_t cost;
};

/* Private buffers may take this much, once each worker has two.  */
constexpr size_t private_memory_limit = size_t{ 32 } << 20;

std::deque<pending_merge> &pending = *new std::deque<pending_merge>;
size_t pending_cost;

/* A large copy has pages of its own.  In the heap, small blocks would settle
   between freed copies, and keep their room from being used again.  */
constexpr size_t smallest_mapped_copy = size_t{ 128 } << 10;

void
free_private (byte_range copy)
{
  if (copy.size () < smallest_mapped_copy)
    free (copy.pointer ());
  else
    munmap (copy.pointer (), copy.size ());
}

void *
allocate_private (const call &submitted, const buffer_argument &buffer)
{
  size_t size = buffer.range.size ();
  void *memory = MAP_FAILED;
  if (size >= smallest_mapped_copy)
    memory = mmap (nullptr, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  else if (posix_memalign (&memory, private_alignment, size) != 0)
    memory = MAP_FAILED;
  if (memory == MAP_FAILED)
    fatal (submitted.origin,
           "task '%s': there is no memory for a private copy of the %zu bytes "
           "of reduction parameter '%s'; make it 'commute' instead",
           submitted.arguments.task->name, buffer.range.size (),
           buffer.parameter->name);
  return memory;
}

}

void
limit_private_memory (runtime_lock &lock, site where)
{
  while (!pending.empty ())
    {
      ticket oldest = pending.front ().done;
      if (oldest.finished ())
        {
          pending_cost -= pending.front ().cost;
          pending.pop_front ();
        }
      else if (pending_cost > private_memory_limit
               && pending.size () >= size_t{ 2 } * starpu_worker_get_count ()
               && !is_blocked (oldest))
        await (lock, { oldest }, where, "a reduction");
      else
        break;
    }
}

void
privatize_reductions (call &submitted,
                      std::vector<private_reduction> &reductions)
{
  bound_arguments &arguments = submitted.arguments;
  for (buffer_argument &buffer : arguments.buffers)
    {
      const starpu_gcc_parameter &parameter = *buffer.parameter;
      if (parameter.mode != STARPU_GCC_REDUCE)
        continue;
      size_t size = buffer.range.size ();
      byte_range copy
          = byte_range::of (allocate_private (submitted, buffer), size);
      reduction_operator operation = find_operator (parameter);
      operation.fill_identity (copy.pointer (), size / parameter.element_size);
      starpu_data_handle_t handle = register_vector (copy);
      reductions.push_back (
          { buffer.range, copy, handle, operation, parameter.element_size });

      redirect (arguments.packed, parameter, copy.begin, size);
      buffer.range = copy;
      buffer.first_piece = arguments.pieces.size ();
      buffer.piece_count = 1;
      arguments.pieces.push_back (
          { static_cast<unsigned> (submitted.handles.size ()), 0, size });
      submitted.handles.push_back ({ handle, STARPU_RW });
    }
}

void
submit_merges (call &submitted, std::vector<private_reduction> &reductions)
{
  /* The call may have finished, and creating a merge may recycle it.  */
  ticket producer = submitted.current ();
  site where = submitted.origin;
  for (const private_reduction &reduction : reductions)
    {
      merge &step = merge::create (where);
      step.follow (producer);
      std::vector<starpu_data_descr> handles
          = { { reduction.handle, STARPU_R } };
      cover (reduction.destination);
      join_if_worthwhile (reduction.destination, true);
      order_after_batches (reduction.destination, true);
      segments.for_each_in (reduction.destination, [&] (segment &part) {
        handles.push_back ({ part.need_handle (), STARPU_RW });
        part.add_use (step, STARPU_RW, false);
      });

      size_t cost = reduction.copy.size () + handle_bytes;
      pending.push_back ({ step.current (), cost });
      pending_cost += cost;
      submit_host_step (
          handles,
          [reduction] {
            reduction.operation.combine (
                reduction.destination.pointer (), reduction.copy.pointer (),
                reduction.copy.size () / reduction.element_size);
          },
          [reduction, &step] {
            starpu_data_unregister_submit (reduction.handle);
            free_private (reduction.copy);
            step.finish ();
          });
    }
  reductions.clear ();
}

}
