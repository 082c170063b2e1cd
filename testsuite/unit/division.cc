/* Dividing cores and GPUs among the ranks of a machine.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "ranks/mpi/division.h"

#include <gtest/gtest.h>
#include <numeric>

namespace
{

using starpu_gcc::resources;
using ranks = std::vector<resources>;

ranks
portions (const ranks &usable)
{
  ranks result;
  for (size_t i = 0; i < usable.size (); i++)
    result.push_back (starpu_gcc::divide (usable, i).ids);
  return result;
}

TEST (division, equal_ranks_get_even_runs_of_neighbours)
{
  for (size_t things = 1; things <= 24; things++)
    for (size_t count = 1; count <= things; count++)
      {
        /* Ids need not rise along the list.  */
        resources all (things);
        std::iota (all.rbegin (), all.rend (), 10);
        ranks usable (count, all);
        resources joined;
        for (size_t i = 0; i < count; i++)
          {
            auto [ids, is_shared] = starpu_gcc::divide (usable, i);
            EXPECT_FALSE (is_shared);
            EXPECT_LE (ids.size () - things / count, 1U);
            joined.insert (joined.end (), ids.begin (), ids.end ());
          }
        EXPECT_EQ (joined, all);
      }
}

TEST (division, too_few_are_shared_evenly)
{
  ranks usable (4, { 7, 8 });
  EXPECT_EQ (portions (usable), (ranks{ { 7 }, { 7 }, { 8 }, { 8 } }));
  EXPECT_TRUE (starpu_gcc::divide (usable, 0).is_shared);
}

TEST (division, separate_sets_are_kept_whole)
{
  ranks usable{ { 1, 2 }, {}, { 3, 4, 5 } };
  EXPECT_EQ (portions (usable), usable);
}

TEST (division, each_socket_is_divided_among_its_ranks)
{
  EXPECT_EQ (portions ({ { 0, 1, 2, 3 }, { 4, 5 }, { 0, 1, 2, 3 }, { 4, 5 } }),
             (ranks{ { 0, 1 }, { 4 }, { 2, 3 }, { 5 } }));
}

TEST (division, overlapping_sets_are_made_separate)
{
  EXPECT_EQ (portions ({ { 0, 1 }, { 0 } }), (ranks{ { 1 }, { 0 } }));
  EXPECT_EQ (portions ({ { 0, 1 }, { 1, 2 }, { 0, 2 } }),
             (ranks{ { 0 }, { 1 }, { 2 } }));
}

TEST (division, a_rank_that_is_left_nothing_shares)
{
  ranks usable{ { 0 }, { 1 }, { 0, 1 } };
  EXPECT_EQ (portions (usable), usable);
  EXPECT_TRUE (starpu_gcc::divide (usable, 2).is_shared);
}

}
