/* A call that runs on the user's own memory, with no StarPU task to itself.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "short-call.h"

#include "call.h"
#include "registrations.h"

namespace starpu_gcc
{

namespace
{

bool
reductions_are_plain (short_buffers buffers)
{
  for (const short_buffer &reduced : buffers)
    {
      if (reduced.parameter->mode != STARPU_GCC_REDUCE)
        continue;
      if (reduction_rounds (*reduced.parameter)
          && reduced.range.size () > largest_short_reduction)
        return false;
      for (const short_buffer &other : buffers)
        if (&other != &reduced && other.range.overlaps (reduced.range))
          return false;
    }
  return true;
}

}

private_copy
privatize_in (void *room, const short_buffer &buffer, void *packed)
{
  const starpu_gcc_parameter &parameter = *buffer.parameter;
  reduction_operator operation = find_operator (parameter);
  size_t count = buffer.range.size () / parameter.element_size;
  operation.fill_identity (room, count);
  redirect (packed, parameter, reinterpret_cast<uintptr_t> (room),
            buffer.range.size ());
  return { operation, buffer.range.pointer (), room, count };
}

bool
short_call::find_buffers (const starpu_gcc_task &task, const int64_t *sizes)
{
  size_t count = task.parameter_count;
  if (m_room.size () < count)
    m_room.resize (count);
  /* This is much of what a tiny call costs, so it keeps to locals.  */
  const void *arguments = packed;
  bool any_registered = registrations.size () > 0;
  short_buffer *next = m_room.data ();
  size_t total = 0;
  unsigned kinds = 0;
  unsigned modes = 0;
  for (size_t i = 0; i < count; i++)
    {
      const starpu_gcc_parameter &parameter = *task.parameters[i];
      int kind = parameter.kind;
      kinds |= 1U << kind;
      if (kind == STARPU_GCC_VALUE || kind == STARPU_GCC_OBJECT)
        continue;
      const char *pointer = get_pointer (arguments, parameter);
      int64_t size = sizes[i];
      if (kind == STARPU_GCC_VECTOR)
        size = get_pointer (arguments, parameter, 1) - pointer;
      if (kind == STARPU_GCC_CONSTANT)
        {
          *next++ = { &parameter,
                      byte_range::of (pointer, parameter.element_size), false };
          continue;
        }
      if (!pointer || size == 0)
        continue;

      byte_range range = byte_range::of (pointer, size);
      registration *registered
          = any_registered ? registrations.containing (range.begin) : nullptr;
      if (size == STARPU_GCC_NO_EXTENT)
        range.end = registered ? registered->range.end : 0;
      if (range.end < range.begin
          || (registered && range.end > registered->range.end))
        return false;
      total += range.size ();
      modes |= 1U << parameter.mode;
      *next++ = { &parameter, range, parameter.mode != STARPU_GCC_READ };
    }

  buffers = { m_room.data (), next };
  bytes = total;
  has_reduction = (modes & 1U << STARPU_GCC_REDUCE) != 0;
  has_object = (kinds & 1U << STARPU_GCC_OBJECT) != 0;
  has_vector = (kinds & 1U << STARPU_GCC_VECTOR) != 0;
  return !has_reduction || reductions_are_plain (buffers);
}

}
