/* Sharing short jobs among the cores, by work stealing.
   SPDX-License-Identifier: LGPL-2.1-or-later

   The executor has no threads.  StarPU's CPU workers come to it when StarPU has
   nothing for them, and a thread of the program comes while it waits.  As such
   a thread needs a core too, one worker stays asleep for as long as it is
   making calls or helping.

   No job is left waiting while all workers sleep.  Whoever pushes a job takes
   the queue's lock, and afterwards wakes a worker unless one is searching.  A
   worker stops counting as a searcher, and starts counting as a sleeper, before
   its last look at the queues, in which a lock that is held counts as a job.  A
   worker that finds a job, and leaves more behind, wakes others in its turn. So
   waking many workers costs the thread that made the calls one system call.  */

#ifndef STARPU_GCC_RUNTIME_CPU_EXECUTOR_H
#define STARPU_GCC_RUNTIME_CPU_EXECUTOR_H

#include "base/clock.h"
#include "cpu/job-queue.h"
#include "cpu/team.h"
#include "cpu/wait-queue.h"
#include "cpu/nested-queues.h"

#include <functional>
#include <sched.h>
#include <vector>

namespace starpu_gcc
{

/* A thread that has just had work is likely to get more, and spins this long
   before it sleeps.  */
constexpr float spinning_time = 300 * microsecond;

/* Spin for a moment.  Another thread may be waiting for this core.  */
inline void
relax (unsigned turn)
{
  if (turn % 64 == 63)
    sched_yield ();
#if defined __x86_64__
  __builtin_ia32_pause ();
#endif
}

class executor
{
public:
  explicit executor (size_t most_workers) : m_workers (most_workers) {}

  /* Prepare for COUNT workers to call `work'.  WITH_DEVICES, the workers must
     also poll StarPU's transfers, as nothing wakes them for those.  */
  void start (int count, bool with_devices);

  /* Have `work' return, and drop the jobs that are left.  */
  void stop ();

  int
  worker_count () const
  {
    return m_count;
  }

  /* How many threads are awake or helping.  */
  int
  active_threads () const
  {
    return m_count - m_idle.sleepers () + m_helpers;
  }

  /* Whether any job may be waiting for a thread.  */
  bool has_backlog () const;

  /* True if the program's threads have queued so many jobs that they should run
     a call themselves rather than queue another.  */
  bool
  is_saturated () const
  {
    return m_inbox.size () > jobs_to_saturate * m_count;
  }

  /* Schedule the job READY.  The first job that a finishing job submits runs
     next on the same thread, where its data is in the cache.  */
  void submit (job &ready);

  /* Schedule the nested call READY, through this thread's queue OWN.  */
  void
  submit (nested_queue &own, nested_job &ready)
  {
    nested.push (own, ready);
    recruit (1);
  }

  nested_queues nested;

  /* Help with a loop that takes no lock, until this thread IS_NEEDED_ELSEWHERE.
     The result is false if there was none.  */
  bool
  help_loop (const std::function<bool ()> &is_needed_elsewhere)
  {
    return m_inviting != 0 && join_team (nullptr, false, is_needed_elsewhere);
  }

  /* Run LOOP on this thread and on any that have no job.  Any thread may do so,
     in a job or a loop too.  */
  void parallel_for (shared_loop &loop);
  /* Likewise call BODY, which must not throw, with each number below COUNT.  */
  void parallel_for (size_t count, const std::function<void (size_t)> &body);

  /* On worker INDEX, which StarPU has no task for: run jobs, spin or sleep,
     until it is time to ask StarPU again.  */
  void work (int index);

  /* True if worker INDEX should run the executor's jobs before it takes another
     task from StarPU.  */
  bool defers_task (int index);

  /* Worker INDEX has taken a task from StarPU, which has READY tasks ready,
     counting that one.  */
  void note_task (int index, int ready);

  /* StarPU has a new task, which ANY_WORKER may take, or only certain ones.  */
  void announce_task (bool any_worker);

  /* Run jobs of the program's thread OWNER, on that thread, until IS_OVER
     returns true.  Return false on giving up for lack of jobs: after spinning
     for a while, or at once if SPINNING is false.  */
  bool help (const void *owner, const std::function<bool ()> &is_over,
             bool spinning = true);

  /* One of the program's threads is making or running calls until this
     TIME.  */
  void
  note_host (double time)
  {
    m_host_seen.store (time, std::memory_order_relaxed);
  }

  /* A thread of the program goes to sleep and frees a core, or if ASLEEP is
     false, has woken up.  */
  void note_host_asleep (bool asleep);

  /* The program's threads will help no more, as one of them exits.  */
  void do_without_hosts ();

private:
  struct worker
  {
    job_queue jobs;
    double idle_since = 0;
    /* The value of m_news when this worker last asked StarPU for a task.  */
    unsigned news_seen = 0;
    /* Whether its last work was a task of StarPU's.  */
    bool had_task = false;
  };

  static constexpr size_t jobs_to_saturate = 64;
  /* The most loops that can be shared at once.  A further loop runs on its own
     thread alone, since enough threads are busy by then.  */
  static constexpr int team_count = 64;

  void push (job &ready);
  void recruit (int count);
  int cores_for_hosts (bool is_one_calling) const;
  bool is_surplus (double now, int leaving) const;
  job *take (worker &self);
  job *take_for (const void *owner);
  bool run_jobs (worker &self);
  bool steal_nested ();
  bool search (worker &self, float duration);
  bool sleep (worker &self, double idle);
  bool
  has_work () const
  {
    return m_inviting != 0 || nested.has_jobs () || has_backlog ();
  }

  /* These are in loops.cc.  */
  team *take_team ();
  void update_invitation (team &changed);
  bool join_team (const team *ancestor, bool may_lock,
                  const std::function<bool ()> &is_needed_elsewhere);
  bool help_loops (worker &self);
  void await_helpers (team &own);

  static inline thread_local worker *own_worker;
  /* While this thread runs jobs, points to the slot for the job that it will
     run next.  Otherwise null.  */
  static inline thread_local job **own_next;

  std::vector<worker> m_workers;
  /* The queue of all threads that are not workers.  */
  job_queue m_inbox;
  wait_queue m_idle;
  team m_teams[team_count];
  alignas (64) std::atomic<int> m_count{ 0 };
  std::atomic<bool> m_has_devices{ false };
  std::atomic<bool> m_has_hosts{ true };
  /* Each of the following is written often, and so has its own cache line.
     m_news counts the announcements of StarPU's tasks.  */
  alignas (64) std::atomic<unsigned> m_news{ 0 };
  alignas (64) std::atomic<int> m_searchers{ 0 };
  /* A bit for each team whose loop has vacancies.  */
  alignas (64) std::atomic<uint64_t> m_inviting{ 0 };
  alignas (64) std::atomic<int> m_helpers{ 0 };
  std::atomic<int> m_hosts_asleep{ 0 };
  alignas (64) std::atomic<double> m_host_seen{ 0 };
};

}

#endif
