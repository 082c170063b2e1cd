/* Sharing short jobs among the cores, by work stealing.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/executor.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* A worker that runs jobs checks for StarPU's tasks this often.  */
constexpr float time_slice = 200 * microsecond;

/* A spinning worker polls StarPU this often, for tasks that are not
   announced.  */
constexpr float polling_period = 50 * microsecond;

/* A sleeping worker polls StarPU after at most longest_sleep.  With many
   workers, or with devices, the limit is instead set so that about one worker
   wakes in each shared_sleep.  */
constexpr float longest_sleep = 50 * millisecond;
constexpr float shared_sleep = 2 * millisecond;

/* While tasks make nested calls, some sleeping worker wakes about this often to
   ask for work.  The period grows as the workers stay idle.  */
constexpr float asking_period = 200 * microsecond;

/* A thread that has made no call for this long may be off its core.  */
constexpr float host_absence = 30 * microsecond;

/* Stealing many jobs at once shares out the cost of the queue's cache
   lines.  */
constexpr size_t most_stolen = 32;

}

void
executor::start (int count, bool with_devices)
{
  assert (static_cast<size_t> (count) <= m_workers.size ());
  m_has_devices = with_devices;
  m_count = count;
}

void
executor::stop ()
{
  int count = m_count.exchange (0);
  announce_task (false);
  job *dropped[most_stolen];
  for (int i = -1; i < count; i++)
    while ((i < 0 ? m_inbox : m_workers[i].jobs)
               .take_oldest (dropped, most_stolen))
      ;
}

bool
executor::has_backlog () const
{
  return m_inbox.may_have_job ()
         || std::any_of (
             m_workers.begin (), m_workers.begin () + m_count,
             [] (const worker &each) { return each.jobs.may_have_job (); });
}

/* The number of workers that should leave their cores to the program's threads.
   IS_ONE_CALLING says that one of those threads is making calls.  */
int
executor::cores_for_hosts (bool is_one_calling) const
{
  if (!m_has_hosts)
    return 0;
  return std::max<int> (m_helpers,
                        is_one_calling && m_count > 1 && m_hosts_asleep == 0);
}

/* Whether, as of NOW, too many workers are awake.  The calling one counts as
   awake, even if it is LEAVING to sleep.  */
bool
executor::is_surplus (double now, int leaving = 0) const
{
  int sleepers = m_idle.sleepers () - leaving;
  return sleepers < cores_for_hosts (
             sleepers == 0
             && now - m_host_seen.load (std::memory_order_relaxed)
                    < host_absence);
}

/* There are jobs.  Wake up to COUNT workers, unless one is on its way.  */
void
executor::recruit (int count)
{
  int spare = m_idle.sleepers () - cores_for_hosts (true);
  if (spare > 0 && m_searchers == 0 && m_idle.waking () == 0)
    m_idle.wake (std::min (count, spare));
}

void
executor::push (job &ready)
{
  job *pushed = &ready;
  (own_worker ? own_worker->jobs : m_inbox).push (&pushed, 1);
  recruit (1);
}

void
executor::submit (job &ready)
{
  if (own_next && !*own_next)
    *own_next = &ready;
  else
    push (ready);
}

job *
executor::take (worker &self)
{
  job *taken[most_stolen];
  size_t count = self.jobs.take_oldest (taken, 1);
  if (count == 0)
    count = m_inbox.take_oldest (taken, most_stolen);
  size_t own = &self - m_workers.data ();
  for (size_t i = 1, workers = m_count; count == 0 && i < workers; i++)
    count
        = m_workers[(own + i) % workers].jobs.take_oldest (taken, most_stolen);
  if (count == 0)
    return nullptr;
  if (count > 1)
    self.jobs.push (taken + 1, count - 1);
  if (m_idle.sleepers () > 1 && has_backlog ())
    m_idle.wake (std::min (2 - m_searchers - m_idle.waking (),
                           m_idle.sleepers () - cores_for_hosts (true)));
  return taken[0];
}

job *
executor::take_for (const void *owner)
{
  /* Workers take the oldest.  In a loop of short steps each call then goes to
     the same core every time, and finds its data there.  */
  job *taken = m_inbox.take_for (
      owner, m_inbox.size () <= 2 * static_cast<size_t> (m_count));
  for (int i = 0; !taken && i < m_count; i++)
    taken = m_workers[i].jobs.take_for (owner, true);
  return taken;
}

/* Run jobs until there are none, or StarPU may have a task.  The result is
   false if there was none to begin with.  */
bool
executor::run_jobs (worker &self)
{
  job *next = take (self);
  if (!next)
    return false;
  own_next = &next;
  for (double end = clock_time () + time_slice; next;)
    {
      std::exchange (next, nullptr)->run ();
      if (m_idle.sleepers () < cores_for_hosts (false)
          || m_news != self.news_seen)
        break;
      if (double now = clock_time (); now > end)
        {
          /* The program's thread may have left its core unused.  */
          if (m_idle.sleepers () > 0 && !is_surplus (now, 1) && has_backlog ())
            m_idle.wake (1);
          if (!next)
            break;
          end = now + time_slice;
        }
      if (!next)
        next = take (self);
    }
  own_next = nullptr;
  if (next)
    push (*next);
  return true;
}

