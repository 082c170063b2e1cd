/* The calls that tasks have made, while they wait for a thread.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Each thread has a queue.  It takes its own calls back in their order, and
   other threads steal the oldest, which tend to be the largest.  A thread that
   runs a sequential clone queues nothing, so one that finds no work asks for
   some, by clearing the other's starpu_gcc_in_order.  */

#ifndef STARPU_GCC_RUNTIME_CPU_NESTED_QUEUES_H
#define STARPU_GCC_RUNTIME_CPU_NESTED_QUEUES_H

#include "cpu/wait-queue.h"
#include "base/spin-lock.h"
#include "base/clock.h"

#include <algorithm>
#include <deque>

namespace starpu_gcc
{

/* A running task, and the one that called it.  */
struct lineage
{
  lineage *parent = nullptr;
  size_t depth = 0;

  /* A skip pointer to a more distant ancestor.  With these, any ancestor is
     reached in a logarithmic number of steps.  */
  const lineage *jump = nullptr;

  void set_parent (lineage *caller);
  bool descends_from (const lineage &ancestor) const;
};

class nested_job
{
public:
  /* Run it on a thread that had nothing else to do.  It may be gone once this
     returns.  */
  virtual void run_stolen () = 0;

  lineage *parent = nullptr;

protected:
  ~nested_job () = default;
};

/* One thread's queue of nested calls.  It is never freed, and is reused by
   another thread once it is closed.  */
class alignas (64) nested_queue
{
public:
  size_t
  size () const
  {
    return m_size.load (std::memory_order_relaxed);
  }

  /* Where its thread sleeps while a task waits for its calls.  */
  wait_queue asleep;

  /* The nanoseconds that thieves have found its calls to be worth.  */
  std::atomic<int64_t> earned{ 0 };

private:
  friend class nested_queues;

  spin_lock m_lock;
  std::deque<nested_job *> m_jobs;
  std::atomic<size_t> m_size{ 0 };
  /* Its thread's starpu_gcc_in_order, or null if no thread has it.  */
  unsigned char *m_order = nullptr;
  nested_queue *m_next = nullptr;
};

class nested_queues
{
public:
  /* A queue for the calling thread, until it closes that.  LAST is the one that
     it has had before, or null.  */
  nested_queue &open (nested_queue *last);
  void close (nested_queue &own);

  void push (nested_queue &own, nested_job &ready);

  /* The oldest job in OWN that PARENT has made, or null.  */
  nested_job *take_back (nested_queue &own, const lineage &parent);

  /* Steal an old job from some queue, or return null.  A task that is WAITING
     gets only its own descendants, as any other job might need a lock that it
     holds.  */
  nested_job *steal (const lineage *waiting);

  /* Have the threads that run sequential clones come to the runtime.  */
  void ask_for_work ();

  /* Whether a thread has asked shortly before time NOW.  */
  bool
  is_wanted (double now) const
  {
    return now - m_asked.load (std::memory_order_relaxed) < 300 * microsecond;
  }

  bool
  has_jobs () const
  {
    return m_jobs > 0;
  }

  /* Whether any task is making calls.  */
  bool
  is_in_use () const
  {
    return m_open.load (std::memory_order_relaxed) > 0;
  }

private:
  template <typename Test>
  nested_job *take (nested_queue &from, Test suits, bool is_thorough);

  std::atomic<nested_queue *> m_queues{ nullptr };
  alignas (64) std::atomic<int> m_jobs{ 0 };
  alignas (64) std::atomic<int> m_open{ 0 };
  std::atomic<double> m_asked{ 0 };
};

}

#endif
