/* The threads that share one loop, and how they divide its iterations.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/team.h"

#include <algorithm>

namespace starpu_gcc
{

namespace
{

/* A run's ends have 16 bits each.  */
constexpr int64_t most_blocks = 0xffff;
/* A thread takes 1 / bites_per_run of its remaining run at a time, and leaves
   the rest for thieves.  */
constexpr uint32_t bites_per_run = 8;
/* Epochs wrap around, so unused seats are brought up to date this often.  */
constexpr uint32_t epochs_between_renewals = 1 << 20;

struct block_run
{
  uint32_t epoch;
  uint32_t first;
  uint32_t limit;

  uint32_t
  size () const
  {
    return limit - first;
  }
  uint64_t
  packed () const
  {
    return uint64_t{ epoch } << 32 | first << 16 | limit;
  }
};

int64_t
block_size_for (int64_t count)
{
  return count <= most_blocks ? 1 : (count - 1) / most_blocks + 1;
}

uint32_t
blocks_in (int64_t count, int64_t block_size)
{
  return static_cast<uint32_t> (block_size == 1 ? count
                                                : (count - 1) / block_size + 1);
}

}

bool
loop_share::next ()
{
  auto width = static_cast<uint32_t> (m_width);
  for (uint32_t seat = m_seat, tried = 0; tried < width;)
    {
      std::atomic<uint64_t> &range = m_team->m_seats[seat].range;
      uint64_t seen = range.load (std::memory_order_acquire);
      block_run run{ static_cast<uint32_t> (seen >> 32),
                     static_cast<uint32_t> (seen >> 16 & most_blocks),
                     static_cast<uint32_t> (seen & most_blocks) };
      if (auto age = static_cast<int32_t> (m_epoch - run.epoch); age < 0)
        return false;
      else if (age > 0)
        run = { m_epoch, m_blocks * seat / width,
                m_blocks * (seat + 1) / width };
      if (run.size () == 0)
        {
          seat = seat + 1 < width ? seat + 1 : 0;
          tried++;
          continue;
        }

      block_run taken = run;
      if (tried > 0)
        run.limit = taken.first
            += run.size () < 2 * m_grain ? 0 : run.size () / 2;
      auto bite = [this] (uint32_t size) {
        return size < 2 * m_grain ? size
                                  : std::max (size / bites_per_run, m_grain);
      };
      block_run rest{ m_epoch, taken.first + bite (taken.size ()),
                      taken.limit };
      if (!range.compare_exchange_strong (seen,
                                          (tried > 0 ? run : rest).packed ()))
        continue;
      /* Nobody else changes this thread's run while that is empty.  */
      if (tried > 0 && rest.size () > 0)
        m_team->m_seats[m_seat].range.store (rest.packed (),
                                             std::memory_order_release);

      m_taken += rest.first - taken.first;
      first = taken.first * m_block_size;
      limit = rest.first == m_blocks ? m_count : rest.first * m_block_size;
      return true;
    }
  return false;
}

void
team::publish (shared_loop &loop, int most_seats)
{
  if (!m_seats)
    {
      m_seats = std::make_unique<seat[]> (most_seats);
      m_seat_count = most_seats;
    }
  constexpr auto relaxed = std::memory_order_relaxed;
  uint32_t epoch = m_epoch.load (relaxed);
  if (epoch % epochs_between_renewals == 0)
    for (int i = 0; i < m_seat_count; i++)
      m_seats[i].range = block_run{ epoch, 0, 0 }.packed ();

  uint32_t blocks = blocks_in (loop.count, block_size_for (loop.count));
  m_blocks_of_helpers += blocks;
  may_lock.store (loop.may_lock, relaxed);
  constexpr auto release = std::memory_order_release;
  m_epoch.store (epoch + 1, relaxed);
  m_width.store (
      std::min ({ loop.width, m_seat_count, static_cast<int> (blocks) }),
      release);
  m_count.store (loop.count, release);
  m_grain.store (loop.grain, release);
  m_loop.store (&loop, release);
  m_closure.store (loop.closure, release);
  m_locks.store (loop.may_lock, release);
  m_epoch.store (epoch + 2, release);
}

/* Fill in SHARE and LOOP for SEAT.  The result is false if the owner was
   changing the description meanwhile.  */
bool
team::describe (loop_share &share, int seat, shared_loop *&loop)
{
  constexpr auto acquire = std::memory_order_acquire;
  share.m_team = this;
  share.m_seat = seat;
  share.m_epoch = m_epoch.load (acquire);
  share.m_width = m_width.load (acquire);
  share.m_count = m_count.load (acquire);
  int64_t grain = m_grain.load (acquire);
  loop = m_loop.load (acquire);
  if (share.m_epoch % 2 != 0 || m_epoch.load (acquire) != share.m_epoch)
    return false;

  share.m_block_size = block_size_for (share.m_count);
  share.m_blocks = blocks_in (share.m_count, share.m_block_size);
  share.m_grain = blocks_in (std::clamp<int64_t> (grain, 1, share.m_count),
                             share.m_block_size);
  return true;
}

void
team::take_owners_part ()
{
  loop_share share;
  shared_loop *loop;
  describe (share, 0, loop);
  if (!share.next ())
    return;
  loop->take_part (share, true);
  /* Subtract from the target instead of adding to m_ended, so that only helpers
     write that cache line.  */
  m_blocks_of_helpers -= share.m_taken;
}

bool
team::take_helpers_part (int seat, uint32_t &seen, bool may_lock)
{
  loop_share share;
  shared_loop *loop;
  if (m_epoch.load (std::memory_order_relaxed) == seen
      || !describe (share, seat, loop))
    return false;
  __builtin_prefetch (loop);
  __builtin_prefetch (m_closure.load (std::memory_order_relaxed));
  seen = share.m_epoch;
  if (seat < share.m_width && (may_lock || !m_locks) && share.next ())
    {
      loop->take_part (share, false);
      m_ended += share.m_taken;
    }
  return true;
}

int
team::sit_down ()
{
  for (int i = 1; i <= m_wanted && i < m_seat_count; i++)
    if (!m_seats[i].is_occupied && !m_seats[i].is_occupied.exchange (true))
      {
        ++m_seated;
        return i;
      }
  return 0;
}

void
team::stand_up (int seat)
{
  m_seats[seat].is_occupied = false;
  --m_seated;
}

}
