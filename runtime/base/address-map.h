/* A map from ranges of addresses to values.
   SPDX-License-Identifier: LGPL-2.1-or-later

   It is a B-tree of two levels, sorted by the ranges' ends, so a new entry
   mostly takes no allocation.  */

#ifndef STARPU_GCC_RUNTIME_BASE_ADDRESS_MAP_H
#define STARPU_GCC_RUNTIME_BASE_ADDRESS_MAP_H

#include "base/byte-range.h"

#include <cassert>
#include <cstring>
#include <deque>

namespace starpu_gcc
{

/* Entries are of type T, which has a member `byte_range range' that is never
   empty.  They stay where they are until erased.  An entry's range may change,
   but not its end.  */
template <typename T> class address_map
{
public:
  address_map () { clear (); }
  address_map (const address_map &) = delete;
  address_map &operator= (const address_map &) = delete;

  /* Whether TEST holds for an entry that ends after LOW and at HIGH or before.
     They are tried in the order of their ends.  TEST must not add or erase.  */
  template <typename Test>
  bool
  any_ending_in (uintptr_t low, uintptr_t high, Test test) const
  {
    for (size_t i = leaf_after (low); i < m_leaves.size (); i++)
      {
        const leaf &entries = *m_leaves[i];
        for (size_t at = entries.count_up_to (low); at < entries.size; at++)
          if (entries.ends[at] > high)
            return false;
          else if (test (*entries.values[at]))
            return true;
      }
    return false;
  }

  /* Erase each entry that ends after LOW and at HIGH or before, if TEST holds
     for it.  */
  template <typename Test>
  void
  erase_ending_in (uintptr_t low, uintptr_t high, Test test)
  {
    for (size_t i = leaf_after (low); i < m_leaves.size ();)
      {
        leaf &entries = *m_leaves[i];
        size_t kept = entries.count_up_to (low);
        size_t at = kept;
        for (; at < entries.size && entries.ends[at] <= high; at++)
          if (test (*entries.values[at]))
            m_entry_store.give_back (*entries.values[at]);
          else
            {
              entries.ends[kept] = entries.ends[at];
              entries.values[kept++] = entries.values[at];
            }
        entries.shift (at, kept);
        bool is_last = m_limits[i] > high;
        if (entries.size > 0 || i + 1 == m_leaves.size ())
          i++;
        else
          {
            m_leaf_store.give_back (entries);
            m_leaves.erase (m_leaves.begin () + i);
            m_limits.erase (m_limits.begin () + i);
          }
        if (is_last)
          return;
      }
  }

  T &
  insert (byte_range range)
  {
    assert (!range.empty ());
    size_t i = leaf_after (range.end - 1);
    if (m_leaves[i]->size == leaf::capacity)
      {
        split_leaf (i);
        i += range.end > m_limits[i];
      }
    leaf &entries = *m_leaves[i];
    size_t at = entries.count_up_to (range.end);
    entries.shift (at, at + 1);
    T &entry = m_entry_store.take ();
    entry.range.begin = range.begin;
    entries.ends[at] = entry.range.end = range.end;
    entries.values[at] = &entry;
    return entry;
  }

  void
  erase (T &entry)
  {
    erase_ending_in (entry.range.end - 1, entry.range.end,
                     [&] (T &each) { return &each == &entry; });
  }

  size_t
  size () const
  {
    return m_entry_store.taken;
  }

  void
  clear ()
  {
    m_entry_store = {};
    m_leaf_store = {};
    m_leaves = { &m_leaf_store.take () };
    m_limits = { UINTPTR_MAX };
  }

  /* The rest is for maps whose entries do not overlap.  */

  /* The lowest entry that overlaps RANGE, or null.  */
  T *
  first_in (byte_range range) const
  {
    T *found = nullptr;
    if (size () > 0 && !range.empty ())
      any_ending_in (range.begin, UINTPTR_MAX,
                     [&] (T &entry) { return (found = &entry) != nullptr; });
    return found && found->range.begin < range.end ? found : nullptr;
  }

  T *
  containing (uintptr_t address) const
  {
    return first_in ({ address, address + 1 });
  }

  T *
  starting_at (uintptr_t address) const
  {
    T *found = containing (address);
    return found && found->range.begin == address ? found : nullptr;
  }

  /* Call VISIT on each entry that overlaps RANGE, lowest first.  It may add
     entries, and erase the one that it is given.  */
  template <typename Visitor>
  void
  for_each_in (byte_range range, Visitor visit) const
  {
    while (T *entry = first_in (range))
      {
        range.begin = std::min (entry->range.end, range.end);
        visit (*entry);
      }
  }

  /* Cut ENTRY in two at ADDRESS, which is strictly inside it.  ENTRY becomes
     the upper part, and a copy, which is returned, the lower.  */
  T &
  split (T &entry, uintptr_t address)
  {
    T &lower = insert ({ entry.range.begin, address }) = entry;
    lower.range.end = entry.range.begin = address;
    return lower;
  }

private:
  /* How many of the COUNT sorted KEYS are at most KEY.  A search with no
     branches is quicker, as they could not be predicted.  */
  static size_t
  count_keys (const uintptr_t *keys, size_t count, uintptr_t key)
  {
    size_t first = 0;
    for (; count > 1; count -= count / 2)
      first += keys[first + count / 2 - 1] <= key ? count / 2 : 0;
    return first + (count == 1 && keys[first] <= key);
  }

  struct leaf
  {
    static constexpr size_t capacity = 32;
    size_t size = 0;
    uintptr_t ends[capacity];
    T *values[capacity];

    size_t
    count_up_to (uintptr_t end) const
    {
      return size > 0 && ends[size - 1] <= end ? size
                                               : count_keys (ends, size, end);
    }

    /* Move the entries from index FROM on, so that they start at TO.  */
    void
    shift (size_t from, size_t to)
    {
      size_t count = size - from;
      if (count > 0 && from != to)
        {
          memmove (ends + to, ends + from, count * sizeof *ends);
          memmove (values + to, values + from, count * sizeof *values);
        }
      size = to + count;
    }
  };

  /* A pool of reusable values, whose addresses never change.  */
  template <typename Value> struct store
  {
    std::deque<Value> all;
    std::vector<Value *> spare;
    size_t taken = 0;

    Value &
    take ()
    {
      taken++;
      if (spare.empty ())
        return all.emplace_back ();
      Value *result = spare.back ();
      spare.pop_back ();
      return *result;
    }

    void
    give_back (Value &unused)
    {
      taken--;
      unused = {};
      spare.push_back (&unused);
    }
  };

  /* The first leaf that may have an entry which ends after ADDRESS.  */
  size_t
  leaf_after (uintptr_t address) const
  {
    /* The leaf that the previous search found is likely to be right again.  */
    size_t i = m_last_leaf;
    if (i < m_limits.size () && m_limits[i] > address
        && (i == 0 || m_limits[i - 1] <= address))
      return i;
    return m_last_leaf
           = count_keys (m_limits.data (), m_limits.size () - 1, address);
  }

  void
  split_leaf (size_t index)
  {
    leaf &upper = *m_leaves[index];
    leaf &lower = m_leaf_store.take () = upper;
    lower.size /= 2;
    upper.shift (lower.size, 0);
    m_leaves.insert (m_leaves.begin () + index, &lower);
    m_limits.insert (m_limits.begin () + index, lower.ends[lower.size - 1]);
  }

  /* Every entry in leaf I ends between m_limits[I - 1] and m_limits[I],
     inclusive.  */
  std::vector<leaf *> m_leaves;
  std::vector<uintptr_t> m_limits;
  mutable size_t m_last_leaf = 0;
  store<T> m_entry_store;
  store<leaf> m_leaf_store;
};

}

#endif
