/* A map from disjoint ranges of addresses to values.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ADDRESS_MAP_H
#define STARPU_GCC_RUNTIME_ADDRESS_MAP_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <unordered_map>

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
};

/* Entries are of type T, which has a member `byte_range range' that is never
   empty.  They stay where they are until erased.  */
template <typename T> class address_map
{
public:
  /* The entry that starts at ADDRESS, or null.  This is what most calls ask,
     and it takes constant time.  */
  T *
  starting_at (uintptr_t address)
  {
    auto found = m_by_start.find (address);
    return found == m_by_start.end () ? nullptr : found->second;
  }

  /* The lowest entry that overlaps RANGE, or null.  */
  T *
  first_in (byte_range range)
  {
    if (range.empty () || m_by_end.empty ())
      return nullptr;
    /* A few comparisons are quicker than a hash.  */
    if (T *exact = size () > 8 ? starting_at (range.begin) : nullptr)
      return exact;
    auto found = m_by_end.upper_bound (range.begin);
    if (found == m_by_end.end () || found->second.range.begin >= range.end)
      return nullptr;
    return &found->second;
  }

  T *
  containing (uintptr_t address)
  {
    return first_in ({ address, address + 1 });
  }

  /* Call VISIT on each entry that overlaps RANGE, lowest first.  It may erase
     the entry that it is given.  */
  template <typename Visitor>
  void
  for_each_in (byte_range range, Visitor visit)
  {
    while (T *entry = first_in (range))
      {
        range.begin = std::min (entry->range.end, range.end);
        visit (*entry);
      }
  }

  /* Add an entry for RANGE, which overlaps none.  */
  T &
  insert (byte_range range)
  {
    T &entry = m_by_end[range.end];
    entry.range = range;
    m_by_start[range.begin] = &entry;
    return entry;
  }

  void
  erase (T &entry)
  {
    byte_range range = entry.range;
    m_by_start.erase (range.begin);
    m_by_end.erase (range.end);
  }

  /* Cut ENTRY in two at ADDRESS, which is strictly inside it.  ENTRY becomes
     the upper part, and a copy, which is returned, the lower.  */
  T &
  split (T &entry, uintptr_t address)
  {
    T &lower = m_by_end.emplace (address, entry).first->second;
    lower.range.end = address;
    entry.range.begin = address;
    m_by_start[lower.range.begin] = &lower;
    m_by_start[address] = &entry;
    return lower;
  }

  size_t
  size () const
  {
    return m_by_end.size ();
  }

  void
  clear ()
  {
    m_by_start.clear ();
    m_by_end.clear ();
  }

private:
  std::map<uintptr_t, T> m_by_end;
  std::unordered_map<uintptr_t, T *> m_by_start;
};

constexpr byte_range all_addresses = { 0, UINTPTR_MAX };

}

#endif
