/* Reductions: private copies, and the nodes that merge them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/reductions.h"

#include <sys/mman.h>

namespace starpu_gcc
{

namespace
{

/* Large copies may take this much, once each worker has two.  */
constexpr size_t private_memory_limit = size_t{ 32 } << 20;

/* A copy of this size has pages of its own.  In the heap, small blocks would
   settle between freed copies, and keep their room from being used again.  */
constexpr size_t smallest_mapped_copy = size_t{ 128 } << 10;

/* Cores share the filling and merging of a copy in parts of this size.  */
constexpr size_t part_bytes = size_t{ 256 } << 10;

/* The approximate cost of filling and merging a copy, including page
   faults.  */
constexpr float nanoseconds_per_byte = 0.5;

constexpr size_t most_open_merges = 8;

/* Whether the order of calls can show in more than rounding, as it does in
   which of two zeros is a minimum.  */
bool
depends_on_order (const starpu_gcc_parameter &parameter)
{
  return parameter.reduction_replacements != 0
         || (parameter.reduction_number == STARPU_GCC_REAL
             && !reduction_rounds (parameter));
}

bool
is_large (byte_range range)
{
  return range.size () > largest_small_reduction;
}

}

void
reductions::copy_deleter::operator() (void *memory) const
{
  if (size < smallest_mapped_copy)
    free (memory);
  else
    munmap (memory, size);
}

/* Call WORK with the offset and the number of elements of each part.  */
template <typename Work>
void
reductions::merge::for_each_part (Work work)
{
  size_t size = destination.range.size ();
  auto do_part = [&] (size_t index) {
    size_t offset = index * part_bytes;
    work (offset, std::min (part_bytes, size - offset) / element_size);
  };
  m_all.m_cores.parallel_for ((size + part_bytes - 1) / part_bytes,
                              std::ref (do_part));
}

void
reductions::merge::combine ()
{
  for_each_part ([this] (size_t offset, size_t count) {
    auto work = [&] {
      for (const private_copy &each : copies)
        operation->combine (
            static_cast<char *> (destination.range.pointer ()) + offset,
            static_cast<char *> (each.memory.get ()) + offset, count);
    };
    effects->run (of_caller, 0, origin, 1, std::ref (work));
  });
}

bool
reductions::merge::start ()
{
  if (has_handles)
    return true;
  m_all.m_cores.submit (*this);
  return false;
}

void
reductions::merge::run ()
{
  combine ();
  copies.clear ();
  finish ();
}

void
reductions::merge::close ()
{
  for (const private_copy &each : copies)
    follow (each.last_user);
  m_all.note_closed (*this);
  seal ();
}

void
reductions::note_closed (merge &total)
{
  size_t count = total.copies.size ();
  if (byte_range range = total.destination.range; is_large (range))
    m_closed.push_back ({ total.handle (), count, count * range.size () });
}

void
reductions::limit_memory (runtime_lock &lock, site where)
{
  while (!m_closed.empty ())
    if (closed_merge oldest = m_closed.front (); oldest.merged.is_done ())
      {
        m_copies -= oldest.copies;
        m_bytes -= oldest.bytes;
        m_closed.pop_front ();
      }
    else if (m_bytes > private_memory_limit
             && m_copies >= size_t{ 2 } * starpu_worker_get_count ()
             && !oldest.merged.subject->is_blocked ())
      m_graph.await (lock, { oldest.merged }, where, "a reduction");
    else
      return;
}

/* The merge for REDUCED, of the call at WHERE: if it SHARES copies, an open one
   that does the same; otherwise a new one.  */
reductions::merge &
reductions::find_merge (const byte_access &reduced, bool shares, site where)
{
  reduction_operator operation = find_operator (*reduced.parameter);
  const void *owner = &m_graph.this_caller ();
  if (shares)
    for (completion each : m_open)
      if (auto &open = static_cast<merge &> (*each.subject);
          !each.is_done () && open.is_open && open.owner == owner
          && open.destination.range == reduced.range
          && *open.operation == operation)
        return open;

  merge &added = m_graph.create (m_merges, where, *this);
  added.owner = owner;
  added.destination
      = { reduced.range, STARPU_GCC_READ_WRITE, reduced.parameter };
  added.operation = operation;
  added.element_size = reduced.parameter->element_size;
  added.of_caller = surroundings::of_this_thread ();
  added.effects = &m_graph.this_caller ().effects;
  added.is_shared = shares;
  added.calls = 0;
  added.copies.clear ();
  added.copy_handle = nullptr;
  return added;
}

