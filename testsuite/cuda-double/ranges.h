/* SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef CUDA_DOUBLE_RANGES_H
#define CUDA_DOUBLE_RANGES_H

#include <cstddef>
#include <iterator>
#include <map>

namespace fake_cuda
{

/* The sizes of disjoint ranges of addresses, by their first byte.  */
using ranges = std::map<const char *, size_t>;

/* Whether the SIZE bytes at ADDRESS lie within one range of SET.  */
inline bool
contains (const ranges &set, const void *address, size_t size)
{
  const auto *first = static_cast<const char *> (address);
  auto next = set.upper_bound (first);
  if (next == set.begin ())
    return false;
  auto [start, length] = *std::prev (next);
  auto offset = static_cast<size_t> (first - start);
  return offset < length && size <= length - offset;
}

/* Whether any of the SIZE bytes at ADDRESS lies in a range of SET.  */
inline bool
overlaps (const ranges &set, const void *address, size_t size)
{
  const auto *first = static_cast<const char *> (address);
  auto next = set.upper_bound (first);
  return contains (set, address, 1)
         || (next != set.end ()
             && static_cast<size_t> (next->first - first) < size);
}

} // namespace fake_cuda

#endif
