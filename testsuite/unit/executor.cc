/* The executor runs each job once, on threads that the tests provide.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/executor.h"

#include <gtest/gtest.h>
#include <thread>

namespace
{

using namespace starpu_gcc;

struct function_job final : job
{
  std::function<void ()> work;

  void
  run () override
  {
    work ();
  }
};

/* The parameter is the number of workers.  */
class Executor : public testing::TestWithParam<int>
{
protected:
  Executor ()
  {
    calibrate_clock ();
    cores.start (workers, false);
    for (int i = 0; i < workers; i++)
      threads.emplace_back ([this, i] {
        while (cores.worker_count () > 0)
          cores.work (i);
      });
  }

  ~Executor () override
  {
    cores.stop ();
    for (std::thread &each : threads)
      each.join ();
  }

  void
  submit (const std::function<void ()> &work, const void *owner = nullptr)
  {
    std::unique_lock<std::mutex> guard (mutex);
    function_job &added = jobs.emplace_back ();
    guard.unlock ();
    added.work = work;
    added.owner = owner;
    cores.submit (added);
  }

  /* Wait until COUNT is WANTED, and help meanwhile.  */
  void
  await (const std::atomic<int> &count, int wanted)
  {
    while (!cores.help (this, [&] { return count == wanted; }))
      {
        cores.note_host_asleep (true);
        std::this_thread::sleep_for (std::chrono::milliseconds (1));
        cores.note_host_asleep (false);
      }
  }

  /* Count this thread in, and wait until WANTED have come.  */
  static void
  meet (std::atomic<int> &count, int wanted)
  {
    for (++count; count < wanted;)
      std::this_thread::sleep_for (std::chrono::microseconds (100));
  }

  const int workers = GetParam ();
  executor cores{ 64 };
  std::mutex mutex;
  std::deque<function_job> jobs;
  std::vector<std::thread> threads;
};

TEST_P (Executor, RunsATreeOfJobs)
{
  std::atomic<int> leaves{ 0 };
  std::function<void (int)> grow = [&] (int depth) {
    if (depth == 0)
      ++leaves;
    for (int i = 0; depth > 0 && i < 3; i++)
      submit ([&grow, depth] { grow (depth - 1); });
  };
  grow (9);
  await (leaves, 19683);
}

TEST_P (Executor, UsesAllWorkersWhileTheCallerIsAway)
{
  std::atomic<int> met{ 0 };
  std::atomic<int> ended{ 0 };
  for (int i = 0; i < workers; i++)
    submit ([&] {
      meet (met, workers);
      ++ended;
    });
  meet (ended, workers + 1);
}

TEST_P (Executor, ACallerRunsOnlyItsOwnJobs)
{
  std::atomic<int> ended{ 0 };
  std::atomic<int> stolen{ 0 };
  for (int i = 0; i < 1000; i++)
    submit (
        [&, caller = std::this_thread::get_id ()] {
          stolen += std::this_thread::get_id () == caller;
          ++ended;
        },
        &stolen);
  await (ended, 1000);
  EXPECT_EQ (stolen, 0);
}

TEST_P (Executor, ALoopRunsEachIterationOnce)
{
  for (size_t count : { 0, 1, 2, 63, 1000 })
    {
      std::vector<std::atomic<int>> runs (count * count);
      cores.parallel_for (count, [&] (size_t row) {
        cores.parallel_for (
            count, [&] (size_t column) { ++runs[row * count + column]; });
      });
      EXPECT_EQ (std::count (runs.begin (), runs.end (), 1), runs.size ());
    }
}

TEST_P (Executor, ALoopGetsAllCores)
{
  std::atomic<int> met{ 0 };
  cores.parallel_for (workers, [&] (size_t) { meet (met, workers); });
  EXPECT_EQ (met, workers);
}

INSTANTIATE_TEST_SUITE_P (Workers, Executor, testing::Values (1, 2, 3, 32));

}
