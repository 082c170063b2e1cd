/* The pending work of one thread, and which of it must precede which.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "order/domain.h"

namespace starpu_gcc
{

namespace
{

/* A node gets direct edges from at most this many readers or writers of a
   range.  Beyond that, a join node is put in between.  */
constexpr size_t most_direct_edges = 4;

/* At least this many ranges are added between two sweeps for finished ones.  A
   loop's next iteration is likely to reuse the entries.  */
constexpr size_t least_ranges_kept = 4096;

}

/* Replace the entries of LIST from index FIRST on by a node that follows them.
 */
void
domain::join (completion_list &list, size_t first)
{
  node &joined = add (m_joins.take (), list[first].subject->origin);
  joined.has_handles = true;
  for (; list.size () > first; list.pop_back ())
    {
      joined.has_handles &= list.back ().subject->has_handles;
      joined.follow (list.back ());
    }
  list.push_back (joined.handle ());
  joined.seal ();
}

/* Make USER the writer of RANGE, and append the pending previous writers to
   EARLIER.  Return a serial number such that those writers already follow every
   reader of RANGE up to it.  */
uint64_t
domain::replace_writers (completion user, byte_range range,
                         completion_list &earlier)
{
  uint64_t since = UINT64_MAX;
  uintptr_t covered = range.begin;
  while (written_range *old = m_written.first_in ({ covered, range.end }))
    {
      since = old->range.begin > covered ? 0
                                         : std::min (since, old->writer.serial);
      if (is_pending (old->writer))
        earlier.push_back (old->writer);
      if (old->range == range)
        {
          old->writer = user;
          return since;
        }
      covered = std::min (old->range.end, range.end);
      if (old->range.begin < range.begin)
        m_written.split (*old, range.begin);
      if (old->range.end > range.end)
        old->range.begin = range.end;
      else
        m_written.erase (*old);
    }
  m_written.insert (range).writer = user;
  m_ranges_until_forgetting -= m_ranges_until_forgetting > 0;
  return covered < range.end ? 0 : since;
}

/* Append to EARLIER the readers of READ that came after serial number SINCE.
   IS_LAST_WRITER says that no other writer will have to follow them.  */
void
domain::follow_readers (read_range &read, uint64_t since, bool is_last_writer,
                        completion_list &earlier)
{
  if (read.older.empty ())
    {
      if (read.newest.serial > since && is_pending (read.newest))
        earlier.push_back (read.newest);
      return;
    }

  completion_list &readers = read.older;
  readers.push_back (read.newest);
  size_t first = readers.size ();
  while (first > 0 && readers[first - 1].serial > since)
    first--;
  readers.erase (
      std::remove_if (readers.begin () + first, readers.end (),
                      [this] (completion each) { return !is_pending (each); }),
      readers.end ());
  if (!is_last_writer && readers.size () - first > most_direct_edges)
    join (readers, first);
  earlier.insert (earlier.end (), readers.begin () + first, readers.end ());

  read.newest = readers.empty () ? completion () : readers.back ();
  readers.resize (std::max<size_t> (readers.size (), 1) - 1);
}

void
domain::add_write (completion user, byte_range range, completion_list &earlier)
{
  uint64_t since = replace_writers (user, range, earlier);
  for (uint32_t left = m_classes_in_use; left; left &= left - 1)
    {
      size_class &reads = *m_read[__builtin_ctz (left)];
      reads.ranges.erase_ending_in (
          range.begin, reads.reach (range), [&] (read_range &read) {
            if (read.range.begin >= range.end)
              return false;
            bool is_covered = range.contains (read.range);
            follow_readers (read, since, is_covered, earlier);
            read.has_source = false;
            if (read.range != range)
              return is_covered;
            /* The same range is likely to be read again.  */
            read.newest = {};
            read.older.clear ();
            return false;
          });
    }
}

