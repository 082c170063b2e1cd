/* The pending work of all the program's threads, and waiting for it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CPU_TASK_GRAPH_H
#define STARPU_GCC_RUNTIME_CPU_TASK_GRAPH_H

#include "base/biased-mutex.h"
#include "cpu/executor.h"
#include "cpu/grain.h"
#include "cpu/guard-cache.h"
#include "order/domain.h"
#include "process/surroundings.h"
#include "tasks/footprint.h"
#include "tasks/frames.h"

#include <deque>
#include <starpu.h>

namespace starpu_gcc
{

using runtime_lock = std::unique_lock<biased_mutex>;

/* What is kept for one of the program's threads.  It outlives the thread, as
   its calls may, and is then given to another.  */
struct caller
{
  explicit caller (uint64_t &last_serial) : work (last_serial)
  {
    work.first_kept = [this] { return failed.order (); };
  }

  /* Set the thread's pending flag and invalidate its guard cache, because it
     has new pending work.  */
  void
  arm_guards ()
  {
    starpu_gcc_pending |= STARPU_GCC_PENDING_CALLS;
    guards.forget_memory ();
    guards.drained = drain_depth::none;
  }

  domain work;
  grain_policy grain;
  /* The call that it is making, and whether it is running that itself, without
     the lock.  */
  footprint current;
  std::atomic<bool> is_running_current{ false };
  /* The serial number of the call that the thread is running, whether CURRENT
     or a deferred one, or 0.  */
  std::atomic<uint64_t> running{ 0 };
  /* The serial number of the latest call that started threads while it ran on
     this thread.  */
  std::atomic<uint64_t> threads_started_by{ 0 };
  /* The thread is throttled, and recycles finished nodes, once the number or
     the cost of its pending nodes exceeds these.  */
  size_t next_count = 0;
  size_t next_cost = 0;
  /* While it waits, the acquires that are in its way.  */
  completion_list awaited_holds;
  wait_queue asleep;
  /* The serial number of its latest deferred call, and of the latest before the
     innermost `try' block or `noexcept' function.  */
  uint64_t last_call = 0;
  uint64_t last_call_outside = 0;

  /* The thread's latest deferred call.  */
  completion latest;

  /* A variable that no pointer leads to and that receives results, with the
     latest delivery to it.  */
  struct private_variable
  {
    byte_range bytes;
    completion latest;
  };
  private_variable private_variables[32] = {};
  /* The heap blocks that it has freed while calls still used them, oldest
     first: the node that frees each, and its size; and their total size.  */
  std::deque<std::pair<completion, size_t>> held_blocks;
  size_t held_bytes = 0;
  /* Whether an acquire may have held back any of its pending calls.  */
  bool has_held_calls = false;
  guard_cache guards;

  /* The remaining members need no lock.  Workers leave side effects and
     exceptions in EFFECTS and FAILED, for the thread's next wait to
     collect.  */
  side_effects effects;
  earliest_failure failed;

  std::atomic<bool> has_exited{ false };
  caller *next = nullptr;
};

/* The host's use of registered memory, from `acquire' to `release'.  */
class hold final : public node
{
public:
  hold () { is_hold = true; }

  caller *holder = nullptr;
  /* This is done once the uses before the acquire are.  */
  completion grant;
  /* Whether the acquire has returned.  */
  bool is_in_force = false;
  /* Whether it only mirrors the program's own starpu_data_acquire.  */
  bool is_starpus = false;
  /* The handles that were acquired from StarPU for this acquire.  */
  std::vector<starpu_data_handle_t> handles;
};

class task_graph
{
public:
  explicit task_graph (executor &cores) : m_cores (cores) {}

  /* The runtime's lock.  It guards all the state that the program's threads
     share, and so everything here.  Workers never take it.  */
  biased_mutex mutex;

  /* What to do when nothing has ended for a long time, and whether something is
     under way that may yet end.  */
  std::function<void ()> on_stall;
  std::function<bool ()> is_progress_likely;

  /* This thread's record, or null if it has none.  This needs no lock.  */
  static inline thread_local caller *own_caller;

