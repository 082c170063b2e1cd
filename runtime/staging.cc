/* Giving an implementation contiguous buffers, away from the user's memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "staging.h"

namespace starpu_gcc
{

namespace
{

/* Call VISIT with each handle of CURRENT that has a replica here, its home and
   that replica.  */
template <typename Visitor>
void
for_each_replica (const call &current, void *interfaces[], Visitor visit)
{
  for (size_t i = 0; i < current.handles.size (); i++)
    {
      starpu_data_handle_t handle = current.handles[i].handle;
      void *home = starpu_data_handle_to_pointer (handle, STARPU_MAIN_RAM);
      void *replica
          = reinterpret_cast<void *> (STARPU_VECTOR_GET_PTR (interfaces[i]));
      if (home != replica)
        visit (current.handles[i], home, replica);
    }
}

}

staging::staging (device &worker, bound_arguments &arguments,
                  void *interfaces[], site where)
    : m_worker (worker), m_arguments (arguments), m_interfaces (interfaces)
{
  /* An empty buffer has no memory here, and a host address would be taken for
     some.  */
  for (size_t i = 0; i < arguments.task->parameter_count; i++)
    if (const starpu_gcc_parameter &each = *arguments.task->parameters[i];
        each.kind == STARPU_GCC_BUFFER || each.kind == STARPU_GCC_VECTOR)
      redirect (arguments.packed, each, 0, 0);

  for (const buffer_argument &buffer : arguments.buffers)
    if (buffer.parameter->kind == STARPU_GCC_CONSTANT)
      download_constant (buffer);
    else
      redirect (arguments.packed, *buffer.parameter, place (buffer, where),
                buffer.range.size ());

  for (const gathered &copy : m_gathered)
    if (copy.mode & STARPU_R)
      copy_pieces (copy, false);
}

void
staging::scatter ()
{
  for (const gathered &copy : m_gathered)
    if (copy.mode & STARPU_W)
      copy_pieces (copy, true);
}

device_address
staging::locate (const piece &part) const
{
  auto *vector = static_cast<starpu_vector_interface *> (
      m_interfaces[part.handle_index]);
  return { vector->dev_handle, vector->offset + part.offset };
}

/* What the implementation gets for BUFFER.  */
uintptr_t
staging::place (const buffer_argument &buffer, site where)
{
  if (buffer.piece_count == 1)
    if (uintptr_t direct = m_worker.as_argument (
            locate (m_arguments.pieces[buffer.first_piece])))
      return direct;

  for (gathered &copy : m_gathered)
    if (copy.buffer->range == buffer.range)
      {
        copy.mode |= buffer.mode;
        return copy.address;
      }

  unsigned node = starpu_worker_get_local_memory_node ();
  size_t size = buffer.range.size ();
  uintptr_t address = starpu_malloc_on_node (node, size);
  /* StarPU evicts nothing for this, but it leaves part of the device free.  */
  device *allocator = address ? nullptr : &m_worker;
  if (allocator)
    address = allocator->allocate (size);
  if (!address)
    fatal (where,
           "task '%s': the device has no room for the %zu bytes of parameter "
           "'%s'; use smaller slices, or run it on the CPU",
           m_arguments.task->name, size, buffer.parameter->name);
  m_arguments.scratch.push_back ({ node, address, size, allocator });
  m_gathered.push_back ({ &buffer, address, buffer.mode });
  return address;
}

/* A constant is read by the implementation itself, on the host.  */
void
staging::download_constant (const buffer_argument &buffer)
{
  char *room = static_cast<char *> (m_arguments.room_for (*buffer.parameter));
  set_pointer (m_arguments.packed, *buffer.parameter, room);
  for (size_t i = 0; i < buffer.piece_count; i++)
    {
      const piece &part = m_arguments.pieces[buffer.first_piece + i];
      m_worker.download (room, locate (part), part.size);
      room += part.size;
    }
}

void
staging::copy_pieces (const gathered &copy, bool outwards)
{
  device_address scratch = { copy.address, 0 };
  for (size_t i = 0; i < copy.buffer->piece_count; i++)
    {
      const piece &part = m_arguments.pieces[copy.buffer->first_piece + i];
      if (outwards)
        m_worker.copy (locate (part), scratch, part.size);
      else
        m_worker.copy (scratch, locate (part), part.size);
      scratch.offset += part.size;
    }
}

void
copy_replicas_home (const call &current, void *interfaces[])
{
  for_each_replica (
      current, interfaces,
      [] (starpu_data_descr used, void *home, const void *replica) {
        size_t size = starpu_data_get_size (used.handle);
        /* Memory that no task wrote may be read-only.  */
        if ((used.mode & STARPU_R) && memcmp (home, replica, size) != 0)
          memcpy (home, replica, size);
      });
}

void
update_replicas (const call &current, void *interfaces[])
{
  for_each_replica (
      current, interfaces,
      [] (starpu_data_descr used, const void *home, void *replica) {
        if (used.mode & STARPU_W)
          memcpy (replica, home, starpu_data_get_size (used.handle));
      });
}

}
