/* Giving an implementation contiguous buffers, away from the user's memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/staging.h"

namespace starpu_gcc
{

void
free_scratch (std::vector<scratch_memory> &scratch)
{
  for (const scratch_memory &memory : scratch)
    if (memory.allocator)
      memory.allocator->deallocate (memory.address);
    else
      starpu_free_on_node (memory.node, memory.address, memory.size);
  scratch.clear ();
}

staging::staging (device_worker &worker,
                  const starpu_gcc_implementation &implementation, void *packed,
                  const handle_binding &binding, void *interfaces[],
                  std::vector<scratch_memory> &scratch, site where)
    : m_worker (worker), m_pieces (binding.pieces), m_interfaces (interfaces)
{
  const starpu_gcc_task &task = *implementation.task;
  /* Start with all buffers null.  An empty buffer gets no device memory, and a
     leftover host address would be mistaken for a device's.  */
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i];
        each.kind == STARPU_GCC_BUFFER || each.kind == STARPU_GCC_VECTOR)
      redirect (packed, each, 0, 0);

  for (const bound_buffer &buffer : binding.buffers)
    {
      if (buffer.is_part ())
        {
          m_parts.push_back (buffer);
          continue;
        }
      if (buffer.piece_count == 0)
        {
          if (!buffer.is_constant ())
            redirect (packed, *buffer.parameter,
                      borrow (buffer, binding, scratch, where),
                      buffer.range.size ());
          continue;
        }
      if (buffer.is_constant ())
        {
          set_pointer (packed, *buffer.parameter,
                       download_constant (buffer, where));
          continue;
        }
      uintptr_t address = buffer.piece_count == 1 ? worker.driver.as_argument (
                              locate (m_pieces[buffer.first_piece]))
                                                  : 0;
      if (!address)
        {
          gathered &copy = gather (buffer, task.name, scratch, where);
          copy.is_read |= buffer.mode != STARPU_GCC_WRITE;
          copy.is_written |= buffer.writes ();
          address = copy.address;
        }
      redirect (packed, *buffer.parameter, address, buffer.range.size ());
    }

  if (!m_parts.empty ())
    gather_parts (task, packed, binding, implementation.generated != nullptr,
                  scratch, where);
  for (const gathered &copy : m_gathered)
    if (copy.is_read)
      copy_pieces (copy, false);
}

void
staging::scatter ()
{
  for (const gathered &copy : m_gathered)
    if (copy.is_written && copy.buffer->piece_count == 0)
      m_worker.driver.give_back (copy.address, copy.buffer->range.size ());
    else if (copy.is_written)
      copy_pieces (copy, true);
}

device_address
staging::locate (const piece &part) const
{
  auto *vector = static_cast<starpu_vector_interface *> (
      m_interfaces[part.handle_index]);
  return { vector->dev_handle, vector->offset + part.offset };
}

/* Find or allocate the scratch memory for BUFFER.  */
staging::gathered &
staging::gather (const bound_buffer &buffer, const char *task,
                 std::vector<scratch_memory> &scratch, site where)
{
  for (gathered &copy : m_gathered)
    if (copy.buffer->range == buffer.range)
      return copy;

  return m_gathered.emplace_back (
      gathered{ &buffer,
                allocate (buffer.range.size (), task, buffer.parameter->name,
                          scratch, where),
                false, false });
}

/* SIZE bytes for a PARAMETER of TASK: from the pool, or else as SCRATCH.  */
uintptr_t
staging::allocate (size_t size, const char *task, const char *parameter,
                   std::vector<scratch_memory> &scratch, site where)
{
  if (uintptr_t kept = m_worker.gathered.take (m_blocks_taken++, size,
                                               m_worker.room_for_gathering ()))
    return kept;
  unsigned node = starpu_worker_get_local_memory_node ();
  uintptr_t address = starpu_malloc_on_node (node, size);
  /* StarPU evicts nothing for this, but it leaves part of the device free.  */
  device *allocator = address ? nullptr : &m_worker.driver;
  if (allocator)
    address = allocator->allocate (size);
  if (!address)
    fatal (where,
           "task '%s': the device has no room for the %zu bytes of parameter "
           "'%s'; use smaller slices, or run it on the CPU",
           task, size, parameter);
  scratch.push_back ({ node, address, size, allocator });
  return address;
}

/* Give each parameter that has parts one block of scratch memory, with room for
   them all.  The gaps are neither copied in nor out.  */