/* Run a call that a task has made.  If there is none, ask for some.  */
bool
executor::steal_nested ()
{
  nested_job *stolen = nested.steal (nullptr);
  if (!stolen)
    {
      nested.ask_for_work ();
      return false;
    }
  if (nested.has_jobs ())
    m_idle.wake (std::min (2 - m_searchers - m_idle.waking (),
                           m_idle.sleepers () - cores_for_hosts (true)));
  stolen->run_stolen ();
  return true;
}

/* Spin for DURATION, or until StarPU has news.  The result is true if there may
   be a job.  */
bool
executor::search (worker &self, float duration)
{
  ++m_searchers;
  double end = clock_time () + duration;
  bool is_found;
  for (unsigned turn = 0; !(is_found = has_work ()) && m_news == self.news_seen
                          && clock_time () < end;
       turn++)
    relax (turn);
  --m_searchers;
  return is_found;
}

/* Sleep, after having been idle for IDLE nanoseconds.  Return false if the
   sleep timed out.  */
bool
executor::sleep (worker &self, double idle)
{
  double shared = shared_sleep * static_cast<float> (m_count);
  double duration = m_has_devices
                        ? std::min (idle / 8 + polling_period, shared)
                        : std::min (4 * idle + shared_sleep,
                                    std::max<double> (longest_sleep, shared));
  /* Only a thread that is awake can ask a task for work.  */
  if (nested.is_in_use ())
    duration = std::min (duration, (asking_period + idle / 16)
                                       * (m_idle.sleepers () + 1));
  return m_idle.sleep (duration, [&] {
    return m_news == self.news_seen
           && (is_surplus (clock_time (), 1) || !has_work ());
  });
}

void
executor::work (int index)
{
  worker &self = *(own_worker = &m_workers[index]);
  for (bool is_needed = true; is_needed && m_count > 0;)
    {
      double now = clock_time ();
      if (self.idle_since == 0)
        self.idle_since = now;
      double idle = now - self.idle_since;
      bool may_run = !is_surplus (now);
      if (may_run && (run_jobs (self) || help_loops (self) || steal_nested ()))
        {
          self.idle_since = 0;
          self.had_task = false;
          is_needed = clock_time () - now < time_slice;
        }
      else if (idle < spinning_time && self.had_task)
        {
          /* The worker has just run a StarPU task, so poll StarPU often.  Its
             next task may be waiting for data, or more may be coming.  */
          sched_yield ();
          is_needed = may_run && search (self, static_cast<float> (idle / 8));
        }
      else if (idle < spinning_time && may_run)
        is_needed = search (self, polling_period);
      else if ((is_needed = sleep (self, idle)))
        self.idle_since = clock_time () - spinning_time + polling_period;
      is_needed = is_needed && m_news == self.news_seen;
    }
  self.news_seen = m_news;
}

bool
executor::defers_task (int index)
{
  worker &self = m_workers[index];
  if (!self.had_task || !has_backlog ())
    return false;
  /* Make the worker see unread news, so that it returns to StarPU for the
     deferred task instead of sleeping.  */
  self.had_task = false;
  self.news_seen = m_news - 1;
  return true;
}

void
executor::note_task (int index, int ready)
{
  worker &self = *(own_worker = &m_workers[index]);
  self.idle_since = 0;
  self.had_task = true;
  if (m_idle.sleepers () == 0)
    return;
  if (int unclaimed = ready - (m_count - m_idle.sleepers ()); unclaimed > 0)
    m_idle.wake (std::min (unclaimed, 2));
  else if (has_backlog ())
    recruit (1);
}

void
executor::announce_task (bool any_worker)
{
  ++m_news;
  if (!any_worker)
    m_idle.wake ();
  else if (m_searchers == 0 && m_idle.waking () == 0)
    m_idle.wake (1);
}

bool
executor::help (const void *owner, const std::function<bool ()> &is_over,
                bool spinning)
{
  ++m_helpers;
  job *next = nullptr;
  own_next = &next;
  bool has_ended;
  double idle_since = 0;
  for (unsigned turn = 0; !(has_ended = is_over ()); turn++)
    {
      if (next && next->owner && next->owner != owner)
        push (*std::exchange (next, nullptr));
      if (next || (next = take_for (owner)))
        {
          std::exchange (next, nullptr)->run ();
          idle_since = 0;
          continue;
        }
      if (m_inviting != 0 && spinning && join_team (nullptr, false, [&] {
            return is_over () || has_backlog ();
          }))
        {
          idle_since = 0;
          continue;
        }
      double now = clock_time ();
      if (idle_since == 0)
        idle_since = now;
      /* If no worker is asleep, this thread is taking a worker's core, so it
         gives up sooner.  */
      if (!spinning
          || now - idle_since
                 > (m_idle.sleepers () > 0 ? spinning_time : host_absence))
        break;
      relax (turn);
    }
  own_next = nullptr;
  note_host (clock_time ());
  --m_helpers;
  if (next)
    push (*next);
  else if (m_idle.sleepers () > cores_for_hosts (true) && has_work ())
    recruit (1);
  return has_ended;
}

void
executor::note_host_asleep (bool asleep)
{
  m_hosts_asleep += asleep ? 1 : -1;
  if (asleep && has_work ())
    recruit (1);
}

void
executor::do_without_hosts ()
{
  m_has_hosts = false;
  m_idle.wake ();
}

}
