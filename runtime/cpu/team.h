/* The threads that share one loop, and how they divide its iterations.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A team outlives its loops, so that its helpers can stay for the next one.
   Each thread has a seat, the owner's being the first, and each seat has an
   equal run of the loop's blocks of iterations.  A loop that is repeated
   therefore finds its data in the same cores.  A thread takes blocks from the
   front of its own run.  When that is empty it steals the back half of
   another's, whether or not anybody sits there.

   Every change to a run is one compare-and-swap, which includes the loop's
   epoch.  A run with an older epoch counts as whole, so the owner need not
   prepare them.  A helper may hold the description of a loop that has ended. It
   then finds no block, and only a block gives it the right to look at the loop
   itself.  */

#ifndef STARPU_GCC_RUNTIME_CPU_TEAM_H
#define STARPU_GCC_RUNTIME_CPU_TEAM_H

#include <atomic>
#include <cstdint>
#include <memory>

namespace starpu_gcc
{

class team;

/* The iterations that one thread of a team takes.  */
class loop_share
{
public:
  /* The range to run now.  */
  int64_t first = 0;
  int64_t limit = 0;

  /* Move on to another range, and tell whether there was one.  */
  bool next ();

private:
  friend class team;
  team *m_team = nullptr;
  int m_seat = 0;
  /* The loop's description, as of when this thread came.  */
  uint32_t m_epoch = 0;
  int m_width = 0;
  uint32_t m_grain = 0;
  int64_t m_count = 0;
  int64_t m_block_size = 0;
  uint32_t m_blocks = 0;
  /* How many blocks it has taken.  */
  uint32_t m_taken = 0;
};

class shared_loop
{
public:
  /* Run the range of SHARE, and each that follows.  This must not throw.  */
  virtual void take_part (loop_share &share, bool is_owner) = 0;

  int64_t count = 0;
  /* Fewer iterations than this are not worth taking on their own.  */
  int64_t grain = 1;
  /* How many threads it has work for.  */
  int width = 1;
  /* True if the loop is worth the system call that wakes a sleeping worker.  */
  bool wakes_workers = true;
  /* Whether it may take the program's locks, which a thread of the program that
     waits might be holding.  */
  bool may_lock = false;
  /* The data that the loop's body reads first, for helpers to prefetch.  */
  const void *closure = nullptr;

protected:
  ~shared_loop () = default;
};

class team
{
public:
  /* The owner calls the next three functions.  This one makes LOOP visible to
     the helpers.  */
  void publish (shared_loop &loop, int most_seats);
  /* Run the owner's share of the loop.  The helpers have finished theirs once
     has_ended is true.  */
  void take_owners_part ();
  bool
  has_ended () const
  {
    return m_ended == m_blocks_of_helpers;
  }

  /* Helpers call the next three functions.  This one takes a seat and returns
     its number, or 0 if no more helpers are wanted.  */
  int sit_down ();
  void stand_up (int seat);
  /* Run a share of the latest loop, unless its epoch is SEEN.  Return true, and
     update SEEN, if there was a new loop.  */
  bool take_helpers_part (int seat, uint32_t &seen, bool may_lock);

  /* How many more helpers the loop could use.  */
  int
  vacancies () const
  {
    return m_wanted - m_seated;
  }
  void
  want_helpers (int count)
  {
    m_wanted = count;
  }

  /* True while a thread owns this team for a loop.  */
  std::atomic<bool> is_taken{ false };
  /* The team whose iteration began that loop, or null.  */
  std::atomic<const team *> parent{ nullptr };
  std::atomic<bool> may_lock{ false };

private:
  friend class loop_share;

  struct alignas (64) seat
  {
    /* An epoch, and the first and the limit of the blocks that are left.  */
    std::atomic<uint64_t> range{ 0 };
    std::atomic<bool> is_occupied{ false };
  };

  bool describe (loop_share &share, int seat, shared_loop *&loop);

  std::atomic<int> m_wanted{ 0 };
  std::atomic<int> m_seated{ 0 };
  /* The number of blocks, over all the team's loops, that the owner has not run
     itself.  The loop is over when m_ended reaches this.  Both counts may wrap
     around.  */
  uint32_t m_blocks_of_helpers = 0;

  /* The loop's description has a cache line, on which helpers spin.  The epoch
     is odd while the owner is changing it.  */
  alignas (64) std::atomic<uint32_t> m_epoch{ 0 };
  std::atomic<int> m_width{ 0 };
  std::atomic<int64_t> m_count{ 0 };
  std::atomic<int64_t> m_grain{ 0 };
  std::atomic<shared_loop *> m_loop{ nullptr };
  std::atomic<const void *> m_closure{ nullptr };
  std::atomic<bool> m_locks{ false };
  /* These are set once, before the first loop.  */
  std::unique_ptr<seat[]> m_seats;
  int m_seat_count = 0;

  alignas (64) std::atomic<uint32_t> m_ended{ 0 };
};

}

#endif
