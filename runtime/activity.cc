/* Things that use memory for a while: task calls, and acquires.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "activity.h"

#include "clock.h"
#include "distribution.h"
#include "sanitizer.h"
#include "observation/progress.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <sched.h>
#include <utility>

namespace starpu_gcc
{

/* What other threads need to know of a thread that acquires.  */
struct host_thread
{
  std::atomic<bool> exited{ false };
  /* While it waits, the acquires that are in its way.  */
  std::vector<ticket> blockers;
};

/* The activities that have started and are not yet recycled.  */
class activity_list
{
public:
  void
  add (activity &added)
  {
    added.m_serial = ++m_last_serial;
    added.m_bytes = 0;
    count++;
    added.m_older = m_newest;
    added.m_newer = nullptr;
    if (m_newest)
      m_newest->m_newer = &added;
    m_newest = &added;
  }

  void
  mark_finished (activity &done)
  {
    done.m_finished_serial = done.m_serial;
    if (done.m_watchers > 0)
      {
        std::lock_guard<std::mutex> guard (m_sleep_mutex);
        m_progress.notify_all ();
      }
    done.m_next_finished = m_finished.load (std::memory_order_relaxed);
    while (!m_finished.compare_exchange_weak (done.m_next_finished, &done))
      ;
  }

  void
  recycle ()
  {
    if (!m_finished.load (std::memory_order_relaxed))
      return;
    for (activity *done = m_finished.exchange (nullptr); done;
         done = done->m_next_finished)
      {
        (done->m_newer ? done->m_newer->m_older : m_newest) = done->m_older;
        if (done->m_older)
          done->m_older->m_newer = done->m_newer;
        count--;
        bytes -= done->m_bytes;
        done->recycle ();
      }
  }

  void
  charge_newest (size_t added)
  {
    if (!m_newest)
      return;
    m_newest->m_bytes += added;
    bytes += added;
  }

  void
  discharge_blocked ()
  {
    for (activity *each = m_newest; each && bytes > 0; each = each->m_older)
      if (each->m_bytes > 0 && is_blocked (each->current ()))
        bytes -= std::exchange (each->m_bytes, 0);
  }

  std::vector<ticket>
  unfinished_work ()
  {
    recycle ();
    std::vector<ticket> result;
    for (activity *each = m_newest; each; each = each->m_older)
      if (!each->holder && !each->current ().finished ())
        result.push_back (each->current ());
    std::reverse (result.begin (), result.end ());
    return result;
  }

  /* Sleep until AWAITED has finished, or for LIMIT.  */
  bool
  sleep_on (ticket awaited, std::chrono::milliseconds limit)
  {
    /* Being woken takes longer than the last few short calls do.  */
    for (ticks start = read_ticks ();
         nanoseconds_since (start) < 30 * microsecond; sched_yield ())
      if (awaited.finished ())
        return true;

    ++awaited.subject->m_watchers;
    std::unique_lock<std::mutex> guard (m_sleep_mutex);
    bool finished = m_progress.wait_for (guard, limit,
                                         [&] { return awaited.finished (); });
    --awaited.subject->m_watchers;
    return finished;
  }

  size_t count = 0;
  size_t bytes = 0;

private:
  uint64_t m_last_serial = 0;
  activity *m_newest = nullptr;
  alignas (64) std::atomic<activity *> m_finished{ nullptr };
  std::mutex m_sleep_mutex;
  std::condition_variable m_progress;
};

