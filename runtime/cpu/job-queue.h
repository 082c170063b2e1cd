/* Work that is ready for any core, and the queues that it waits in.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CPU_JOB_QUEUE_H
#define STARPU_GCC_RUNTIME_CPU_JOB_QUEUE_H

#include "base/spin-lock.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace starpu_gcc
{

class job
{
public:
  /* Run the job.  The object may be destroyed or reused before this
     returns.  */
  virtual void run () = 0;

  /* The only thread of the program that may run this job while it waits, or
     null if any may.  Another thread might hold a lock that the job takes.  */
  const void *owner = nullptr;

protected:
  ~job () = default;
};

class alignas (64) job_queue
{
public:
  void
  push (job *const *jobs, size_t count)
  {
    std::lock_guard<spin_lock> guard (m_lock);
    for (size_t i = 0; i < count; i++)
      m_jobs.push_back (jobs[i]);
    m_size.store (m_jobs.size (), std::memory_order_relaxed);
  }

  /* Move the older half of the jobs to TAKEN, but no more than MOST.  The
     result is how many.  */
  size_t
  take_oldest (job **taken, size_t most)
  {
    if (size () == 0)
      return 0;
    std::lock_guard<spin_lock> guard (m_lock);
    size_t count = std::min (most, (m_jobs.size () + 1) / 2);
    for (size_t i = 0; i < count; i++, m_jobs.pop_front ())
      taken[i] = m_jobs.front ();
    m_size.store (m_jobs.size (), std::memory_order_relaxed);
    if (most == 1 && !m_jobs.empty ())
      prefetch (m_jobs.front ());
    return count;
  }

  /* Take the NEWEST job or the oldest, if the thread OWNER may run it.  */
  job *
  take_for (const void *owner, bool newest)
  {
    if (size () == 0)
      return nullptr;
    std::lock_guard<spin_lock> guard (m_lock);
    job *taken = m_jobs.empty () ? nullptr
                 : newest        ? m_jobs.back ()
                                 : m_jobs.front ();
    if (!taken || (taken->owner && taken->owner != owner))
      return nullptr;
    newest ? m_jobs.pop_back () : m_jobs.pop_front ();
    m_size.store (m_jobs.size (), std::memory_order_relaxed);
    return taken;
  }

  size_t
  size () const
  {
    return m_size.load (std::memory_order_relaxed);
  }

  /* This is false only if there is no job, and no push has begun.  */
  bool
  may_have_job () const
  {
    return m_lock.is_locked () || size () > 0;
  }

private:
  /* Prefetch the lines on both sides of NEXT.  A job is a base class in the
     middle of a larger object, which another core has just written.  */
  static void
  prefetch (const job *next)
  {
    for (int line = -3; line <= 3; line++)
      __builtin_prefetch (reinterpret_cast<const char *> (next) + 64 * line);
  }

  spin_lock m_lock;
  std::atomic<size_t> m_size{ 0 };
  std::deque<job *> m_jobs;
};

}

#endif
