/* The calls that tasks have made, while they wait for a thread.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/nested-queues.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

namespace
{

/* The oldest of JOBS if it SUITS; or else the oldest that does among the
   newest, which are those of the innermost tasks.  */
template <typename Test>
std::deque<nested_job *>::iterator
find_job (std::deque<nested_job *> &jobs, Test suits)
{
  constexpr size_t most_tried = 64;
  if (jobs.empty () || suits (jobs.front ()))
    return jobs.begin ();
  return std::find_if (
      jobs.end ()
          - static_cast<ptrdiff_t> (std::min (jobs.size () - 1, most_tried)),
      jobs.end (), suits);
}

}

void
lineage::set_parent (lineage *caller)
{
  parent = caller;
  depth = caller ? caller->depth + 1 : 0;
  const lineage *next = caller ? caller->jump : this;
  /* Skew-binary skip pointers: if the parent's jump and the one after it have
     equal lengths, this jump spans both.  Otherwise it leads to the parent.  */
  jump = !caller
                 || caller->depth - next->depth
                        == next->depth - next->jump->depth
             ? (caller ? next->jump : this)
             : caller;
}

bool
lineage::descends_from (const lineage &ancestor) const
{
  const lineage *each = this;
  while (each->depth > ancestor.depth)
    each = each->jump->depth >= ancestor.depth ? each->jump : each->parent;
  return each == &ancestor;
}

nested_queue &
nested_queues::open (nested_queue *last)
{
  ++m_open;
  auto claim = [] (nested_queue &each) {
    std::lock_guard<spin_lock> guard (each.m_lock);
    if (each.m_order)
      return false;
    each.m_order = &starpu_gcc_in_order;
    return true;
  };
  if (last && claim (*last))
    return *last;
  for (nested_queue *each = m_queues; each; each = each->m_next)
    if (claim (*each))
      return *each;

  auto *added = new nested_queue;
  claim (*added);
  added->m_next = m_queues;
  while (!m_queues.compare_exchange_weak (added->m_next, added))
    ;
  return *added;
}

void
nested_queues::close (nested_queue &own)
{
  --m_open;
  std::lock_guard<spin_lock> guard (own.m_lock);
  own.m_order = nullptr;
}

void
nested_queues::push (nested_queue &own, nested_job &ready)
{
  std::lock_guard<spin_lock> guard (own.m_lock);
  own.m_jobs.push_back (&ready);
  own.m_size.store (own.m_jobs.size (), std::memory_order_relaxed);
  ++m_jobs;
}

template <typename Test>
nested_job *
nested_queues::take (nested_queue &from, Test suits, bool is_thorough)
{
  if (from.size () == 0)
    return nullptr;
  std::lock_guard<spin_lock> guard (from.m_lock);
  auto found = find_job (from.m_jobs, suits);
  if (found == from.m_jobs.end () && is_thorough)
    found = std::find_if (from.m_jobs.begin (), from.m_jobs.end (), suits);
  if (found == from.m_jobs.end ())
    return nullptr;
  nested_job *taken = *found;
  from.m_jobs.erase (found);
  from.m_size.store (from.m_jobs.size (), std::memory_order_relaxed);
  --m_jobs;
  return taken;
}

nested_job *
nested_queues::take_back (nested_queue &own, const lineage &parent)
{
  auto is_own = [&] (nested_job *each) { return each->parent == &parent; };
  /* Search the whole queue.  No other thread is bound to steal these jobs, so
     missing one could hang the parent.  */
  return take (own, is_own, true);
}

nested_job *
nested_queues::steal (const lineage *waiting)
{
  /* The job that is nearest to its root is likely to be the largest.  */
  auto suits = [=] (nested_job *each) {
    return !waiting || each->parent->descends_from (*waiting);
  };
  nested_queue *best = nullptr;
  size_t least_depth = SIZE_MAX;
  for (nested_queue *queue = m_queues; queue && has_jobs ();
       queue = queue->m_next)
    if (queue->size () > 0)
      {
        std::lock_guard<spin_lock> guard (queue->m_lock);
        auto found = find_job (queue->m_jobs, suits);
        if (found != queue->m_jobs.end ()
            && (*found)->parent->depth < least_depth)
          std::tie (best, least_depth)
              = std::pair (queue, (*found)->parent->depth);
      }
  return best ? take (*best, suits, false) : nullptr;
}

void
nested_queues::ask_for_work ()
{
  if (is_in_use ())
    m_asked.store (clock_time (), std::memory_order_relaxed);
  for (nested_queue *queue = m_queues; queue && is_in_use ();
       queue = queue->m_next)
    {
      std::lock_guard<spin_lock> guard (queue->m_lock);
      unsigned char sequential = STARPU_GCC_SEQUENTIAL;
      if (queue->m_order
          && __atomic_load_n (queue->m_order, __ATOMIC_RELAXED) == sequential)
        __atomic_compare_exchange_n (queue->m_order, &sequential,
                                     STARPU_GCC_SHARED, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
    }
}

}

__thread unsigned char starpu_gcc_in_order;
