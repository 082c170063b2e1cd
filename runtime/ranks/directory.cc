/* Which ranks have which bytes, and so where a call runs and what must move.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/directory.h"

#include "base/hashing.h"

namespace starpu_gcc
{

namespace
{

/* A piece is one message, and MPI counts a message's bytes in an int.  */
constexpr size_t largest_piece = size_t{ 1 } << 30;

constexpr size_t least_default_cache = size_t{ 64 } << 20;

bool
is_write (buffer_use use)
{
  return use != buffer_use::read;
}

/* True if the piece USED may get a new owner: it has none, or it was last
   written as part of a buffer at least twice the size of RANGE.  A task that
   fills a whole array should not pin all its slices to one rank.  */
bool
is_free_to_spread (const directory::piece &used, byte_range range)
{
  return used.owner < 0
         || (!used.owner_is_named && used.written_size / 2 >= range.size ());
}

bool
is_current_on (const directory::piece &used, int rank)
{
  return used.is_everywhere || used.source == rank
         || std::any_of (used.copies.begin (), used.copies.end (),
                         [=] (const directory::copy &each) {
                           return each.rank == rank && each.is_current;
                         });
}

}

directory::directory (int ranks, size_t cache_limit, mover move)
    : m_ranks (ranks), m_cache_limit (cache_limit), m_move (std::move (move))
{
}

void
directory::cut_at (uintptr_t address)
{
  piece *whole = m_pieces.containing (address);
  if (!whole || whole->range.begin == address)
    return;
  piece &lower = m_pieces.split (*whole, address);
  lower.id = ++m_last_id;
  if (!lower.owner_is_named)
    m_unowned[lower.id] = &lower;
  else
    for (copy &each : lower.copies)
      each.place = m_ranks[each.rank].cache.insert (each.place, &lower);
}

void
directory::cut_around (byte_range range)
{
  if (range.empty ())
    return;
  cut_at (range.begin);
  cut_at (range.end);
}

void
directory::cover (byte_range range)
{
  cut_around (range);
  while (!range.empty ())
    {
      piece *next = m_pieces.first_in (range);
      if (!next || next->range.begin > range.begin)
        {
          size_t gap = next ? next->range.begin - range.begin : range.size ();
          next = &m_pieces.insert (
              { range.begin, range.begin + std::min (gap, largest_piece) });
          next->id = ++m_last_id;
          m_unowned[next->id] = next;
        }
      range.begin = next->range.end;
    }
}

void
directory::set_owner (piece &owned, int owner)
{
  auto total = owned.owner_is_named ? &rank_state::share : &rank_state::load;
  if (owned.owner >= 0)
    m_ranks[owned.owner].*total -= owned.range.size ();
  owned.owner = owner;
  if (owner >= 0)
    m_ranks[owner].*total += owned.range.size ();
}

void
directory::add_registration (byte_range range, int owner)
{
  cut_around (range);
  if (owner < 0)
    return;
  cover (range);
  m_pieces.for_each_in (range, [&] (piece &owned) {
    /* Tasks may have written it already.  */
    if (!is_current_on (owned, owner))
      move (owned, owned.source, owner);
    set_owner (owned, -1);
    m_unowned.erase (owned.id);
    owned.copies.clear ();
    owned.owner_is_named = true;
    owned.is_everywhere = false;
    owned.source = owner;
    set_owner (owned, owner);
  });
}

uint64_t
directory::describe (byte_range range)
{
  uint64_t hash = range.size ();
  m_pieces.for_each_in (range, [&] (piece &part) {
    hash = hash_number (hash_number (hash, part.id),
                        part.range.begin - range.begin);
  });
  return hash;
}

bool
directory::has_piece_in (byte_range range) const
{
  return m_pieces.first_in (range) != nullptr;
}

bool
directory::is_any_lacking (byte_range range) const
{
  bool found = false;
  m_pieces.any_ending_in (range.begin, UINTPTR_MAX, [&] (const piece &each) {
    return each.range.begin >= range.end || (found = each.is_lacking ());
  });
  return found;
}

