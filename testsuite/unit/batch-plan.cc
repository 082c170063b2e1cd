/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plans keep every dependency, and find the parallelism of common graphs.  */

#include "batch-plan.h"

#include <array>
#include <gtest/gtest.h>
#include <random>

namespace starpu_gcc
{

namespace
{

struct use
{
  byte_range range;
  bool writes;
};

using call_list = std::vector<std::vector<use>>;

batch_plan
plan_of (const call_list &calls, access_log &log)
{
  for (const std::vector<use> &call : calls)
    {
      for (use each : call)
        log.add_access (each.range, each.writes);
      log.end_call (50000);
    }
  batch_plan plan;
  log.plan (4, plan);
  return plan;
}

batch_plan
plan_of (const call_list &calls)
{
  access_log log;
  return plan_of (calls, log);
}

bool
conflict (const std::vector<use> &call, use other)
{
  return std::any_of (call.begin (), call.end (), [=] (use each) {
    return (each.writes || other.writes) && each.range.overlaps (other.range);
  });
}

/* Each call's wave, strand and place in the order.  */
std::vector<std::array<size_t, 3>>
places_in (const batch_plan &plan)
{
  std::vector<std::array<size_t, 3>> places (plan.order.size (), { SIZE_MAX });
  size_t strand = 0;
  for (size_t wave = 0; wave < plan.waves.size (); wave++)
    for (; strand < plan.waves[wave].end_strand; strand++)
      for (size_t i = plan.strand_starts[strand];
           i < plan.strand_starts[strand + 1]; i++)
        places[plan.order[i]] = { wave, strand, i };
  return places;
}

TEST (batch_plan, keeps_the_dependencies_of_random_calls)
{
  for (unsigned seed = 1; seed <= 200; seed++)
    {
      std::mt19937 random (seed);
      size_t longest = size_t{ 1 } << seed % 11;
      auto draw = [&] {
        uintptr_t begin = 1 + random () % 2000;
        return use{ { begin, begin + 1 + random () % longest },
                    random () % 3 == 0 };
      };
      call_list calls (1 + random () % 120);
      for (std::vector<use> &call : calls)
        std::generate_n (std::back_inserter (call), random () % 4, draw);

      access_log log;
      auto places = places_in (plan_of (calls, log));
      ASSERT_EQ (places.size (), calls.size ());
      for (size_t later = 0; later < calls.size (); later++)
        {
          auto [wave, strand, place] = places[later];
          ASSERT_NE (wave, SIZE_MAX);
          for (size_t earlier = 0; earlier < later; earlier++)
            for (use each : calls[later])
              ASSERT_TRUE (!conflict (calls[earlier], each)
                           || places[earlier][0] < wave
                           || (places[earlier][1] == strand
                               && places[earlier][2] < place))
                  << "seed " << seed;
        }

      use asked = draw ();
      EXPECT_EQ (log.conflicts_with (asked.range, asked.writes),
                 std::any_of (calls.begin (), calls.end (), [=] (auto &call) {
                   return conflict (call, asked);
                 }));
    }
}

TEST (batch_plan, gives_each_chain_a_strand)
{
  call_list calls;
  for (uintptr_t chain = 1; chain <= 4; chain++)
    calls.resize (calls.size () + 100,
                  { { { chain, chain + 1 }, true }, { { 90, 99 }, false } });
  batch_plan plan = plan_of (calls);
  ASSERT_EQ (plan.waves.size (), 1U);
  EXPECT_EQ (plan.waves[0].end_strand, 4U);
  EXPECT_EQ (plan.waves[0].width, 4U);
}

TEST (batch_plan, gives_each_step_of_a_stencil_a_wave)
{
  call_list calls;
  for (uintptr_t step = 0; step < 10; step++)
    for (uintptr_t i = 1; i <= 16; i++)
      {
        uintptr_t from = 100 + step % 2 * 100 + i;
        uintptr_t to = 200 - step % 2 * 100 + i;
        calls.push_back (
            { { { from - 1, from + 2 }, false }, { { to, to + 1 }, true } });
      }
  batch_plan plan = plan_of (calls);
  EXPECT_EQ (plan.waves.size (), 10U);
  EXPECT_LT (plan.duration, plan.work / 3);
}

}

}