/* Find or make the entry for reads of just RANGE.  */
domain::read_range &
domain::find_read (byte_range range)
{
  int index = (63 - __builtin_clzll (range.size ())) / 3;
  if (!m_read[index])
    m_read[index] = std::make_unique<size_class> ();
  size_class &reads = *m_read[index];

  read_range *found = nullptr;
  if (reads.ranges.any_ending_in (
          range.end - 1, range.end,
          [&] (read_range &each) { return (found = &each)->range == range; }))
    return *found;
  reads.longest = std::max (reads.longest, range.size ());
  m_classes_in_use |= 1U << index;
  m_ranges_until_forgetting -= m_ranges_until_forgetting > 0;
  return reads.ranges.insert (range);
}

void
domain::add_read (completion user, byte_range range, completion_list &earlier)
{
  read_range &read = find_read (range);
  if (!read.has_source)
    {
      size_t first = earlier.size ();
      bool writes_too = false;
      m_written.any_ending_in (range.begin, UINTPTR_MAX,
                               [&] (const written_range &old) {
                                 if (old.range.begin >= range.end)
                                   return true;
                                 if (old.writer.serial == user.serial)
                                   writes_too = true;
                                 else if (is_pending (old.writer))
                                   earlier.push_back (old.writer);
                                 return old.range.end >= range.end;
                               });
      if (!writes_too && earlier.size () - first > most_direct_edges)
        join (earlier, first);
      read.has_source = !writes_too && earlier.size () - first <= 1;
      read.source = earlier.size () > first ? earlier.back () : completion ();
    }
  else if (is_pending (read.source))
    earlier.push_back (read.source);

  if (is_pending (read.newest))
    {
      /* Dropping those that are done takes constant time on average.  */
      completion_list &readers = read.older;
      if (readers.size () == readers.capacity ())
        {
          readers.erase (std::remove_if (readers.begin (), readers.end (),
                                         [this] (completion each) {
                                           return !is_pending (each);
                                         }),
                         readers.end ());
          readers.reserve (2 * readers.size () + 4);
        }
      readers.push_back (read.newest);
    }
  read.newest = user;
}

/* Order USER against the strided and atomic uses, and record those among its
   own ACCESSES.  */
void
domain::record_tiles (completion user, const access_list &accesses,
                      completion_list &earlier)
{
  size_t known = m_tiles.size ();
  for (const byte_access &each : accesses)
    if (tile_table::is_for (each))
      {
        ranges_conflict_with (each, &earlier);
        m_tiles.record (user, each, earlier);
      }
    else if (!m_tiles.empty ())
      m_tiles.conflicts_with (each, &earlier);
  m_ranges_until_forgetting
      -= std::min (m_ranges_until_forgetting, m_tiles.size () - known);
}

void
domain::record (node &user, const access_list &accesses,
                completion_list &earlier)
{
  if (m_ranges_until_forgetting == 0)
    forget_finished ();
  record_tiles (user.handle (), accesses, earlier);
  /* Writes come first, so that USER is in no list of readers that it joins.  */
  for (const byte_access &each : accesses)
    if (each.writes () && each.pitch == 0)
      add_write (user.handle (), each.range, earlier);
  /* Reads that adjoin, as a stencil's do, take one entry.  */
  byte_range run = { 0, 0 };
  for (const byte_access &each : accesses)
    if (each.writes () || tile_table::is_for (each))
      continue;
    else if (each.range.begin == run.end)
      run.end = each.range.end;
    else if (byte_range last = std::exchange (run, each.range); !last.empty ())
      add_read (user.handle (), last, earlier);
  if (!run.empty ())
    add_read (user.handle (), run, earlier);
}

bool
domain::conflicts_with (const byte_access &use, completion_list *found) const
{
  bool conflicts = ranges_conflict_with (use, found);
  return (!m_tiles.empty () && (found || !conflicts)
          && m_tiles.conflicts_with (use, found))
         || conflicts;
}

