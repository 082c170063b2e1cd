/* Waiting for pending work, and seeing that a wait would never end.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/events.h"
#include "cpu/task-graph.h"
#include "process/sanitizer.h"

#include <utility>

namespace starpu_gcc
{

namespace
{

/* Pending work may take this much memory, or more with many workers to feed. */
constexpr size_t least_cost_limit = size_t{ 16 } << 20;
constexpr size_t cost_limit_for_worker = size_t{ 1 } << 20;

/* The program may block pending work in ways that the runtime cannot see.  So
   if no work finishes for a while, the memory limit is exceeded by this much
   rather than risk a deadlock.  */
constexpr size_t concession = size_t{ 2 } << 20;
constexpr float patience_with_running_work = 1000 * millisecond;
constexpr float patience_with_stuck_work = 10 * millisecond;

/* Code that we did not compile may have started a thread, unknown to us.  Only
   short calls run on the program's threads, so one that lasts this long is
   taken to be waiting for the thread that it conflicts with.  */
constexpr float patience_with_other_thread = 5000 * millisecond;

/* Whether ACCESSES may conflict with the call that THREAD is running.  */
bool
conflicts_with_running (const caller &thread, const access_list &accesses)
{
  bool is_current = thread.is_running_current.load (std::memory_order_acquire);
  for (const byte_access &ours : accesses)
    if (is_current ? std::any_of (thread.current.accesses.begin (),
                                  thread.current.accesses.end (),
                                  [&] (const byte_access &theirs) {
                                    return ours.conflicts_with (theirs);
                                  })
                   : thread.work.conflicts_with (ours))
      return true;
  return false;
}

/* One of HOLDS that will never be released, or null.  That is one whose thread
   is SELF, is gone, or waits for such an acquire in its turn.  */
const node *
find_endless_hold (const completion_list &holds, const caller &self,
                   std::vector<caller *> &visited)
{
  for (completion each : holds)
    {
      if (each.is_done ())
        continue;
      caller *thread = static_cast<hold *> (each.subject)->holder;
      if (thread == &self || thread->has_exited)
        return each.subject;
      if (std::count (visited.begin (), visited.end (), thread) > 0)
        continue;
      visited.push_back (thread);
      if (find_endless_hold (thread->awaited_holds, self, visited))
        return each.subject;
    }
  return nullptr;
}

/* Whether WORK will end with no more help from the program.  */
bool
ends_by_itself (node &work)
{
  return !work.is_open && !work.is_blocked ();
}

}

/* With LOCK released: sleep until AWAITED is done, or for DURATION.  */
void
task_graph::sleep_until (runtime_lock &lock, completion awaited,
                         double duration)
{
  lock.lock ();
  caller &self = this_caller ();
  alarm &set = create (m_alarms, awaited.subject->origin);
  set.sleeper = &self;
  set.follow (awaited);
  set.seal ();
  lock.unlock ();

  m_cores.note_host_asleep (true);
  self.asleep.sleep (duration, [=] { return !awaited.is_done (); });
  m_cores.note_host_asleep (false);
}

bool
task_graph::await_running_calls (runtime_lock &lock,
                                 const access_list &accesses)
{
  /* A deferred call is in the graph, so it is only watched for a while.  */
  bool watches_deferred = true;
  for (caller *other = m_callers; other;)
    {
      uint64_t seen = other->running.load (std::memory_order_acquire);
      if (seen == 0 || other == own_caller
          || !(watches_deferred || other->is_running_current)
          || !conflicts_with_running (*other, accesses))
        {
          other = other->next;
          continue;
        }
      lock.unlock ();
      double start = clock_time ();
      while (other->running == seen && other->threads_started_by != seen)
        if (sched_yield (); clock_time () - start > patience_with_other_thread)
          other->threads_started_by = seen;
      lock.lock ();
      if (other->running == seen)
        return false;
      watches_deferred = false;
      other = m_callers;
    }
  return true;
}

bool
task_graph::await_briefly (runtime_lock &lock, const completion_list &awaited,
                           float patience)
{
  for (completion each : awaited)
    if (!each.is_done ())
      each.subject->hurry ();

  /* The newest tends to end last, so starting there saves wake-ups.  */
  auto left = awaited.rbegin ();
  const caller *self = &this_caller ();
  double deadline = clock_time () + patience;
  auto is_over = [&] {
    while (left != awaited.rend () && left->is_done ())
      ++left;
    return left == awaited.rend () || clock_time () > deadline;
  };
  if (!is_over ())
    {
      lock.unlock ();
      while (!m_cores.help (self, std::ref (is_over)))
        sleep_until (lock, *left, deadline - clock_time ());
      lock.lock ();
    }
  return left == awaited.rend ();
}

