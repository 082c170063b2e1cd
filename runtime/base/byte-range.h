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

/* A use of some bytes.  The range is never empty.  */
struct byte_access
{
  byte_range range;
  /* A starpu_gcc_mode.  */
  int mode;
  /* The parameter that names the bytes, if the user is a call.  */
  const starpu_gcc_parameter *parameter = nullptr;

  bool
  writes () const
  {
    return mode != STARPU_GCC_READ;
  }

  bool
  conflicts_with (const byte_access &other) const
  {
    return (writes () || other.writes ()) && range.overlaps (other.range);
  }

  bool
  is_constant () const
  {
    return parameter && parameter->kind == STARPU_GCC_CONSTANT;
  }
};

using access_list = std::vector<byte_access>;

}

#endif
