/* A map from disjoint ranges of addresses to values, packed in small arrays.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Unlike an address_map's, a new entry mostly takes no allocation.  It has
   only two levels, which suits up to some hundred thousand entries.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_PACKED_MAP_H
#define STARPU_GCC_RUNTIME_OBSERVATION_PACKED_MAP_H

#include "address-map.h"

#include <deque>
#include <vector>

namespace starpu_gcc::observation
{

/* An entry's range may change, but not its end.  */
template <typename T> class packed_map
{
public:
  packed_map () { clear (); }

  /* The lowest entry that ends after ADDRESS, or null.  */
  T *
  first_after (uintptr_t address)
  {
    for (auto each = position (m_leaves, address + 1); each != m_leaves.end ();
         ++each)
      if (leaf &entries = *each->value;
          !entries.empty () && entries.back ().end > address)
        return position (entries, address + 1)->value;
    return nullptr;
  }

  /* Add an entry for RANGE, which overlaps none.  */
  T &
  insert (byte_range range)
  {
    auto home = position (m_leaves, range.end);
    if (home->value->size () == leaf_size)
      {
        split (home);
        home = position (m_leaves, range.end);
      }
    T &entry = m_entry_store.take ();
    entry.range = range;
    home->value->insert (position (*home->value, range.end),
                         { range.end, &entry });
    return entry;
  }

  void
  erase (T &entry)
  {
    auto home = position (m_leaves, entry.range.end);
    home->value->erase (position (*home->value, entry.range.end));
    m_entry_store.give_back (entry);
    if (home->value->empty () && home->end != UINTPTR_MAX)
      {
        m_leaf_store.give_back (*home->value);
        m_leaves.erase (home);
      }
  }

  size_t
  size () const
  {
    return m_entry_store.taken ();
  }

  void
  clear ()
  {
    m_entry_store.clear ();
    m_leaf_store.clear ();
    m_leaves = { { UINTPTR_MAX, &m_leaf_store.take () } };
  }

private:
  template <typename Value> struct keyed
  {
    uintptr_t end;
    Value *value;
  };

  /* Values that stay where they are, and are reused.  */
  template <typename Value> class store
  {
  public:
    Value &
    take ()
    {
      if (m_spare.empty ())
        return m_all.emplace_back ();
      Value *taken = m_spare.back ();
      m_spare.pop_back ();
      return *taken;
    }

    void
    give_back (Value &unused)
    {
      unused = {};
      m_spare.push_back (&unused);
    }

    /* They will be taken in order again, which suits the caches.  */
    void
    clear ()
    {
      m_spare.clear ();
      std::for_each (m_all.rbegin (), m_all.rend (),
                     [this] (Value &each) { give_back (each); });
    }

    size_t
    taken () const
    {
      return m_all.size () - m_spare.size ();
    }

  private:
    std::deque<Value> m_all;
    std::vector<Value *> m_spare;
  };

  using leaf = std::vector<keyed<T>>;

  static constexpr size_t leaf_size = 64;

  /* Where END is, or belongs.  */
  template <typename Value>
  static auto
  position (std::vector<keyed<Value>> &sorted, uintptr_t end)
  {
    return std::partition_point (
        sorted.begin (), sorted.end (),
        [=] (keyed<Value> each) { return each.end < end; });
  }

  void
  split (typename std::vector<keyed<leaf>>::iterator full)
  {
    leaf &upper = *full->value;
    leaf &lower = m_leaf_store.take ();
    auto middle = upper.begin () + leaf_size / 2;
    lower.reserve (leaf_size);
    lower.assign (upper.begin (), middle);
    upper.erase (upper.begin (), middle);
    m_leaves.insert (full, { lower.back ().end, &lower });
  }

  /* By the greatest end that their entries may have.  */
  std::vector<keyed<leaf>> m_leaves;
  store<T> m_entry_store;
  store<leaf> m_leaf_store;
};

}

#endif
