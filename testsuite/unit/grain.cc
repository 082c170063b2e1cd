/* Where the grain policy runs calls, by a clock that the tests turn.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/grain.h"

#include "tasks/durations.h"

#include <gtest/gtest.h>

namespace
{

using namespace starpu_gcc;

/* A thread that calls one task, as the runtime would have it.  */
class Grain : public testing::Test
{
protected:
  void
  expect (float duration)
  {
    static const starpu_gcc_implementation implementation{};
    estimate.forget ();
    estimate.add (duration, &implementation);
  }

  /* Make a call on CELL that takes DURATION here, and tell if it was shared. */
  bool
  call (uintptr_t cell, float duration)
  {
    float expected = estimate.nanoseconds ();
    double start = now += 20;
    if (policy.is_plainly_tiny (expected, start))
      {
        now += duration;
        return false;
      }
    access_list accesses
        = { { { cell + 1, cell + 2 }, STARPU_GCC_READ_WRITE } };
    if (policy.choose (expected, accesses, start, workers)
        == grain_choice::shared)
      {
        policy.note_deferred (start, now += cost_of_deferring);
        estimate.add (duration + contention);
        return true;
      }
    if (policy.note_run (expected, start, now += duration))
      estimate.add (duration);
    return false;
  }

  /* How many of COUNT calls are shared, if each is STRIDE cells past the last.
   */
  int
  shared_of (int count, float duration, uintptr_t stride = 1)
  {
    int shared = 0;
    for (int i = 0; i < count; i++)
      shared += call (next_cell += stride, duration);
    return shared;
  }

  /* Likewise for STEPS of COUNT calls and a wait.  */
  int
  shared_in_steps (int steps, int count, float duration)
  {
    int shared = 0;
    for (int i = 0; i < steps; i++)
      {
        shared += shared_of (count, duration);
        policy.note_wait (all_addresses, now += own_work);
      }
    return shared;
  }

  grain_policy policy;
  duration_estimate estimate;
  double now = 1e9;
  uintptr_t next_cell = 0;
  int workers = 2;
  float cost_of_deferring = 150;
  float contention = 0;
  float own_work = 0;
};

TEST_F (Grain, TinyCallsStayInTheirCaller)
{
  expect (50);
  EXPECT_EQ (shared_of (100000, 50), 0);
}

TEST_F (Grain, IndependentCallsAreShared)
{
  expect (20 * microsecond);
  EXPECT_EQ (shared_of (10000, 20 * microsecond), 10000);
}

TEST_F (Grain, MoreWorkersMakeShorterCallsWorthSharing)
{
  expect (300);
  EXPECT_EQ (shared_of (10000, 300), 0);
  workers = 64;
  EXPECT_GT (shared_of (10000, 300), 9000);
}

TEST_F (Grain, TheCostOfDeferringIsMeasured)
{
  expect (microsecond);
  EXPECT_GT (shared_of (10000, microsecond), 9000);
  cost_of_deferring = 2 * microsecond;
  EXPECT_LT (shared_of (10000, microsecond), 1000);
  cost_of_deferring = 150;
  EXPECT_GT (shared_of (10000, microsecond), 9000);
}

TEST_F (Grain, AChainComesBackAndIsNotTriedAgain)
{
  expect (60 * microsecond);
  EXPECT_LT (shared_of (2000, 60 * microsecond, 0), 1100);
  EXPECT_EQ (shared_of (100000, 60 * microsecond, 0), 0);
  EXPECT_EQ (shared_of (100, 60 * microsecond), 100);
}

TEST_F (Grain, ChainsThatAreIndependentAreShared)
{
  expect (10 * microsecond);
  shared_of (3000, 10 * microsecond, 0);
  for (int chain = 0; chain < 10; chain++, next_cell++)
    if (int shared = shared_of (3000, 10 * microsecond, 0); chain > 0)
      {
        EXPECT_EQ (shared, 3000);
      }
}

TEST_F (Grain, AChainRunsBesideItsCallersWork)
{
  expect (100 * microsecond);
  for (int i = 0; i < 5000; i++, now += 100 * microsecond)
    ASSERT_TRUE (call (0, 100 * microsecond));
}

TEST_F (Grain, ACallThatIsWaitedForAtOnceStays)
{
  expect (100 * microsecond);
  shared_in_steps (5, 1, 100 * microsecond);
  EXPECT_EQ (shared_in_steps (100, 1, 100 * microsecond), 0);
  own_work = 100 * microsecond;
  EXPECT_GE (shared_in_steps (100, 1, 100 * microsecond), 99);
}

TEST_F (Grain, StepsAreSharedUnlessTooShort)
{
  expect (7 * microsecond);
  EXPECT_EQ (shared_in_steps (100, 4, 7 * microsecond), 400);
  expect (600);
  shared_in_steps (2, 2, 600);
  EXPECT_EQ (shared_in_steps (100, 2, 600), 0);
}

TEST_F (Grain, CallsThatTurnLongLeaveAfterTwo)
{
  for (int tiny = 1000; tiny < 1040; tiny++)
    {
      policy = {};
      expect (50);
      shared_of (tiny, 50);
      EXPECT_GE (shared_of (10, 500 * microsecond), 8) << tiny;
    }
}

TEST_F (Grain, AnInterruptIsNoChange)
{
  expect (50);
  for (int i = 0; i < 100; i++)
    {
      EXPECT_EQ (shared_of (10000 + i, 50), 0);
      EXPECT_FALSE (call (0, 50 * microsecond));
    }
}

TEST_F (Grain, CallsThatAreSlowOnlySideBySideComeBack)
{
  expect (20 * microsecond);
  shared_of (100, 20 * microsecond);
  contention = 2 * microsecond;
  EXPECT_LT (shared_of (100000, 50), 3000);
}

TEST_F (Grain, WaitingCostsAboutWhatDeferringHas)
{
  float waited = 0;
  int waits = 0;
  for (int i = 0; i < 100000; i++)
    if (float patience = policy.patience (50); patience > 0)
      std::tie (waited, waits) = std::pair (waited + patience, waits + 1);
  EXPECT_GE (waits, 5);
  EXPECT_LT (waited, 100000 * 3 * cost_of_deferring);
}

TEST (LongCall, OneThreadCanFeedAllWorkers)
{
  for (int workers : { 1, 2, 64, 1024 })
    EXPECT_GE (long_call (workers),
               cost_of_starpu_task * static_cast<float> (workers));
}

}
