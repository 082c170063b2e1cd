/* Reading and keeping a call's packed arguments.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/arguments.h"

namespace starpu_gcc
{

namespace
{

char *
align_up (char *pointer, size_t alignment)
{
  return pointer + (-reinterpret_cast<uintptr_t> (pointer) & (alignment - 1));
}

/* The bytes that parameter INDEX of CALL names, which may be none.  */
__attribute__ ((noinline)) byte_range
range_of (const footprint &call, size_t index, const int64_t *sizes,
          const registration_map &registrations)
{
  const starpu_gcc_task &task = *call.task;
  const starpu_gcc_parameter &parameter = *task.parameters[index];
  const char *pointer = get_pointer (call.packed, parameter);
  if (parameter.kind == STARPU_GCC_CONSTANT)
    return byte_range::of (pointer, parameter.element_size);
  int64_t size = parameter.kind == STARPU_GCC_VECTOR
                     ? get_pointer (call.packed, parameter, 1) - pointer
                     : sizes[index];
  site where = call.where;
  if (size < 0)
    check_extents (task, sizes, where);
  if (!pointer || size == 0 || parameter.kind == STARPU_GCC_OBJECT)
    return {};

  uintptr_t begin = byte_range::of (pointer, 0).begin;

  registration *registered = registrations.containing (begin);
  if (size == STARPU_GCC_NO_EXTENT)
    {
      if (!registered && registrations.empty_ones.count (begin) == 0)
        fatal (where,
               "task '%s': parameter '%s' has no extent, and is given an "
               "unregistered pointer (%p); declare its extent, as in '%s[n]' "
               "(C++ ignores brackets: use a std::span), "
               "or use '#pragma starpu register' first, or mark it "
               "'untracked' if it is not a buffer",
               task.name, parameter.name, static_cast<const void *> (pointer),
               parameter.name);
      return { begin, registered ? registered->range.end : begin };
    }

  byte_range range = byte_range::of (pointer, size);
  if (range.end < range.begin)
    fatal (where,
           "task '%s': the extent of parameter '%s' overflows the address "
           "space; check the values that it is computed from",
           task.name, parameter.name);
  if (registered && range.end > registered->range.end)
    fatal (where,
           "task '%s': the extent of parameter '%s', %zu bytes, runs %zu "
           "bytes past the end of the memory registered at %s:%d; register "
           "more, or pass less",
           task.name, parameter.name, range.size (),
           range.end - registered->range.end, registered->origin.file,
           registered->origin.line);
  return range;
}

void
check_reductions (const footprint &call)
{
  for (const byte_access &reduced : call.accesses)
    for (const byte_access &other : call.accesses)
      if (reduced.mode == STARPU_GCC_REDUCE && &other != &reduced
          && other.range.overlaps (reduced.range))
        fatal (call.where,
               "task '%s': the reduction parameter '%s' overlaps parameter "
               "'%s'; give it memory of its own",
               call.task->name, reduced.parameter->name, other.parameter->name);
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

static_assert ((STARPU_GCC_REDUCE
                & (STARPU_GCC_READ_WRITE | STARPU_GCC_WRITE
                   | STARPU_GCC_COMMUTE))
               == 0);

const int64_t *
list_sizes (const starpu_gcc_task &task, const access_list &buffers,
            std::vector<int64_t> &sizes)
{
  sizes.assign (task.parameter_count + 1, 0);
  for (size_t i = 0; i < task.parameter_count; i++)
    for (const byte_access &buffer : buffers)
      if (buffer.parameter->offset == task.parameters[i]->offset)
        sizes[i] = static_cast<int64_t> (buffer.range.size ());
  return sizes.data ();
}

void
footprint::decode (const int64_t *sizes, const registration_map &registered)
{
  /* This is much of what a tiny call costs, so it keeps to locals, and leaves
     all but plain buffers to another function.  */
  const starpu_gcc_parameter *const *parameters = task->parameters;
  const void *arguments = packed;
  bool has_registered = registered.size () > 0;
  auto next = accesses.begin ();
  size_t total = 0;
  unsigned modes = 0;
  for (size_t i = 0, count = task->parameter_count; i < count; i++)
    {
      const starpu_gcc_parameter &parameter = *parameters[i];
      if (parameter.kind == STARPU_GCC_VALUE)
        continue;
      byte_range range
          = byte_range::of (get_pointer (arguments, parameter), sizes[i]);
      if (parameter.kind != STARPU_GCC_BUFFER || sizes[i] <= 0 || has_registered
          || static_cast<intptr_t> (range.begin) <= 0)
        if ((range = range_of (*this, i, sizes, registered)).empty ())
          continue;

      if (next == accesses.end ())
        next = accesses.emplace (next);
      next->range.begin = range.begin;
      next->mode = parameter.mode;
      next->range.end = range.end;
      next++->parameter = &parameter;
      modes |= parameter.mode;
      total += range.size ();
    }
  accesses.erase (next, accesses.end ());
  bytes = total;
  has_reduction = modes & STARPU_GCC_REDUCE;
  if (has_reduction)
    check_reductions (*this);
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

  /* Calls are reused, and one large argument should not stay for good.  */
  size_t wanted = size > sizeof m_small ? size : 0;
  if (m_large.size () < wanted || m_large.size () > 2 * wanted)
    m_large = std::vector<char> (wanted);
  char *start
      = align_up (wanted ? m_large.data () : m_small, task.arguments_alignment);
  call.packed = packed = memcpy (start, call.packed, task.arguments_size);
  m_unused = start + task.arguments_size;
  return wanted;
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
