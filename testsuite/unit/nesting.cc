/* The policy and the queues for the calls that tasks make.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/nested-queues.h"
#include "nesting/policy.h"
#include "nesting/range-summary.h"

#include <gtest/gtest.h>
#include <starpu-gcc-abi.h>

using namespace starpu_gcc;

namespace
{

/* How many offers POLICY allows at time NOW.  */
int
burst (spawn_policy &policy, double now)
{
  int count = 0;
  for (; policy.allows (now, 0, 2, false); count++)
    policy.spend (false, false);
  return count;
}

TEST (spawn_policy, offers_are_limited_by_time)
{
  spawn_policy policy;
  int first = burst (policy, 0);
  EXPECT_GT (first, 100);
  EXPECT_EQ (burst (policy, 0), 0);
  EXPECT_EQ (burst (policy, 12 * millisecond), 100);
  EXPECT_EQ (burst (policy, 1e6 * millisecond), first);
}

TEST (spawn_policy, a_full_queue_stops_all_but_siblings)
{
  spawn_policy policy;
  EXPECT_FALSE (policy.allows (0, 50, 2, false));
  EXPECT_TRUE (policy.allows (0, 50, 2, true));
  EXPECT_TRUE (policy.allows (0, 50, 32, false));
  EXPECT_FALSE (policy.allows (0, 0, 1, true));
}

struct plain_job final : nested_job
{
  void
  run_stolen () override
  {
  }
};

TEST (nested_queues, a_waiting_task_steals_only_its_descendants)
{
  std::vector<lineage> chain (1000);
  for (size_t i = 0; i < chain.size (); i++)
    chain[i].set_parent (i ? &chain[i - 1] : nullptr);
  lineage cousin;
  cousin.set_parent (&chain[400]);

  nested_queues queues;
  static nested_queue &own = queues.open (nullptr);
  plain_job job;
  job.parent = &chain.back ();
  for (const lineage &each : chain)
    {
      queues.push (own, job);
      EXPECT_EQ (queues.steal (&cousin), nullptr);
      EXPECT_EQ (queues.steal (&each), &job);
    }
  EXPECT_FALSE (queues.has_jobs ());

  starpu_gcc_in_order = STARPU_GCC_ALWAYS_SEQUENTIAL;
  queues.ask_for_work ();
  EXPECT_EQ (starpu_gcc_in_order, STARPU_GCC_ALWAYS_SEQUENTIAL);
  starpu_gcc_in_order = STARPU_GCC_SEQUENTIAL;
  queues.ask_for_work ();
  EXPECT_EQ (starpu_gcc_in_order, STARPU_GCC_SHARED);
  queues.close (own);
}

TEST (range_summary, includes_all_that_was_added)
{
  range_summary summary;
  for (uintptr_t i = 1; i <= 100; i++)
    summary.add ({ i * 7919 % 1000 * 10, i * 7919 % 1000 * 10 + 4 });
  for (uintptr_t i = 1; i <= 100; i++)
    EXPECT_TRUE (summary.may_overlap (
        { i * 7919 % 1000 * 10 + 3, i * 7919 % 1000 * 10 + 4 }));
  EXPECT_FALSE (summary.may_overlap ({ 20000, 30000 }));
}

}
