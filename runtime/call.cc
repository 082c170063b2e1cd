/* One call of a task, from its submission to its end.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "call.h"

#include <utility>

namespace starpu_gcc
{

namespace
{

char *
align_up (char *pointer, size_t alignment)
{
  return pointer + (-reinterpret_cast<uintptr_t> (pointer) & (alignment - 1));
}

}

void
bound_arguments::reset (const starpu_gcc_task &called)
{
  task = &called;
  buffers.clear ();
  pieces.clear ();

  size_t size = called.arguments_size + called.arguments_alignment;
  for (size_t i = 0; i < called.parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *called.parameters[i];
      if (parameter.kind == STARPU_GCC_CONSTANT
          || parameter.kind == STARPU_GCC_OBJECT)
        size += parameter.element_size + parameter.element_alignment;
    }
  /* Calls are reused, and one large argument should not stay for good.  */
  if (m_storage.size () < size || m_storage.size () > size + 4096)
    m_storage = std::vector<char> (size);
  packed = align_up (m_storage.data (), called.arguments_alignment);
  m_unused = packed + called.arguments_size;
}

void *
bound_arguments::room_for (const starpu_gcc_parameter &parameter)
{
  char *room = align_up (m_unused, parameter.element_alignment);
  m_unused = room + parameter.element_size;
  return room;
}

void
bound_arguments::keep_objects ()
{
  try
    {
      for (; m_kept_parameters < task->parameter_count; m_kept_parameters++)
        if (const starpu_gcc_parameter &each
            = *task->parameters[m_kept_parameters];
            each.kind == STARPU_GCC_OBJECT)
          {
            void *kept = room_for (each);
            each.move (kept, get_pointer (packed, each));
            set_pointer (packed, each, kept);
          }
    }
  catch (...)
    {
      destroy_objects ();
      throw;
    }
}

void
bound_arguments::destroy_objects ()
{
  for (size_t i = 0, count = std::exchange (m_kept_parameters, 0); i < count;
       i++)
    if (const starpu_gcc_parameter &each = *task->parameters[i];
        each.kind == STARPU_GCC_OBJECT)
      each.destroy (get_pointer (packed, each));
}

void
redirect (void *packed, const starpu_gcc_parameter &parameter,
          uintptr_t address, size_t size)
{
  byte_range range = { address, address + size };
  set_pointer (packed, parameter, range.pointer ());
  if (parameter.kind == STARPU_GCC_VECTOR)
    for (int index : { 1, 2 })
      set_pointer (packed, parameter, reinterpret_cast<void *> (range.end),
                   index);
}

}