void
task_graph::await_own_briefly (runtime_lock &lock, float patience)
{
  completion_list awaited;
  for (node *each : this_caller ().work.pending ())
    if (ends_by_itself (*each))
      awaited.push_back (each->handle ());
  await_briefly (lock, awaited, patience);
}

void
task_graph::await (runtime_lock &lock, completion_list awaited, site where,
                   const char *what)
{
  caller &self = this_caller ();
  awaited.erase (std::remove_if (awaited.begin (), awaited.end (),
                                 std::mem_fn (&completion::is_done)),
                 awaited.end ());
  for (completion each : awaited)
    {
      if (each.subject->is_open)
        each.subject->close ();
      if (each.subject->is_blocked ())
        self.awaited_holds.insert (self.awaited_holds.end (),
                                   each.subject->holds ().begin (),
                                   each.subject->holds ().end ());
    }

  int seconds = 0;
  for (;; notify (&observer::still_waiting, where, ++seconds))
    {
      /* Check for a deadlock on every round, since a thread may end without
         releasing what it has acquired.  */
      std::vector<caller *> visited;
      if (const node *stuck
          = find_endless_hold (self.awaited_holds, self, visited))
        fatal (where,
               "%s would block for ever, because of the 'acquire' at %s:%d; "
               "'release' that memory first",
               what, stuck->origin.file, stuck->origin.line);
      if (await_briefly (lock, awaited, 1000 * millisecond))
        break;
      on_stall ();
    }
  if (seconds > 0)
    notify (&observer::still_waiting, where, 0);
  self.awaited_holds.clear ();
  follow_for_sanitizer ();
}

/* Recycle every thread's finished nodes, and return the cost of the rest.  */
size_t
task_graph::recycle_all ()
{
  size_t cost = 0;
  for (caller *each = m_callers; each; each = each->next)
    {
      each->work.recycle ();
      cost += each->work.cost ();
    }
  return cost;
}

/* If pending work costs more than LIMIT, wait for some.  The result is how much
   may be added before the next look.  */
size_t
task_graph::limit_cost (runtime_lock &lock, size_t limit)
{
  size_t cost = recycle_all ();
  if (cost <= limit)
    return limit - cost;
  for (double last_progress = clock_time (); cost > limit / 4 * 3;)
    {
      /* Wait for the oldest quarter of each thread's work, by cost.  */
      completion_list awaited;
      for (caller *thread = m_callers; thread; thread = thread->next)
        {
          size_t wanted = thread->work.cost () / 4;
          for (node *each : thread->work.pending ())
            if (wanted > 0 && ends_by_itself (*each))
              {
                awaited.push_back (each->handle ());
                wanted -= std::min (wanted, each->cost);
              }
        }
      await_briefly (lock, awaited, patience_with_stuck_work);
      size_t before = std::exchange (cost, recycle_all ());
      if (cost < before)
        last_progress = clock_time ();
      else if (!is_progress_likely ()
               || clock_time () - last_progress > patience_with_running_work)
        {
          on_stall ();
          return concession;
        }
    }
  return limit - cost;
}

void
task_graph::throttle_slowly (runtime_lock &lock)
{
  caller &self = this_caller ();
  domain &own = self.work;
  own.recycle ();

  /* While the workers have more than they can take, this thread does better to
     run calls than to make more.  A short queue also stays in the caches.  */
  int workers = std::max (m_cores.worker_count (), 1);
  size_t window = usual_window (workers);
  if (own.pending ().size () > window && m_cores.has_backlog ())
    {
      size_t share = (own.pending ().size () - window * 3 / 4) / workers;
      lock.unlock ();
      m_cores.help (
          &self, [&] { return share-- == 0; }, false);
      lock.lock ();
      own.recycle ();
    }

  size_t limit = std::max (least_cost_limit, cost_limit_for_worker * workers);
  size_t cost = 0;
  for (caller *each = m_callers; each; each = each->next)
    cost += each->work.cost ();
  size_t room = cost <= limit ? limit - cost : limit_cost (lock, limit);
  self.next_cost = own.cost () + std::max (room, concession / 8);
  size_t count = own.pending ().size ();
  self.next_count = count + count / 4 + 32;
}

}
