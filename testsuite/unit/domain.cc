/* A domain orders exactly the nodes whose bytes conflict.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "order/domain.h"

#include <gtest/gtest.h>
#include <random>

namespace
{

using namespace starpu_gcc;

constexpr int reads = STARPU_GCC_READ;
constexpr int writes = STARPU_GCC_READ_WRITE;

/* A node that runs until the test ends it.  */
struct probe final : node
{
  access_list accesses;
  bool is_running = false;

  bool
  start () override
  {
    is_running = true;
    return false;
  }

  bool
  conflicts_with (const access_list &others) const
  {
    for (const byte_access &ours : accesses)
      for (const byte_access &theirs : others)
        if (ours.conflicts_with (theirs))
          return true;
    return false;
  }
};

class Domain : public testing::Test
{
protected:
  probe &
  add (const access_list &accesses)
  {
    probe &added = work.add (pool.take (), {});
    added.accesses = accesses;
    added.is_running = false;
    completion_list earlier;
    work.record (added, accesses, earlier);
    edges += earlier.size ();
    for (completion each : earlier)
      added.follow (each);
    added.seal ();
    unfinished.push_back (&added);
    return added;
  }

  void
  end (size_t index)
  {
    probe &ended = *unfinished[index];
    ASSERT_TRUE (ended.is_running);
    unfinished.erase (unfinished.begin () + static_cast<ptrdiff_t> (index));
    ended.finish ();
  }

  /* Whether one of the first COUNT unfinished nodes conflicts with ACCESSES. */
  bool
  is_in_conflict (const access_list &accesses, size_t count) const
  {
    return std::any_of (
        unfinished.begin (),
        unfinished.begin () + static_cast<ptrdiff_t> (count),
        [&] (probe *each) { return each->conflicts_with (accesses); });
  }

  uint64_t last_serial = 0;
  domain work{ last_serial };
  node_pool<probe> pool;
  std::vector<probe *> unfinished;
  size_t edges = 0;
};

TEST_F (Domain, NodesRunJustWhenNoEarlierOneConflicts)
{
  std::mt19937 chance (1);
  for (int step = 0; step < 60000; step++)
    {
      /* Phases differ in how many bytes they use, and how many they write.  */
      int phase = step / 1000;
      auto draw = [&] () -> byte_access {
        uintptr_t begin = 1
                          + chance ()
                                % (phase % 3 == 0   ? 12
                                   : phase % 3 == 1 ? 200
                                                    : 20000);
        uintptr_t size = 1 + chance () % (chance () % 4 == 0 ? 100 : 3);
        if (chance () % 8 == 0)
          std::tie (begin, size) = std::pair (1, 250);
        return { { begin, begin + size },
                 chance () % (2 + phase % 7) == 0 ? writes : reads };
      };

      if (chance () % 100 >= unfinished.size ())
        {
          access_list accesses (1 + chance () % 3);
          std::generate (accesses.begin (), accesses.end (), draw);
          add (accesses);
        }
      else if (size_t index = chance () % unfinished.size ();
               unfinished[index]->is_running)
        end (index);
      else
        end (0);
      if (chance () % 16 == 0)
        work.recycle ();

      for (size_t i = 0; i < unfinished.size (); i++)
        ASSERT_EQ (unfinished[i]->is_running,
                   !is_in_conflict (unfinished[i]->accesses, i))
            << "step " << step;
      byte_access asked = draw ();
      ASSERT_EQ (work.conflicts_with (asked),
                 is_in_conflict ({ asked }, unfinished.size ()))
          << "step " << step;
    }
  while (!unfinished.empty ())
    end (0);
  EXPECT_TRUE (work.is_idle ());
  EXPECT_EQ (work.cost (), 0U);
}

TEST_F (Domain, AllToAllStepsTakeFewEdges)
{
  constexpr uintptr_t count = 1000;
  for (uintptr_t step = 0; step < 6; step++)
    for (uintptr_t i = 0; i < count; i++)
      {
        uintptr_t from = 1 + step % 2 * count;
        uintptr_t to = 1 + (step + 1) % 2 * count + i;
        add ({ { { from, from + count }, reads }, { { to, to + 1 }, writes } });
      }
  EXPECT_LE (edges, 3 * unfinished.size ());
}

TEST_F (Domain, SlidingWindowsTakeFewEdges)
{
  constexpr uintptr_t count = 20000;
  add ({ { { 1, 1 + 2 * count }, writes } });
  for (uintptr_t i = 1; i <= count; i++)
    add ({ { { i, i + count }, reads } });
  for (uintptr_t i = 1; i <= count; i++)
    add ({ { { 4 * count + i, 5 * count + i }, writes } });
  EXPECT_LE (edges, 2 * count);
}

TEST_F (Domain, HalosDoNotPileUp)
{
  constexpr uintptr_t width = 100;
  for (uintptr_t step = 0; step < 500; step++)
    for (uintptr_t block = 1; block <= 8; block++)
      {
        uintptr_t from = (step % 2 * 10 + block) * width;
        uintptr_t to = ((step + 1) % 2 * 10 + block) * width;
        add ({ { { from - 1, from + width + 1 }, reads },
               { { to, to + width }, writes } });
      }
  EXPECT_LE (edges, 7 * unfinished.size ());
}

TEST_F (Domain, AHandleOutlivesItsNode)
{
  probe &first = add ({ { { 1, 2 }, writes } });
  completion handle = first.handle ();
  EXPECT_FALSE (handle.is_done ());
  end (0);
  work.recycle ();
  probe &second = add ({ { { 1, 2 }, writes } });
  EXPECT_EQ (&second, &first);
  EXPECT_TRUE (handle.is_done () && second.is_running);
  EXPECT_FALSE (second.handle ().is_done ());
}

TEST_F (Domain, AnAcquireBlocksAllThatFollowsIt)
{
  probe &acquire = add ({ { { 1, 2 }, writes } });
  acquire.add_hold (acquire.handle ());
  add ({ { { 1, 2 }, reads }, { { 2, 3 }, writes } });
  probe &indirect = add ({ { { 2, 3 }, reads } });
  probe &apart = add ({ { { 3, 4 }, writes } });
  EXPECT_TRUE (indirect.is_blocked ());
  EXPECT_FALSE (apart.is_blocked ());
  end (0);
  EXPECT_FALSE (indirect.is_blocked ());
}

}
