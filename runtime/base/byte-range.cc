/* The arithmetic of strided accesses.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/byte-range.h"

namespace starpu_gcc
{

namespace
{

int64_t
floor_divide (int64_t dividend, int64_t divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

}

/* Whether a row has any of BYTES.  */
bool
byte_access::touches (byte_range bytes) const
{
  if (!range.overlaps (bytes))
    return false;
  if (bytes.begin <= range.begin || pitch == 0)
    return true;
  size_t column = (bytes.begin - range.begin) % pitch;
  return column < width || pitch - column < bytes.size ();
}

/* This takes constant time, unless both are strided and their pitches
   differ.  */
bool
byte_access::rows_overlap (const byte_access &other) const
{
  if (other.pitch == 0)
    return touches (other.range);
  if (pitch == 0)
    return other.touches (range);
  if (pitch == other.pitch)
    {
      /* Our row I meets the other's row J if I - J is between these.  */
      auto distance = static_cast<int64_t> (other.range.begin - range.begin);
      auto step = static_cast<int64_t> (pitch);
      int64_t least
          = floor_divide (distance - static_cast<int64_t> (width), step) + 1;
      int64_t most = floor_divide (
          distance + static_cast<int64_t> (other.width) - 1, step);
      return std::max (least, 1 - static_cast<int64_t> (other.rows ()))
             <= std::min (most, static_cast<int64_t> (rows ()) - 1);
    }
  if (pitch < other.pitch)
    return other.rows_overlap (*this);
  size_t first = other.range.begin > range.begin
                     ? (other.range.begin - range.begin) / pitch
                     : 0;
  for (size_t i = first, count = rows ();
       i < count && row (i).begin < other.range.end; i++)
    if (other.touches (row (i)))
      return true;
  return false;
}

bool
byte_access::confine (byte_range limit)
{
  if (limit.contains (range))
    return true;
  if (!touches (limit))
    return false;
  if (pitch != 0)
    {
      size_t first = limit.begin < range.begin + width
                         ? 0
                         : (limit.begin - range.begin - width) / pitch + 1;
      size_t last
          = std::min (rows () - 1, (limit.end - 1 - range.begin) / pitch);
      range = { row (first).begin, row (last).end };
      /* All rows must have one width.  So if LIMIT cuts through a row, the
         access becomes a plain range, which includes the gaps.  */
      if (first == last || !limit.contains (range))
        width = pitch = 0;
    }
  range = { std::max (range.begin, limit.begin),
            std::min (range.end, limit.end) };
  return true;
}

}
