/* Ranges of addresses, and the ways that they are used.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_BASE_BYTE_RANGE_H
#define STARPU_GCC_RUNTIME_BASE_BYTE_RANGE_H

#include <algorithm>
#include <cstdint>
#include <starpu-gcc-abi.h>
#include <vector>

namespace starpu_gcc
{

/* The bytes from BEGIN up to END.  */
struct byte_range
{
  uintptr_t begin;
  uintptr_t end;

  static byte_range
  of (const volatile void *pointer, size_t size)
  {
    auto begin = reinterpret_cast<uintptr_t> (pointer);
    return { begin, begin + size };
  }

  void *
  pointer () const
  {
    return reinterpret_cast<void *> (begin);
  }

  size_t
  size () const
  {
    return end - begin;
  }

  bool
  empty () const
  {
    return begin == end;
  }

  bool
  contains (byte_range other) const
  {
    return begin <= other.begin && other.end <= end;
  }

  bool
  overlaps (byte_range other) const
  {
    return std::max (begin, other.begin) < std::min (end, other.end);
  }

  bool
  operator== (byte_range other) const
  {
    return begin == other.begin && end == other.end;
  }

  bool
  operator!= (byte_range other) const
  {
    return !(*this == other);
  }
};

constexpr byte_range all_addresses = { 0, UINTPTR_MAX };

/* A use of some bytes: all of a range, or rows that are evenly spaced in
   it.  */
struct byte_access
{
  /* The range is never empty.  It runs from the start of the first row to the
     end of the last.  */
  byte_range range;
  /* A starpu_gcc_mode.  */
  int mode;
  /* The parameter whose buffer this is.  Implementations may get a copy of
     it.  */
  const starpu_gcc_parameter *parameter = nullptr;
  /* The part of a footprint that this is.  With no parameter, the bytes are
     used where they are.  */
  const starpu_gcc_region *region = nullptr;
  /* WIDTH is the size of a row in bytes.  PITCH is the distance between the
     starts of two rows, and exceeds WIDTH.  Both are 0 if the access covers the
     whole range.  */
  size_t width = 0;
  size_t pitch = 0;
  /* An access with both a parameter and a region is one part of that
     parameter's buffer.  These give the offset of its first row, and its pitch,
     in a device's copy of the buffer.  */
  size_t device_offset = 0;
  size_t device_pitch = 0;

  bool
  writes () const
  {
    return mode != STARPU_GCC_READ;
  }

  bool
  is_constant () const
  {
    return parameter && parameter->kind == STARPU_GCC_CONSTANT;
  }

  bool
  is_in_place () const
  {
    return region && !parameter;
  }

  bool
  is_part () const
  {
    return region && parameter;
  }

  /* The size that its buffer must have on a device.  */
  size_t
  device_end () const
  {
    return device_offset
           + (pitch ? (rows () - 1) * device_pitch + width : range.size ());
  }

  bool
  has_flag (starpu_gcc_region_flag flag) const
  {
    return region && (region->flags & flag);
  }

  const char *
  name () const
  {
    return region ? region->name : parameter->name;
  }

  size_t
  rows () const
  {
    return pitch ? (range.size () - width) / pitch + 1 : 1;
  }

  byte_range
  row (size_t index) const
  {
    uintptr_t begin = range.begin + index * pitch;
    return { begin, pitch ? begin + width : range.end };
  }

  /* How many bytes it uses.  */
  size_t
  size () const
  {
    return pitch ? rows () * width : range.size ();
  }

  bool
  has_same_bytes (const byte_access &other) const
  {
    return range == other.range && width == other.width && pitch == other.pitch;
  }

  bool
  overlaps (const byte_access &other) const
  {
    return range.overlaps (other.range)
           && ((pitch | other.pitch) == 0 || rows_overlap (other));
  }

  /* Atomic operations conflict with everything but each other.  */
  bool
  conflicts_with (const byte_access &other) const
  {
    return (writes () || other.writes ()
            || has_flag (STARPU_GCC_IS_ATOMIC)
                   != other.has_flag (STARPU_GCC_IS_ATOMIC))
           && overlaps (other);
  }

  /* Leave out what is beyond LIMIT.  The result is false if nothing is
     left.  */
  bool confine (byte_range limit);

private:
  bool rows_overlap (const byte_access &other) const;
  bool touches (byte_range bytes) const;
};

using access_list = std::vector<byte_access>;

}

#endif