/* As conflicts_with, but ignoring the strided and atomic uses in the tile
   table.  */
bool
domain::ranges_conflict_with (const byte_access &use,
                              completion_list *found) const
{
  auto shares_bytes = [&] (byte_range other) {
    return use.pitch == 0 || use.overlaps ({ other, STARPU_GCC_READ });
  };
  bool conflicts = false;
  /* The result is whether the search is over.  */
  auto note = [&] (completion other) {
    if (!is_pending (other))
      return false;
    if (found)
      found->push_back (other);
    conflicts = true;
    return !found;
  };

  byte_range range = use.range;
  m_written.any_ending_in (
      range.begin, UINTPTR_MAX, [&] (const written_range &old) {
        return old.range.begin >= range.end
               || (is_pending (old.writer) && shares_bytes (old.range)
                   && note (old.writer));
      });
  for (uint32_t left = use.writes () || use.has_flag (STARPU_GCC_IS_ATOMIC)
                           ? m_classes_in_use
                           : 0;
       left && (found || !conflicts); left &= left - 1)
    {
      const size_class &reads = *m_read[__builtin_ctz (left)];
      reads.ranges.any_ending_in (
          range.begin, reads.reach (range), [&] (const read_range &read) {
            return read.range.begin < range.end && shares_bytes (read.range)
                   && (note (read.newest)
                       || std::any_of (read.older.rbegin (), read.older.rend (),
                                       note));
          });
    }
  return conflicts;
}

bool
domain::is_written_since (byte_range range, uint64_t first) const
{
  bool found = false;
  m_written.any_ending_in (range.begin, UINTPTR_MAX,
                           [&] (const written_range &old) {
                             return old.range.begin >= range.end
                                    || (found = old.writer.serial >= first);
                           });
  return found || m_tiles.is_written_since (range, first);
}

/* Drop the ranges whose users are done.  */
void
domain::forget_finished ()
{
  m_written.erase_ending_in (0, UINTPTR_MAX, [this] (written_range &old) {
    return !is_pending (old.writer) && old.writer.serial < first_kept ();
  });
  m_tiles.forget_finished (first_kept ());
  size_t kept = m_written.size () + m_tiles.size ();
  for (uint32_t left = m_classes_in_use; left; left &= left - 1)
    {
      size_class &reads = *m_read[__builtin_ctz (left)];
      reads.ranges.erase_ending_in (0, UINTPTR_MAX, [this] (read_range &read) {
        return !is_pending (read.newest)
               && std::none_of (
                   read.older.rbegin (), read.older.rend (),
                   [this] (completion each) { return is_pending (each); });
      });
      kept += reads.ranges.size ();
      if (reads.ranges.size () == 0)
        m_classes_in_use ^= 1U << __builtin_ctz (left);
    }
  m_ranges_until_forgetting = std::max (kept, least_ranges_kept);
}

void
domain::charge (size_t bytes)
{
  if (m_pending.empty ())
    return;
  m_pending.back ()->cost += bytes;
  m_cost += bytes;
}

void
domain::recycle ()
{
  size_t kept = 0;
  m_cost = 0;
  for (node *each : m_pending)
    if (each->handle ().is_done ())
      each->pool->push_back (each);
    else
      {
        m_pending[kept++] = each;
        if (each->is_blocked ())
          each->cost = 0;
        m_cost += each->cost;
      }
  m_pending.resize (kept);
  m_done_through = kept ? m_pending[0]->handle ().serial - 1 : m_last_serial;
}

/* Recycle nodes from the newest back, and tell whether none is left.  */
bool
domain::recycle_newest ()
{
  for (; !m_pending.empty (); m_pending.pop_back ())
    {
      node *newest = m_pending.back ();
      if (!newest->handle ().is_done ())
        return false;
      m_cost -= newest->cost;
      newest->pool->push_back (newest);
    }
  m_done_through = m_last_serial;
  return true;
}

}