  caller &
  this_caller ()
  {
    return own_caller ? *own_caller : add_caller ();
  }

  /* The first of all the records.  This needs no lock either.  */
  caller *
  callers () const
  {
    return m_callers;
  }

  /* Begin a node of this thread's, from POOL and for WHERE.  */
  template <typename Node, typename... Arguments>
  Node &
  create (node_pool<Node> &pool, site where, Arguments &...arguments)
  {
    return this_caller ().work.add (pool.take (arguments...), where);
  }

  /* Allocate a serial number, which is a position in call order, for a call
     that has no node.  */
  uint64_t
  next_serial ()
  {
    return ++m_last_serial;
  }

  /* Note that USER makes ACCESSES.  The result is what it must follow, in this
     thread's domain and the others', and lasts until the next use of this.  */
  completion_list &record (node &user, const access_list &accesses);

  /* Whether all nodes are done.  */
  bool
  is_idle ()
  {
    for (caller *each = m_callers; each; each = each->next)
      if (!each->work.is_idle ())
        return false;
    return true;
  }

  /* Whether a new USE must follow something.  */
  bool conflicts_with (const byte_access &use);

  /* The nodes that a new USE must follow.  Unless WITH_HOLDS is set, an acquire
     counts only until it is granted, and not until it is released.  */
  completion_list users_of (const byte_access &use, bool with_holds);

  /* Whether a wait of this thread's covers WORK, which is in THREAD's domain. A
     thread finishes its calls before it synchronises with another, but for
     those that an acquire held back.  */
  static bool
  is_own_concern (const caller &thread, const node &work)
  {
    return &thread == own_caller || thread.has_exited
           || !work.holds ().empty ();
  }

  /* The nodes that USE must follow and for which is_own_concern holds.  */
  completion_list own_users_of (const byte_access &use);

  /* The unfinished nodes other than acquires.  Nodes that an acquire blocks are
     included only WITH_BLOCKED.  The result is valid until the next call of
     this function or of `record'.  */
  completion_list &unfinished (bool with_blocked, bool of_all_threads = true);

  /* Whether a wait of this thread's would have nothing to wait for.  */
  bool is_own_work_done ();

  /* Count all nodes as done, after showing them to VISIT.  */
  void abandon (const std::function<void (node &)> &visit);

  /* The rest release LOCK while they wait, and may run this thread's calls.  */

  /* Wait until ACCESSES conflict with no call that another of the program's
     threads is itself running.  The result is false if such a call has started
     this thread, and so cannot be waited for.  */
  bool await_running_calls (runtime_lock &lock, const access_list &accesses);

  /* Wait for AWAITED.  If that would be for ever, report that WHAT, at WHERE,
     is stuck.  */
  void await (runtime_lock &lock, completion_list awaited, site where,
              const char *what);

  /* Wait for AWAITED, but for PATIENCE at most, and tell whether it is done. */
  bool await_briefly (runtime_lock &lock, const completion_list &awaited,
                      float patience);

  /* As await_briefly, for this thread's pending nodes that are neither open nor
     blocked by an acquire.  */
  void await_own_briefly (runtime_lock &lock, float patience);

  /* Keep this thread from getting too far ahead of its work.  */
  void
  throttle (runtime_lock &lock)
  {
    const caller &self = this_caller ();
    if (self.work.pending ().size () > self.next_count
        || self.work.cost () > self.next_cost)
      throttle_slowly (lock);
  }

private:
  /* A node that wakes a thread.  */
  struct alarm final : node
  {
    caller *sleeper = nullptr;

    bool
    start () override
    {
      sleeper->asleep.wake ();
      return true;
    }
  };

  caller &add_caller ();

  void sleep_until (runtime_lock &lock, completion awaited, double duration);
  size_t recycle_all ();
  size_t limit_cost (runtime_lock &lock, size_t limit);
  void throttle_slowly (runtime_lock &lock);

  executor &m_cores;
  std::atomic<caller *> m_callers{ nullptr };
  uint64_t m_last_serial = 0;
  /* Reused, to avoid allocating.  */
  completion_list m_found;
  node_pool<alarm> m_alarms;
};

}

#endif