namespace
{

/* Like all our state it is never destroyed: tasks may be called from other
   libraries' destructors.  */
activity_list &activities = *new activity_list;

size_t hold_count;

host_thread *
this_thread ()
{
  struct exit_marker
  {
    ~exit_marker () { thread->exited = true; }
    host_thread *thread;
  };
  /* A record outlives its thread, as an acquire may.  */
  static auto &threads = *new std::deque<host_thread>;
  static thread_local host_thread *thread;
  if (!thread)
    {
      thread = &threads.emplace_back ();
      static thread_local exit_marker marker{ thread };
    }
  return thread;
}

void
add_blocker (std::vector<ticket> &blockers, ticket hold)
{
  if (!hold.finished ()
      && std::find (blockers.begin (), blockers.end (), hold)
             == blockers.end ())
    blockers.push_back (hold);
}

/* One of BLOCKERS that will never be released, or null.  That is one whose
   thread is this one, is gone, or waits for such an acquire in its turn.  */
const activity *
find_endless_hold (const std::vector<ticket> &blockers,
                   std::vector<host_thread *> &visited)
{
  for (ticket hold : blockers)
    {
      if (hold.finished ())
        continue;
      host_thread *thread = hold.subject->holder;
      if (thread == this_thread () || thread->exited)
        return hold.subject;
      if (std::count (visited.begin (), visited.end (), thread) == 0)
        {
          visited.push_back (thread);
          if (find_endless_hold (thread->blockers, visited))
            return hold.subject;
        }
    }
  return nullptr;
}

void
refuse_endless_wait (const std::vector<ticket> &blockers, site where,
                     const char *what)
{
  std::vector<host_thread *> visited;
  if (const activity *hold = find_endless_hold (blockers, visited))
    fatal (where,
           "%s would block for ever, because of the 'acquire' at %s:%d; "
           "'release' that memory first",
           what, hold->origin.file, hold->origin.line);
}

}

void
activity::start (site where)
{
  origin = where;
  blockers.clear ();
  holder = nullptr;
  activities.add (*this);
}

void
activity::finish ()
{
  activities.mark_finished (*this);
}

void
activity::follow (ticket earlier)
{
  if (earlier.subject != this && !earlier.finished ())
    for (ticket hold : earlier.subject->blockers)
      add_blocker (blockers, hold);
}

void
recycle_activities ()
{
  activities.recycle ();
}

void
begin_hold (activity &hold)
{
  hold.holder = this_thread ();
  hold.blockers.push_back (hold.current ());
  hold_count++;
}

void
end_hold (activity &hold)
{
  hold_count--;
  hold.finish ();
}

bool
held_by_this_thread (const activity &hold)
{
  return hold.holder == this_thread ();
}

bool
any_hold ()
{
  return hold_count > 0;
}

size_t
pending_count ()
{
  activities.recycle ();
  return activities.count;
}

void
charge (size_t bytes)
{
  activities.charge_newest (bytes);
}

size_t
pending_bytes ()
{
  return activities.bytes;
}

void
discharge_blocked ()
{
  if (any_hold ())
    activities.discharge_blocked ();
}

bool
await_briefly (ticket awaited)
{
  return activities.sleep_on (awaited, std::chrono::milliseconds (10));
}

std::vector<ticket>
unfinished_work ()
{
  return activities.unfinished_work ();
}

bool
is_blocked (ticket awaited)
{
  if (awaited.finished ())
    return false;
  const std::vector<ticket> &blockers = awaited.subject->blockers;
  return std::any_of (blockers.begin (), blockers.end (),
                      [] (ticket hold) { return !hold.finished (); });
}

void
await (runtime_lock &lock, const std::vector<ticket> &awaited, site where,
       const char *what)
{
  std::vector<ticket> blockers;
  if (any_hold ())
    for (ticket each : awaited)
      if (!each.finished ())
        for (ticket hold : each.subject->blockers)
          add_blocker (blockers, hold);
  if (!blockers.empty ())
    {
      refuse_endless_wait (blockers, where, what);
      this_thread ()->blockers = blockers;
    }

  lock.unlock ();
  observation::progress_line progress (where.line);
  /* The newest tends to finish last, so starting there saves wake-ups.  */
  for (auto each = awaited.rbegin (); each != awaited.rend (); ++each)
    for (; !each->finished (); progress.update ())
      {
        if (activities.sleep_on (*each, std::chrono::seconds (1)))
          continue;
        /* A thread may have ended without releasing.  */
        runtime_lock again = lock_runtime ();
        refuse_endless_wait (blockers, where, what);
        check_ranks_while_waiting ();
      }
  lock.lock ();
  follow_for_sanitizer ();

  if (!blockers.empty ())
    this_thread ()->blockers.clear ();
}

}
