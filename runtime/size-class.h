/* Which of a task's estimates a call belongs to.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_SIZE_CLASS_H
#define STARPU_GCC_RUNTIME_SIZE_CLASS_H

#include "tasks.h"

#include <cstring>
#include <type_traits>

namespace starpu_gcc
{

inline unsigned
bit_width (uint64_t value)
{
  return 64 - __builtin_clzll (value | 1);
}

template <typename Signed>
uint64_t
magnitude_at (const char *place, bool is_signed)
{
  Signed value;
  memcpy (&value, place, sizeof value);
  return static_cast<std::make_unsigned_t<Signed>> (
      is_signed && value < 0 ? -static_cast<uint64_t> (value) : value);
}

inline uint64_t
magnitude (const sizing_value &value, const void *packed)
{
  const char *place = static_cast<const char *> (packed) + value.offset;
  if (value.size == 4)
    return magnitude_at<int32_t> (place, value.is_signed);
  if (value.size >= 8)
    return magnitude_at<int64_t> (place, value.is_signed);
  return value.size == 2 ? magnitude_at<int16_t> (place, value.is_signed)
                         : magnitude_at<int8_t> (place, value.is_signed);
}

/* For a call of TASK with PACKED arguments, whose buffers have BYTES in all. */
inline duration_estimate &
estimate_for (linked_task &task, const void *packed, size_t bytes)
{
  unsigned size_class = bit_width (bytes);
  for (size_t i = 0, count = task.sizing_count; i < count; i++)
    size_class += bit_width (magnitude (task.sizing[i], packed));
  return task.durations[size_class % size_classes];
}

}

#endif