std::vector<byte_range>
directory::gaps_in (byte_range range)
{
  std::vector<byte_range> gaps;
  uintptr_t covered = range.begin;
  m_pieces.for_each_in (range, [&] (piece &each) {
    if (covered < each.range.begin)
      gaps.push_back ({ covered, each.range.begin });
    covered = each.range.end;
  });
  if (covered < range.end)
    gaps.push_back ({ covered, range.end });
  return gaps;
}

/* The owner of RANGE, which a call with BUFFERS is the first to write.  It goes
   with an input of about its size, unless that would upset the balance.  */
int
directory::owner_for_writer (byte_range range,
                             const std::vector<shared_buffer> &buffers)
{
  auto least
      = std::min_element (m_ranks.begin (), m_ranks.end (),
                          [] (auto &a, auto &b) { return a.load < b.load; });
  int chosen = static_cast<int> (least - m_ranks.begin ());
  size_t largest = range.size () / 2;
  for (const shared_buffer &input : buffers)
    if (input.use == buffer_use::read)
      m_pieces.for_each_in (input.range, [&] (piece &part) {
        size_t read = std::min (part.range.end, input.range.end)
                      - std::max (part.range.begin, input.range.begin);
        if (read > largest && !part.is_everywhere
            && !is_free_to_spread (part, input.range)
            && m_ranks[part.source].load <= least->load + range.size ())
          std::tie (chosen, largest) = std::pair (part.source, read);
      });
  return chosen;
}

int
directory::choose_rank (const std::vector<shared_buffer> &buffers)
{
  for (const shared_buffer &buffer : buffers)
    if (is_write (buffer.use) && buffer.use != buffer_use::reduce)
      {
        byte_range range = buffer.range;
        piece &first = *m_pieces.first_in (range);
        if (!is_free_to_spread (first, range))
          return first.owner;
        set_owner (first, -1);
        return owner_for_writer (range, buffers);
      }
  for (const shared_buffer &buffer : buffers)
    if (!is_write (buffer.use))
      {
        byte_range range = buffer.range;
        /* Unless the first piece has a named owner, go by the middle of the
           buffer, since its ends may be a neighbour's halo.  */
        piece *first = m_pieces.containing (range.begin);
        if (!first || !first->owner_is_named)
          first = m_pieces.containing (range.begin + range.size () / 2);
        return first && !is_free_to_spread (*first, range)
                   ? first->owner
                   : static_cast<int> (m_next_rank++ % m_ranks.size ());
      }
  return 0;
}

directory::copy &
directory::copy_on (piece &used, int rank)
{
  rank_state &state = m_ranks[rank];
  used.is_with_hosts = false;
  for (copy &each : used.copies)
    if (each.rank == rank)
      {
        if (used.owner_is_named)
          state.cache.splice (state.cache.end (), state.cache, each.place);
        return each;
      }
  copy added{ rank, false, {} };
  if (used.owner_is_named)
    {
      added.place = state.cache.insert (state.cache.end (), &used);
      state.cached += used.range.size ();
      m_needs_pause |= state.cached > cache_limit (state);
    }
  return used.copies.emplace_back (added);
}

void
directory::move (piece &moved, int from, int to)
{
  m_move (moved, from, to);
  rank_state &state = m_ranks[to];
  state.received_since_pause += moved.range.size ();
  m_needs_pause |= state.received_since_pause > cache_limit (state) / 4;
}

int
directory::begin_call (const std::vector<shared_buffer> &buffers,
                       bool is_pinned)
{
  int rank = is_pinned ? 0 : choose_rank (buffers);

  size_t borrowed = 0;
  for (const shared_buffer &buffer : buffers)
    m_pieces.for_each_in (buffer.range, [&] (piece &found) {
      if (found.source == rank || found.is_everywhere)
        return;
      /* A cut leaves FOUND as the upper part.  */
      uintptr_t begin = std::max (found.range.begin, buffer.range.begin);
      if (!is_current_on (found, rank))
        cut_around ({ begin, std::min (found.range.end, buffer.range.end) });
      piece &part = *m_pieces.containing (begin);
      copy &here = copy_on (part, rank);
      if (!here.is_current && buffer.use != buffer_use::overwrite)
        {
          move (part, part.source, rank);
          here.is_current = true;
        }
      borrowed += part.owner_is_named ? part.range.size () : 0;
    });
  m_most_borrowed = std::max (m_most_borrowed, borrowed);
  return rank;
}

