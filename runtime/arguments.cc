/* Finding and checking the bytes that a call's arguments name.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"

#include "batches.h"
#include "in-caller.h"
#include "registrations.h"
#include "segments.h"

namespace starpu_gcc
{

namespace
{

starpu_data_access_mode
access_mode (const starpu_gcc_parameter &parameter)
{
  switch (parameter.mode)
    {
    case STARPU_GCC_READ:
      return STARPU_R;
    case STARPU_GCC_WRITE:
      return STARPU_W;
    case STARPU_GCC_COMMUTE:
      return static_cast<starpu_data_access_mode> (STARPU_RW | STARPU_COMMUTE);
    default:
      return STARPU_RW;
    }
}

/* The bytes of the buffer PARAMETER of TASK, which has SIZE at POINTER.  */
byte_range
buffer_range (const starpu_gcc_task &task,
              const starpu_gcc_parameter &parameter, const char *pointer,
              int64_t size, site where)
{
  uintptr_t begin = byte_range::of (pointer, 0).begin;
  if (!pointer || size == 0)
    return { begin, begin };

  registration *registered = registrations.containing (begin);
  if (size == STARPU_GCC_NO_EXTENT)
    {
      if (!registered && empty_registrations.count (begin) == 0)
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

/* Whether the user's memory may not have the value that a call should see in
   RANGE, given the call's own BUFFERS.  */
bool
is_being_written (byte_range range, const std::vector<buffer_argument> &buffers)
{
  bool written = conflicts_with_batches (range, false)
                 || conflicts_with_callers (range, false);
  for (const buffer_argument &buffer : buffers)
    written |= (buffer.mode & STARPU_W) && buffer.range.overlaps (range);
  segments.for_each_in (range, [&] (segment &part) {
    written |= !part.home_is_current || part.history.has_writer (false);
  });
  return written;
}

void
bind_constants (bound_arguments &arguments)
{
  for (size_t i = 0; i < arguments.task->parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *arguments.task->parameters[i];
      if (parameter.kind != STARPU_GCC_CONSTANT)
        continue;
      const char *constant = get_pointer (arguments.packed, parameter);
      byte_range range = byte_range::of (constant, parameter.element_size);
      if (is_being_written (range, arguments.buffers))
        arguments.buffers.push_back ({ &parameter, STARPU_R, range, 0, 0 });
      else
        set_pointer (
            arguments.packed, parameter,
            memcpy (arguments.room_for (parameter), constant, range.size ()));
    }
}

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

void
find_buffers (bound_arguments &arguments, const int64_t *sizes, site where)
{
  const starpu_gcc_task &task = *arguments.task;
  bool has_constant = false;
  for (size_t i = 0; i < task.parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *task.parameters[i];
      has_constant |= parameter.kind == STARPU_GCC_CONSTANT;
      if (parameter.kind != STARPU_GCC_BUFFER
          && parameter.kind != STARPU_GCC_VECTOR)
        continue;

      const char *pointer = get_pointer (arguments.packed, parameter);
      int64_t size = sizes[i];
      if (parameter.kind == STARPU_GCC_VECTOR)
        size = get_pointer (arguments.packed, parameter, 1) - pointer;
      byte_range range = buffer_range (task, parameter, pointer, size, where);
      if (!range.empty ())
        arguments.buffers.push_back (
            { &parameter, access_mode (parameter), range, 0, 0 });
    }
  if (has_constant)
    bind_constants (arguments);
}

std::pair<const buffer_argument *, const buffer_argument *>
find_aliases (const bound_arguments &arguments, site where)
{
  std::pair<const buffer_argument *, const buffer_argument *> result;
  for (const buffer_argument &written : arguments.buffers)
    if (written.mode & STARPU_W)
      for (const buffer_argument &other : arguments.buffers)
        {
          if (&other == &written || !other.range.overlaps (written.range))
            continue;
          if (written.parameter->mode == STARPU_GCC_REDUCE)
            fatal (where,
                   "task '%s': the reduction parameter '%s' overlaps "
                   "parameter '%s'; give it memory of its own",
                   arguments.task->name, written.parameter->name,
                   other.parameter->name);
          /* A constant is on the host, whatever the target.  */
          if (!(other.range == written.range)
              || other.parameter->kind == STARPU_GCC_CONSTANT)
            result = { &written, &other };
        }
  return result;
}

}
