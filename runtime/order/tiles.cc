/* The pending uses of one thread that are not plain reads or writes of a range.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "order/tiles.h"

#include <functional>

namespace starpu_gcc
{

bool
tile_table::tile::find_users (const byte_access &use, uint64_t since,
                              completion_list *found) const
{
  bool conflicts = false;
  auto note = [&] (completion user) {
    if (user.serial <= since || user.is_done ())
      return;
    conflicts = true;
    if (found)
      found->push_back (user);
  };
  note (writer);
  if (use.writes ()
      || use.has_flag (STARPU_GCC_IS_ATOMIC)
             != read.has_flag (STARPU_GCC_IS_ATOMIC))
    for (auto each = readers.rbegin ();
         each != readers.rend () && each->serial > since
         && (found || !conflicts);
         ++each)
      note (*each);
  return conflicts;
}

/* Whether TEST holds for an entry that shares a byte with USE.  */
template <typename Test>
bool
tile_table::any_overlapping (const byte_access &use, Test test) const
{
  byte_range range = use.range;
  for (const auto &[index, same] : m_classes)
    if (same.tiles.any_ending_in (
            range.begin,
            range.end + std::min (same.longest - 1, UINTPTR_MAX - range.end),
            [&] (tile &each) {
              return each.read.overlaps (use) && test (each);
            }))
      return true;
  return false;
}

/* Find or make the entry for just the bytes of USE.  */
tile_table::tile &
tile_table::find (const byte_access &use)
{
  /* Entries point to this static region.  The use's own region may be in a
     library that is closed while the entry still exists.  */
  static const starpu_gcc_region atomic = {
    "", "", 0,      STARPU_GCC_BYTES, STARPU_GCC_READ, STARPU_GCC_IS_ATOMIC,
    -1, 0,  nullptr
  };
  const starpu_gcc_region *kind
      = use.has_flag (STARPU_GCC_IS_ATOMIC) ? &atomic : nullptr;
  size_class &same = m_classes[(63 - __builtin_clzll (use.range.size ())) / 3];
  tile *found = nullptr;
  if (same.tiles.any_ending_in (
          use.range.end - 1, use.range.end, [&] (tile &each) {
            found = &each;
            return each.read.has_same_bytes (use) && each.read.region == kind;
          }))
    return *found;

  bool is_alone = true;
  any_overlapping (
      use, [&] (tile &other) { return is_alone = other.is_alone = false; });
  same.longest = std::max (same.longest, use.range.size ());
  m_count++;
  tile &added = same.tiles.insert (use.range);
  added.read
      = { use.range, STARPU_GCC_READ, nullptr, kind, use.width, use.pitch };
  added.is_alone = is_alone;
  return added;
}

void
tile_table::record (completion user, const byte_access &use,
                    completion_list &earlier)
{
  tile &own = find (use);
  own.find_users (use, 0, &earlier);
  /* The last writer of this entry already follows all earlier users of
     overlapping entries, so only later users need edges.  */
  if (!own.is_alone)
    any_overlapping (use, [&] (const tile &other) {
      if (&other != &own)
        other.find_users (use, own.writer.serial, &earlier);
      return false;
    });

  completion_list &readers = own.readers;
  if (use.writes ())
    {
      own.writer = user;
      return readers.clear ();
    }
  /* Dropping those that are done takes constant time on average.  */
  if (readers.size () == readers.capacity ())
    {
      readers.erase (std::remove_if (readers.begin (), readers.end (),
                                     std::mem_fn (&completion::is_done)),
                     readers.end ());
      readers.reserve (2 * readers.size () + 4);
    }
  readers.push_back (user);
}

bool
tile_table::conflicts_with (const byte_access &use,
                            completion_list *found) const
{
  bool conflicts = false;
  any_overlapping (use, [&] (const tile &each) {
    conflicts |= each.find_users (use, 0, found);
    return conflicts && !found;
  });
  return conflicts;
}

bool
tile_table::is_written_since (byte_range range, uint64_t first) const
{
  return any_overlapping ({ range, STARPU_GCC_READ }, [=] (const tile &each) {
    return each.writer.serial >= first;
  });
}

void
tile_table::forget_writers (byte_range range)
{
  any_overlapping ({ range, STARPU_GCC_READ }, [=] (tile &each) {
    if (range.contains (each.range))
      each.writer = {};
    return false;
  });
}

void
tile_table::forget_finished (uint64_t first_kept)
{
  m_count = 0;
  for (auto &[index, same] : m_classes)
    {
      same.tiles.erase_ending_in (0, UINTPTR_MAX, [=] (const tile &each) {
        return each.writer.serial < first_kept
               && !each.find_users ({ each.range, STARPU_GCC_WRITE }, 0,
                                    nullptr);
      });
      m_count += same.tiles.size ();
    }
}

}