void
directory::end_call (const std::vector<shared_buffer> &buffers, int rank)
{
  for (const shared_buffer &buffer : buffers)
    if (is_write (buffer.use))
      m_pieces.for_each_in (buffer.range, [&] (piece &written) {
        if (is_free_to_spread (written, buffer.range))
          set_owner (written, rank);
        written.written_size = buffer.range.size ();
        written.is_with_hosts = false;
        written.pointer_task
            = buffer.has_tracked_pointers ? buffer.task->name : nullptr;
        written.pointer_parameter = buffer.name;
        written.is_everywhere = false;
        if (!written.owner_is_named)
          {
            written.source = rank;
            return written.copies.clear ();
          }
        distrust_copies (written);
        if (rank != written.owner)
          {
            copy_on (written, rank).is_current = true;
            move (written, rank, written.owner);
          }
      });
}

std::vector<directory::piece *>
directory::pieces_in (byte_range range)
{
  std::vector<piece *> found;
  m_pieces.for_each_in (range, [&] (piece &each) { found.push_back (&each); });
  std::sort (found.begin (), found.end (),
             [] (piece *a, piece *b) { return a->id < b->id; });
  return found;
}

std::vector<directory::piece *>
directory::unowned_pieces ()
{
  std::vector<piece *> found;
  found.reserve (m_unowned.size ());
  for (auto [id, each] : m_unowned)
    found.push_back (each);
  return found;
}

void
directory::drop_copies (piece &dropped)
{
  if (dropped.owner_is_named)
    for (const copy &each : dropped.copies)
      {
        m_ranks[each.rank].cache.erase (each.place);
        m_ranks[each.rank].cached -= dropped.range.size ();
      }
  dropped.copies.clear ();
}

void
directory::broadcast (piece &sent)
{
  if (sent.is_everywhere)
    return;
  for (int rank = 0; rank < static_cast<int> (m_ranks.size ()); rank++)
    if (!is_current_on (sent, rank))
      move (sent, sent.source, rank);
  drop_copies (sent);
  sent.is_everywhere = true;
}

void
directory::distrust_copies (piece &written)
{
  if (!written.owner_is_named)
    return;
  written.is_everywhere = false;
  for (copy &each : written.copies)
    each.is_current = false;
}

void
directory::forget (piece &forgotten)
{
  drop_copies (forgotten);
  set_owner (forgotten, -1);
  m_unowned.erase (forgotten.id);
  m_pieces.erase (forgotten);
}

size_t
directory::cache_limit (const rank_state &rank) const
{
  return m_cache_limit ? m_cache_limit
                       : std::max ({ least_default_cache, rank.share / 2,
                                     2 * m_most_borrowed });
}

std::vector<byte_range>
directory::pause (int rank)
{
  std::vector<byte_range> unneeded;
  for (int each = 0; each < static_cast<int> (m_ranks.size ()); each++)
    {
      rank_state &state = m_ranks[each];
      state.received_since_pause = 0;
      if (state.cached <= cache_limit (state))
        continue;
      while (state.cached > cache_limit (state) / 4 * 3)
        {
          piece &oldest = *state.cache.front ();
          state.cache.pop_front ();
          state.cached -= oldest.range.size ();
          oldest.copies.erase (
              std::find_if (oldest.copies.begin (), oldest.copies.end (),
                            [=] (copy &kept) { return kept.rank == each; }));
          if (each == rank)
            unneeded.push_back (oldest.range);
        }
    }
  m_needs_pause = false;
  return unneeded;
}

}
