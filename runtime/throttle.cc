/* Keeping the program from getting too far ahead of its tasks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "throttle.h"

#include "batches.h"
#include "clock.h"
#include "distribution.h"
#include "transfers.h"

#include <starpu.h>
#include <thread>

namespace starpu_gcc
{

namespace
{

/* Some thousands of calls, and more where there are many workers to feed.  */
constexpr size_t least_pending_limit = size_t{ 16 } << 20;
constexpr size_t pending_limit_for_worker = size_t{ 1 } << 20;

/* The program may hold tasks up in ways that we cannot see.  So if none ends
   for a while, it may go this much further.  */
constexpr size_t concession = size_t{ 2 } << 20;
constexpr float patience_with_running_tasks = 1000 * millisecond;
constexpr float patience_with_stuck_tasks = 10 * millisecond;

size_t pending_threshold = least_pending_limit;

}

void
limit_pending_memory (runtime_lock &lock)
{
  if (pending_bytes () <= pending_threshold)
    return;
  size_t limit
      = std::max (least_pending_limit,
                  pending_limit_for_worker * starpu_worker_get_count ());
  pending_threshold = limit;
  recycle_activities ();
  if (pending_bytes () <= limit)
    return;

  close_batch ();
  discharge_blocked ();
  ticks last_progress = read_ticks ();
  while (pending_bytes () > limit / 4 * 3)
    {
      size_t before = pending_bytes ();
      lock.unlock ();
      std::this_thread::sleep_for (std::chrono::milliseconds (1));
      lock.lock ();
      recycle_activities ();
      if (pending_bytes () < before)
        last_progress = read_ticks ();
      else if (nanoseconds_since (last_progress)
               > (starpu_task_nready () > 0 || any_transfer ()
                      ? patience_with_running_tasks
                      : patience_with_stuck_tasks))
        {
          check_ranks_while_waiting ();
          pending_threshold = pending_bytes () + concession;
          return;
        }
    }
}

}