void
reductions::add_copy (merge &total, const footprint &call)
{
  size_t size = total.destination.range.size ();
  void *memory = MAP_FAILED;
  if (size >= smallest_mapped_copy)
    memory = mmap (nullptr, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  else if (posix_memalign (&memory, private_alignment, size) != 0)
    memory = MAP_FAILED;
  if (memory == MAP_FAILED)
    fatal (call.where,
           "task '%s': there is no memory for a private copy of the %zu bytes "
           "of reduction parameter '%s'; make it 'commute' instead",
           call.task->name, size, total.destination.parameter->name);
  total.copies.push_back ({ { memory, { size } } });
  total.for_each_part ([&] (size_t offset, size_t count) {
    auto work = [&] {
      total.operation->fill_identity (static_cast<char *> (memory) + offset,
                                      count);
    };
    total.effects->run (total.of_caller, 0, call.where, 1, std::ref (work));
  });

  if (!is_large (total.destination.range))
    return m_graph.this_caller ().work.charge (size);
  m_copies++;
  m_bytes += size;
}

bool
reductions::privatize (footprint &call, float expected, bool may_share)
{
  bool has_shared = false;
  for (byte_access &each : call.accesses)
    {
      if (each.mode != STARPU_GCC_REDUCE)
        continue;
      const starpu_gcc_parameter &parameter = *each.parameter;
      size_t size = each.range.size ();
      /* Copies are shared only if the reduction is larger than the call's other
         data.  Otherwise the call's own work outweighs the cost of a copy.  */
      bool shares = may_share && is_large (each.range)
                    && size > call.bytes - size && !depends_on_order (parameter)
                    && m_segments.is_at_home (each);
      if (!shares && !reduction_rounds (parameter)
          && expected < nanoseconds_per_byte * static_cast<float> (size))
        {
          each.mode = STARPU_GCC_READ_WRITE;
          continue;
        }

      merge &total = find_merge (each, shares, call.where);
      size_t index = total.calls++
                     % (size_t{ 2 } * std::max (m_cores.worker_count (), 1));
      if (index == total.copies.size ())
        add_copy (total, call);
      each.range = byte_range::of (total.copies[index].memory.get (), size);
      redirect (call.packed, parameter, each.range.begin, size);
      m_current.emplace_back (&total, index);
      has_shared |= shares;
    }
  return has_shared;
}

void
reductions::bind_copies (handle_binding &binding)
{
  for (auto [total, index] : m_current)
    if (!total->is_shared)
      {
        byte_access copy = total->destination;
        copy.range = byte_range::of (total->copies[0].memory.get (),
                                     copy.range.size ());
        total->copy_handle = m_segments.register_vector (copy.range);
        binding.add_whole (copy, { total->copy_handle, STARPU_RW });
      }
}

void
reductions::submit_with_handles (merge &total, completion producer)
{
  handle_list handles = m_segments.bind ({ total.destination }, false).handles;
  if (total.copy_handle)
    handles.push_back ({ total.copy_handle, STARPU_R });
  completion_list &earlier = m_graph.record (total, { total.destination });
  earlier.push_back (producer);
  note_closed (total);

  starpu_bridge::ordering ordered (m_bridge, total, earlier);
  m_bridge.submit_step (
      handles, [&total] { total.combine (); },
      [&total] {
        if (total.copy_handle)
          starpu_data_unregister_submit (total.copy_handle);
        total.copies.clear ();
        total.signal ();
      },
      ordered.gate);
}

void
reductions::submit_merges (completion producer)
{
  for (auto [total, index] : m_current)
    total->copies[index].last_user = producer;
  for (auto [total, index] : m_current)
    if (total->calls > 1)
      continue;
    else if (total->copy_handle || !m_segments.is_at_home (total->destination))
      submit_with_handles (*total, producer);
    else
      {
        for (completion each : m_graph.record (*total, { total->destination }))
          total->follow (each);
        if ((total->is_open = total->is_shared))
          m_open.push_back (total->handle ());
        else
          total->close ();
      }
  m_current.clear ();

  m_open.erase (std::remove_if (m_open.begin (), m_open.end (),
                                [] (completion each) {
                                  return each.is_done ()
                                         || !each.subject->is_open;
                                }),
                m_open.end ());
  for (size_t i = 0; i + most_open_merges < m_open.size (); i++)
    m_open[i].subject->close ();
}

}