void
staging::gather_parts (const starpu_gcc_task &task, void *packed,
                       const handle_binding &binding, bool is_generated,
                       std::vector<scratch_memory> &scratch, site where)
{
  std::vector<byte_access *> all;
  std::vector<bound_buffer> others;
  std::copy_if (binding.buffers.begin (), binding.buffers.end (),
                std::back_inserter (others),
                [] (auto &each) { return !each.is_part (); });
  for (std::vector<bound_buffer> *list : { &m_parts, &others })
    for (bound_buffer &each : *list)
      all.push_back (&each);
  if (!is_generated)
    footprint::pack_rows (task, packed, all);
  for (auto first = m_parts.begin (); first != m_parts.end ();)
    {
      auto end = std::find_if (first, m_parts.end (), [=] (auto &each) {
        return each.parameter != first->parameter;
      });
      size_t size = std::max_element (first, end, [] (auto &a, auto &b) {
                      return a.device_end () < b.device_end ();
                    })->device_end ();
      uintptr_t address
          = allocate (size, task.name, first->parameter->name, scratch, where);
      redirect (packed, *first->parameter, address, size);
      for (; first != end; ++first)
        m_gathered.push_back ({ &*first, address, true, first->writes () });
    }
}

/* Let the device use BUFFER, one of BINDING's, directly in the user's memory.
   Return the device's allocation for it.  */
uintptr_t
staging::borrow (const bound_buffer &buffer, const handle_binding &binding,
                 std::vector<scratch_memory> &scratch, site where)
{
  for (const gathered &lent : m_gathered)
    if (lent.buffer->range == buffer.range)
      return lent.address;

  bool is_written
      = std::any_of (binding.buffers.begin (), binding.buffers.end (),
                     [&] (const bound_buffer &each) {
                       return each.range == buffer.range && each.writes ();
                     });
  uintptr_t address = m_worker.driver.borrow (buffer.range.pointer (),
                                              buffer.range.size (), is_written);
  if (!address)
    fatal (where,
           "the device refuses the %zu bytes of parameter '%s'; use smaller "
           "slices, or run the call on the CPU",
           buffer.range.size (), buffer.parameter->name);
  scratch.push_back ({ 0, address, buffer.range.size (), &m_worker.driver });
  return m_gathered
      .emplace_back (gathered{ &buffer, address, false, is_written })
      .address;
}

/* A constant is read by the implementation itself, on the host.  */
void *
staging::download_constant (const bound_buffer &buffer, site where)
{
  m_constants.push_back (allocate_aligned (
      buffer.range.size (), buffer.parameter->element_alignment, where));
  char *room = static_cast<char *> (m_constants.back ().get ());
  for (size_t i = 0; i < buffer.piece_count; i++)
    {
      const piece &part = m_pieces[buffer.first_piece + i];
      m_worker.driver.download (room, locate (part), part.size);
      room += part.size;
    }
  return m_constants.back ().get ();
}

void
staging::copy_pieces (const gathered &copy, bool outwards)
{
  const bound_buffer &buffer = *copy.buffer;
  size_t done = 0;
  for (size_t i = 0; i < buffer.piece_count; i++)
    {
      device_address scratch
          = { copy.address,
              buffer.device_offset
                  + (buffer.pitch ? done / buffer.width * buffer.device_pitch
                                        + done % buffer.width
                                  : done) };
      const piece &part = m_pieces[copy.buffer->first_piece + i];
      if (outwards)
        m_worker.driver.copy (locate (part), scratch, part.size);
      else
        m_worker.driver.copy (scratch, locate (part), part.size);
      done += part.size;
    }
}

void
copy_replicas (const handle_list &handles, void *interfaces[], bool afterwards)
{
  for (size_t i = 0; i < handles.size (); i++)
    {
      auto [handle, mode] = handles[i];
      void *home = starpu_data_handle_to_pointer (handle, STARPU_MAIN_RAM);
      void *replica
          = reinterpret_cast<void *> (STARPU_VECTOR_GET_PTR (interfaces[i]));
      size_t size = starpu_data_get_size (handle);
      if (home == replica || !(mode & (afterwards ? STARPU_W : STARPU_R)))
        continue;
      if (afterwards)
        memcpy (replica, home, size);
      /* Write only if the bytes differ, as memory that no task has written may
         be read-only.  */
      else if (memcmp (home, replica, size) != 0)
        memcpy (home, replica, size);
    }
}

}
