/* Reading and keeping a call's packed arguments.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/arguments.h"
#include "tasks/footprint.h"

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

void
check_extents (const starpu_gcc_task &task, const int64_t *sizes, site where)
{
  for (size_t i = 0; i < task.parameter_count; i++)
    if (sizes[i] < 0 && sizes[i] != STARPU_GCC_NO_EXTENT)
      fatal (where,
             "task '%s': parameter '%s' has %s; check the values that it is "
             "computed from",
             task.name, task.parameters[i]->name,
             sizes[i] == STARPU_GCC_EXTENT_OVERFLOW
                 ? "an extent that overflows 64 bits or divides by zero"
                 : "a negative extent");
}

const int64_t *
list_sizes (const starpu_gcc_task &task, const access_list &buffers,
            std::vector<int64_t> &sizes)
{
  sizes.assign (task.parameter_count + 1, 0);
  for (size_t i = 0; i < task.parameter_count; i++)
    for (const byte_access &buffer : buffers)
      if (buffer.parameter
          && buffer.parameter->offset == task.parameters[i]->offset)
        sizes[i]
            = std::max (sizes[i], static_cast<int64_t> (buffer.device_end ()));
  return sizes.data ();
}

aligned_memory
allocate_aligned (size_t size, size_t alignment, site where)
{
  void *memory;
  if (posix_memalign (&memory, std::max (alignment, sizeof memory), size) != 0)
    fatal (where, "there is no memory for the %zu bytes that a call keeps",
           size);
  return { memory, free };
}

kept_objects::kept_objects (const starpu_gcc_task &task, void *packed,
                            site where)
{
  m_objects.reserve (task.parameter_count);
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i];
        each.kind == STARPU_GCC_OBJECT)
      {
        aligned_memory memory = allocate_aligned (
            each.element_size, each.element_alignment, where);
        void *kept = memory.get ();
        each.move (kept, get_pointer (packed, each));
        m_objects.push_back ({ std::move (memory), { kept, each.destroy } });
        set_pointer (packed, each, kept);
      }
}

size_t
argument_copy::take (footprint &call)
{
  const starpu_gcc_task &task = *call.task;
  size_t size = task.arguments_size + task.arguments_alignment;
  for (const byte_access &each : call.accesses)
    if (each.is_constant ())
      size += each.range.size () + each.parameter->element_alignment;

  /* Call nodes are reused, so shrink the buffer too.  Otherwise one large
     argument would hold its memory forever.  */
  size_t wanted = size > sizeof m_small ? size : 0;
  if (m_large.size () < wanted || m_large.size () > 2 * wanted)
    m_large = std::vector<char> (wanted);
  char *start
      = align_up (wanted ? m_large.data () : m_small, task.arguments_alignment);
  call.packed = packed = memcpy (start, call.packed, task.arguments_size);
  m_unused = start + task.arguments_size;
  return wanted;
}

size_t
argument_copy::keep_inputs (
    footprint &call,
    const std::function<bool (const byte_access &)> &is_current)
{
  access_list &accesses = call.accesses;
  auto may_copy = [&] (const byte_access &use) {
    return is_current (use)
           && std::none_of (accesses.begin (), accesses.end (),
                            [&] (const byte_access &other) {
                              return other.conflicts_with (use);
                            });
  };
  for (size_t i = accesses.size (); i-- > 0;)
    if (accesses[i].is_constant () && may_copy (accesses[i]))
      {
        keep_constant (*accesses[i].parameter);
        accesses.erase (accesses.begin () + static_cast<ptrdiff_t> (i));
      }

  size_t bytes = 0;
  m_locals.clear ();
  for (const passed_local &each : call.locals)
    if (may_copy ({ each.bytes, STARPU_GCC_READ }))
      {
        const starpu_gcc_parameter *parameter
            = call.task->parameters[each.index];
        /* The copy is as aligned as the original may have to be.  */
        size_t alignment = std::min<size_t> (
            each.bytes.begin & -each.bytes.begin,
            std::max<size_t> (parameter->element_alignment, 64));
        void *copy = m_locals
                         .emplace_back (allocate_aligned (
                             each.bytes.size (), alignment, call.where))
                         .get ();
        set_pointer (packed, *parameter,
                     memcpy (copy, each.bytes.pointer (), each.bytes.size ()));
        bytes += each.bytes.size ();
        accesses.erase (std::remove_if (accesses.begin (), accesses.end (),
                                        [&] (const byte_access &use) {
                                          return use.parameter == parameter
                                                 || (use.region
                                                     && use.region->parameter
                                                            == each.index);
                                        }),
                        accesses.end ());
      }
  return bytes;
}

void
argument_copy::keep_constant (const starpu_gcc_parameter &parameter)
{
  char *room = align_up (m_unused, parameter.element_alignment);
  m_unused = room + parameter.element_size;
  memcpy (room, get_pointer (packed, parameter), parameter.element_size);
  set_pointer (packed, parameter, room);
}

}
