/* Keeping the value that a call returns, and delivering it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/results.h"

#include <cmath>

namespace starpu_gcc
{

namespace
{

/* Call VISIT with a zero of TYPE, which is encoded as for
   starpu_gcc_deliver.  */
template <typename Visitor>
void
with_type (unsigned type, Visitor visit)
{
  unsigned size = type % 32;
  switch (type / 32)
    {
    case STARPU_GCC_BOOLEAN:
      return visit (false);
    case STARPU_GCC_REAL:
      return size == sizeof (float)    ? visit (0.F)
             : size == sizeof (double) ? visit (0.)
                                       : visit (0.L);
    case STARPU_GCC_SIGNED:
      return size == 1   ? visit (int8_t{})
             : size == 2 ? visit (int16_t{})
             : size == 4 ? visit (int32_t{})
                         : visit (int64_t{});
    default:
      return size == 1   ? visit (uint8_t{})
             : size == 2 ? visit (uint16_t{})
             : size == 4 ? visit (uint32_t{})
                         : visit (uint64_t{});
    }
}

/* The number of some TYPE at PLACE, converted to T.  */
template <typename T>
T
load (unsigned type, const void *place)
{
  T result{};
  with_type (type, [&] (auto value) {
    memcpy (&value, place, sizeof value);
    result = static_cast<T> (value); // NOLINT(bugprone-signed-char-misuse)
  });
  return result;
}

template <typename T>
T
combine (unsigned operation, T a, T b)
{
  if constexpr (std::is_floating_point_v<T>)
    return operation == STARPU_GCC_ADD_RESULT        ? a + b
           : operation == STARPU_GCC_SUBTRACT_RESULT ? a - b
           : operation == STARPU_GCC_MULTIPLY_RESULT ? a * b
                                                     : a / b;
  else
    {
      /* Unsigned arithmetic wraps around, as the program's may.  */
      auto x = static_cast<uint64_t> (+a);
      auto y = static_cast<uint64_t> (+b);
      switch (operation)
        {
        case STARPU_GCC_DIVIDE_RESULT:
          return static_cast<T> (a / b);
        case STARPU_GCC_REMAINDER_RESULT:
          return static_cast<T> (a % b);
        case STARPU_GCC_ADD_RESULT:
          x += y;
          break;
        case STARPU_GCC_SUBTRACT_RESULT:
          x -= y;
          break;
        case STARPU_GCC_MULTIPLY_RESULT:
          x *= y;
          break;
        case STARPU_GCC_AND_RESULT:
          x &= y;
          break;
        case STARPU_GCC_OR_RESULT:
          x |= y;
          break;
        default:
          x ^= y;
        }
      return static_cast<T> (x);
    }
}

}

void
delivery::apply (const void *value) const
{
  unsigned operation = how & 0xff;
  if (operation == STARPU_GCC_COPY_RESULT)
    return void (memcpy (to.pointer (), value, to.size ()));
  if (operation == STARPU_GCC_BUILD_RESULT)
    return void (*static_cast<char *> (mark) = 1);

  with_type (how >> 16 & 0xff, [&] (auto result) {
    using computed = decltype (result);
    result = load<computed> (how >> 8 & 0xff, value);
    if (operation != STARPU_GCC_ASSIGN_RESULT)
      result = combine (operation, load<computed> (how >> 24, to.pointer ()),
                        result);
    with_type (how >> 24, [&] (auto stored) {
      stored = static_cast<decltype (stored)> (
          result); // NOLINT(bugprone-signed-char-misuse)
      memcpy (to.pointer (), &stored, sizeof stored);
    });
  });
}

void
result_storage::reserve (size_t size, size_t alignment, site where)
{
  m_large = size > sizeof m_small || alignment > 16
                ? allocate_aligned (size, alignment, where)
                : aligned_memory (nullptr, free);
  value = m_large ? m_large.get () : m_small;
}

void
result_storage::receive (const starpu_gcc_task &task, void *packed, site where)
{
  if (!task.result || task.builds_result)
    return;
  reserve (task.result->element_size, task.result->element_alignment, where);
  /* The wrapper still returns the contents of its own slot.  Clear that, so
     that it holds a valid value even for a bool.  */
  memset (get_pointer (packed, *task.result), 0, task.result->element_size);
  set_pointer (packed, *task.result, value);
}

void
result_storage::keep (const void *given, const delivery &to)
{
  unsigned operation = to.how & 0xff;
  size_t size = operation == STARPU_GCC_COPY_RESULT ? to.to.size ()
                                                    : (to.how >> 8) % 32;
  reserve (size, 1, {});
  memcpy (value, given, size);
}

}
