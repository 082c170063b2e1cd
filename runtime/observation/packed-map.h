/* A map from disjoint ranges of addresses to values, packed in small arrays.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Unlike an address_map's, its entries move. In return, a new one mostly
   takes no allocation, and lies beside its neighbours.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_PACKED_MAP_H
#define STARPU_GCC_RUNTIME_OBSERVATION_PACKED_MAP_H

#include "address-map.h"

#include <vector>

namespace starpu_gcc::observation
{

/* A pointer to an entry lasts until the next insertion or erasure.  */
template <typename T> class packed_map
{
public:
  packed_map () { clear (); }

  /* The lowest entry that ends after ADDRESS, or null.  */
  T *
  first_after (uintptr_t address)
  {
    for (auto each = leaf_for (address + 1);; ++each)
      if (!each->second.empty () && each->second.back ().range.end > address)
        return &*position (each->second, address + 1);
      else if (each->first == UINTPTR_MAX)
        return nullptr;
  }

  /* Add ENTRY, whose range overlaps none.  */
  T &
  insert (T entry)
  {
    uintptr_t end = entry.range.end;
    if (leaf &full = leaf_for (end)->second; full.size () == leaf_size)
      {
        auto middle = full.begin () + leaf_size / 2;
        leaf &lower = m_leaves[middle[-1].range.end];
        lower.reserve (leaf_size);
        std::move (full.begin (), middle, std::back_inserter (lower));
        full.erase (full.begin (), middle);
        m_recent_floor = UINTPTR_MAX;
      }
    m_size++;
    leaf &home = leaf_for (end)->second;
    if (home.empty () || home.back ().range.end < end)
      return home.emplace_back (std::move (entry));
    return *home.insert (position (home, end), std::move (entry));
  }

  void
  erase (T &entry)
  {
    auto home = leaf_for (entry.range.end);
    home->second.erase (position (home->second, entry.range.end));
    m_size--;
    if (home->second.empty () && home->first != UINTPTR_MAX)
      {
        m_leaves.erase (home);
        m_recent_floor = UINTPTR_MAX;
      }
  }

  size_t
  size () const
  {
    return m_size;
  }

  void
  clear ()
  {
    m_leaves.clear ();
    m_leaves[UINTPTR_MAX];
    m_size = 0;
    m_recent_floor = UINTPTR_MAX;
  }

private:
  using leaf = std::vector<T>;
  using leaf_iterator = typename std::map<uintptr_t, leaf>::iterator;

  static constexpr size_t leaf_size = 16;

  /* Where an entry with this END is, or belongs.  */
  leaf_iterator
  leaf_for (uintptr_t end)
  {
    if (end <= m_recent_floor || end > m_recent->first)
      {
        m_recent = m_leaves.lower_bound (end);
        m_recent_floor
            = m_recent == m_leaves.begin () ? 0 : std::prev (m_recent)->first;
      }
    return m_recent;
  }

  static typename leaf::iterator
  position (leaf &entries, uintptr_t end)
  {
    return std::partition_point (
        entries.begin (), entries.end (),
        [=] (const T &each) { return each.range.end < end; });
  }

  /* By the greatest end that their entries may have.  */
  std::map<uintptr_t, leaf> m_leaves;
  size_t m_size = 0;

  /* The last one used, and the key of the one before it.  */
  leaf_iterator m_recent;
  uintptr_t m_recent_floor = UINTPTR_MAX;
};

}

#endif
