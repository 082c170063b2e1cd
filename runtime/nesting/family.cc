/* A running task, and the calls that it has made.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "nesting/family.h"
#include "base/events.h"

#include <pthread.h>

namespace starpu_gcc
{

namespace
{

/* Once its thread has so many children, a task waits for the older half of its
   own.  */
constexpr size_t most_children = 1 << 15;

/* A lower limit, for when each new child must be compared with all of its
   siblings.  */
constexpr size_t most_children_compared = 256;

/* With at most this many children, retire_finished scans them all.  */
constexpr size_t few_children = 16;

/* The most child records that a thread keeps for reuse.  */
constexpr size_t most_spare_children = 1024;

/* A task that waits asks for work this often, and spins this long before it
   sleeps.  */
constexpr float waiting_period = 50 * microsecond;
constexpr float longest_spin = 100 * microsecond;

/* The call that this thread runs for another task.  */
struct position
{
  family *parent;
  uint64_t order;
};

thread_local position own_position;
thread_local nesting_thread *own_record;

/* This thread's record.  A pthread key frees it, because keys' destructors run
   after those of thread-locals, which may still call tasks.  */
nesting_thread &
this_thread ()
{
  static const pthread_key_t key = [] {
    pthread_key_t made;
    pthread_key_create (
        &made, [] (void *) { delete std::exchange (own_record, nullptr); });
    return made;
  }();
  if (!own_record)
    pthread_setspecific (key, own_record = new nesting_thread);
  return *own_record;
}

template <typename T, typename... Arguments>
std::unique_ptr<T>
take_spare (std::vector<std::unique_ptr<T>> &spare, Arguments &...arguments)
{
  if (spare.empty ())
    return std::make_unique<T> (arguments...);
  std::unique_ptr<T> taken = std::move (spare.back ());
  spare.pop_back ();
  return taken;
}

bool
any_conflicts (const access_list &accesses, const byte_access &use)
{
  return std::any_of (
      accesses.begin (), accesses.end (),
      [&] (const byte_access &each) { return each.conflicts_with (use); });
}

bool
is_in_way (const child &pending, const byte_access &use)
{
  return (!pending.destination.to.empty ()
          && pending.destination.access ().overlaps (use))
         || any_conflicts (pending.accesses, use);
}

}

family &
child::owner () const
{
  return *static_cast<family *> (parent);
}

void
child::run (bool is_idle)
{
  family &kin = owner ();
  uint64_t failed = kin.failed.order ();
  position outer = std::exchange (own_position, { &kin, order });
  auto work = [&] {
    observed_run timer (notify (&observer::nested_call_made,
                                *implementation->task, where, is_idle));
    failure thrown = run_implementation (
        *implementation, arguments.packed,
        native_sizes.empty () ? nullptr : native_sizes.data (), where,
        STARPU_GCC_SHARED, relay);
    has_succeeded = !thrown.exception;
    if (!has_succeeded)
      kin.failed.offer (std::move (thrown), order);
  };
  /* Skip the call if an earlier sibling has thrown or is exiting.  An exception
     from before the call's `try' block does not count, as it cannot be rethrown
     inside that block.  */
  if ((failed > order || failed <= last_outside) && kin.m_exiting > order)
    kin.effects.run (of_caller, order, where, 1, std::ref (work));
  destroy_objects (objects, *implementation, where);
  own_position = outer;
  kin.finish (*this);
}

void
child::run_stolen ()
{
  running_call_mark mark (owner ().m_root_order);
  nested_queue &victim = *owner ().m_queue;
  double start = clock_time ();
  run (true);
  victim.earned
      += static_cast<int64_t> (spawn_policy::refund (clock_time () - start));
}

family &
family::open (executor &cores)
{
  if (family *found = own ())
    return *found;
  nesting_thread &self = this_thread ();
  if (self.depth++ == 0)
    {
      self.queue = &cores.nested.open (self.queue);
      self.guards.is_code_checked = false;
    }
  family &opened = *take_spare (self.spare_families, cores).release ();
  opened.m_thread = &self;
  opened.m_queue = self.queue;
  opened.set_parent (own_position.parent);
  opened.m_order = own_position.order;
  opened.m_root_order = opened.parent ? own_position.parent->m_root_order
                                      : running_call_mark::own_order ();
  opened.last_call = opened.last_outside = 0;
  opened.is_offering = false;
  own_thread.innermost->children = &opened;
  return opened;
}

failure
family::close ()
{
  entry entered;
  failure earliest = take_failure ();
  effects.receive (true);
  own_thread.innermost->children = nullptr;
  if (--m_thread->depth == 0)
    m_cores.nested.close (*m_queue);
  m_thread->spare_families.emplace_back (this);
  return earliest;
}

void
family::drop_later_calls ()
{
  for (position each = own_position; each.parent;
       each
       = { static_cast<family *> (each.parent->parent), each.parent->m_order })
    each.parent->m_exiting
        = std::min (each.parent->m_exiting.load (), each.order);
}

void
family::arm_guards ()
{
  starpu_gcc_pending |= STARPU_GCC_PENDING_CALLS;
  m_thread->guards.forget_memory ();
}

void
family::settle_older_half ()
{
  uint64_t last
      = has_pending () ? m_children[m_children.size () / 2]->order : 0;
  settle_where ([=] (const child &each) { return each.order <= last; });
}

child &
family::add_child (site where)
{
  if (m_thread->children >= most_children)
    settle_older_half ();
  m_thread->children++;
  child &added
      = *m_children.emplace_back (take_spare (m_thread->spare_children));
  added.parent = this;
  added.where = where;
  added.order = ++last_call;
  added.last_outside = last_outside;
  added.destination = {};
  added.accesses.clear ();
  added.has_succeeded = false;
  added.is_done.store (false, std::memory_order_relaxed);
  arm_guards ();
  return added;
}

void
family::observe_current () const
{
  if (has_pending () && m_children.back ()->implementation)
    notify (&observer::sibling_made, current,
            *m_children.back ()->implementation->task,
            m_children.back ()->accesses);
}

void
family::offer (const starpu_gcc_implementation &implementation,
               std::unique_ptr<kept_objects> objects, starpu_gcc_relay *relay)
{
  /* Only the parent's thread delivers results, so the new child cannot have an
     edge from a delivery.  Wait now for the results that it uses.  */
  const access_list &accesses = current.accesses;
  if (std::any_of (accesses.begin (), accesses.end (),
                   [this] (const byte_access &use) {
                     return m_shared_results.may_overlap (use.range);
                   }))
    settle_where ([&] (const child &each) {
      return !each.destination.to.empty () && each.destination.variable.empty ()
             && any_conflicts (accesses,
                               { each.destination.to, STARPU_GCC_WRITE });
    });
  bool may_follow = std::any_of (
      accesses.begin (), accesses.end (),
      [this] (const byte_access &use) { return may_conflict (use); });
  if (may_follow && m_children.size () > most_children_compared)
    settle_older_half ();

  child &made = add_child (current.where);
  made.implementation = &implementation;
  made.relay = relay;
  made.objects = std::move (objects);
  made.of_caller = surroundings::of_this_thread ();
  made.native_sizes = current.native_sizes;
  made.arguments.take (current);
  made.arguments.keep_inputs (current, [this] (const byte_access &use) {
    return !conflicts_with (use);
  });
  made.result.receive (*current.task, made.arguments.packed, made.where);
  m_undelivered = current.task->result ? &made : nullptr;

  for (const byte_access &use : accesses)
    {
      m_used.add (use.range);
      if (use.writes () || use.has_flag (STARPU_GCC_IS_ATOMIC))
        m_written.add (use.range);
    }

  bool is_ready;
  {
    std::lock_guard<spin_lock> guard (m_lock);
    if (may_follow)
      for (const std::unique_ptr<child> &each : m_children)
        if (!each->is_done.load (std::memory_order_relaxed)
            && std::any_of (each->accesses.begin (), each->accesses.end (),
                            [&] (const byte_access &use) {
                              return any_conflicts (current.accesses, use);
                            }))
          {
            each->successors.push_back (&made);
            made.unmet++;
          }
    made.accesses.swap (current.accesses);
    is_ready = made.unmet == 0;
  }
  publish_to_sanitizer ();
  if (is_ready)
    m_cores.submit (*m_queue, made);
}

bool
family::run_here (const starpu_gcc_implementation &implementation, void *packed,
                  const int64_t *sizes, site where, starpu_gcc_order order)
{
  m_undelivered = nullptr;
  position outer = std::exchange (own_position, { this, ++last_call });
  observed_run timer (
      notify (&observer::nested_call_made, *implementation.task, where, false));
  failure thrown
      = run_implementation (implementation, packed, sizes, where, order);
  own_position = outer;
  m_thread->guards.forget_memory ();
  if (!thrown.exception)
    return true;
  failed.offer (std::move (thrown), last_call);
  return false;
}

void
family::note_destination (child &made, const delivery &to)
{
  made.destination = to;
  if (!to.to.empty ())
    (to.variable.empty () ? m_shared_results : m_private_results).add (to.to);
  arm_guards ();
}

void
family::deliver (const void *value, const delivery &to)
{
  if (m_undelivered)
    return note_destination (*std::exchange (m_undelivered, nullptr), to);
  if (to.to.empty () || !conflicts_with (to.access ()))
    return to.apply (value);

  child &kept = add_child ({});
  kept.implementation = nullptr;
  kept.result.keep (value, to);
  note_destination (kept, to);
  kept.has_succeeded = true;
  kept.is_done.store (true, std::memory_order_relaxed);
}

/* Once ENDED is marked done, the parent may close the family.  Closing takes
   the family's lock, so the family is safe to use only until that is unlocked
   here.  */
void
family::finish (child &ended)
{
  executor &cores = m_cores;
  nested_queue &queue = *m_queue;
  {
    std::lock_guard<spin_lock> guard (m_lock);
    for (child *each : ended.successors)
      if (--each->unmet == 0)
        cores.submit (queue, *each);
    ended.successors.clear ();
    ended.is_done = true;
  }
  queue.asleep.wake ();
}

/* Wait for AWAITED, running this task's own children meanwhile, or else their
   descendants.  Any other call might need a lock that the task holds.  */
void
family::await (const child &awaited)
{
  double idle_since = 0;
  double asked = 0;
  /* This is added up only for an observer.  */
  double idle_time = 0;
  for (unsigned turn = 0; !awaited.is_done; turn++)
    {
      nested_job *next = m_cores.nested.take_back (*m_queue, *this);
      if (next || (next = m_cores.nested.steal (this)))
        {
          static_cast<child *> (next)->run (false);
          idle_since = 0;
          continue;
        }

      double now = clock_time ();
      if (idle_since == 0)
        idle_since = now;
      if (now - asked > waiting_period)
        {
          m_cores.nested.ask_for_work ();
          asked = now;
        }
      if (m_cores.help_loop (
              [&] { return awaited.is_done || m_cores.nested.has_jobs (); }))
        idle_since = 0;
      else if (now - idle_since < longest_spin)
        relax (turn);
      else
        {
          running_call_mark::pause paused;
          m_queue->asleep.sleep (
              std::min<double> (waiting_period + (now - idle_since) / 8,
                                millisecond),
              [&] { return !awaited.is_done; });
        }
      if (subscriber.load (std::memory_order_relaxed))
        idle_time += clock_time () - now;
    }
  if (idle_time > 0 && own_thread.innermost->implementation.task)
    notify (&observer::task_idled, idle_time);
}

/* Deliver the result of child INDEX, and recycle the child.  It must be done,
   and so must every earlier child that uses its destination.  */
void
family::retire (size_t index)
{
  child &ended = *m_children[index];
  follow_for_sanitizer ();
  if (&ended == m_undelivered)
    return;
  if (ended.has_succeeded && !ended.destination.to.empty ())
    ended.destination.apply (ended.result.value);
  else if (!ended.has_succeeded)
    {
      std::copy_if (ended.accesses.begin (), ended.accesses.end (),
                    std::back_inserter (m_unwritten),
                    std::mem_fn (&byte_access::writes));
      if (!ended.destination.to.empty ())
        m_unwritten.push_back (ended.destination.access ());
    }
  m_thread->children--;
  if (m_thread->spare_children.size () < most_spare_children)
    m_thread->spare_children.push_back (std::move (m_children[index]));
  m_children[index].reset ();
}

void
family::forget_retired ()
{
  m_children.erase (
      std::remove (m_children.begin (), m_children.end (), nullptr),
      m_children.end ());
  if (m_children.empty ())
    for (range_summary *each :
         { &m_used, &m_written, &m_private_results, &m_shared_results })
      each->clear ();
}

/* Wait for the children that IS_NEEDED names, and retire them.  */
template <typename Test>
void
family::settle_where (Test is_needed)
{
  /* A result can be delivered only after the earlier children that use its
     destination.  Scan from the newest back, to choose those children too.  */
  range_summary destinations;
  std::vector<size_t> chosen;
  for (size_t i = m_children.size (); i-- > 0;)
    if (const child &each = *m_children[i];
        is_needed (each) || destinations.may_overlap (each.destination.to)
        || std::any_of (each.accesses.begin (), each.accesses.end (),
                        [&] (const byte_access &use) {
                          return destinations.may_overlap (use.range);
                        }))
      {
        chosen.push_back (i);
        if (!each.destination.to.empty ())
          destinations.add (each.destination.to);
      }
  if (chosen.empty ())
    return;

  for (auto each = chosen.rbegin (); each != chosen.rend (); ++each)
    {
      await (*m_children[*each]);
      retire (*each);
    }
  forget_retired ();
  /* Other tasks have used this thread's cache meanwhile.  */
  m_thread->guards.forget_memory ();
  effects.receive (false);
}

/* This is false if USE surely conflicts with no child's accesses.  */
bool
family::may_conflict (const byte_access &use) const
{
  return (use.writes () || use.has_flag (STARPU_GCC_IS_ATOMIC) ? m_used
                                                               : m_written)
      .may_overlap (use.range);
}

bool
family::conflicts_with (const byte_access &use) const
{
  return (may_conflict (use) || m_private_results.may_overlap (use.range)
          || m_shared_results.may_overlap (use.range))
         && std::any_of (m_children.begin (), m_children.end (),
                         [&] (const std::unique_ptr<child> &each) {
                           return is_in_way (*each, use);
                         });
}

bool
family::is_unwritten (byte_range range) const
{
  return any_conflicts (m_unwritten, { range, STARPU_GCC_READ });
}

void
family::settle_for_call (const access_list &accesses)
{
  if (std::any_of (accesses.begin (), accesses.end (),
                   [this] (const byte_access &use) {
                     return may_conflict (use)
                            || m_shared_results.may_overlap (use.range);
                   }))
    settle_where ([&] (const child &each) {
      return std::any_of (accesses.begin (), accesses.end (),
                          [&] (const byte_access &use) {
                            return each.destination.variable.empty ()
                                       ? is_in_way (each, use)
                                       : any_conflicts (each.accesses, use);
                          });
    });
}

void
family::settle (const byte_access &use)
{
  if (conflicts_with (use))
    settle_where ([&] (const child &each) { return is_in_way (each, use); });
}

void
family::settle_throwers (uint64_t first, bool writers)
{
  settle_where ([=] (const child &each) {
    if (each.order <= first || !each.implementation)
      return false;
    const starpu_gcc_task &task = *each.implementation->task;
    if (!writers)
      return task.can_throw != 0;
    return task.is_thrower
           && (std::any_of (each.accesses.begin (), each.accesses.end (),
                            std::mem_fn (&byte_access::writes))
               || (!each.destination.to.empty ()
                   && each.destination.variable.empty ()));
  });
}

void
family::settle_all ()
{
  for (size_t i = 0; i < m_children.size (); i++)
    {
      await (*m_children[i]);
      retire (i);
    }
  forget_retired ();
  effects.receive (false);
}

void
family::retire_finished ()
{
  for (; has_pending () && m_children.front ()->is_done
         && m_children.front ().get () != m_undelivered;
       m_children.pop_front ())
    retire (0);
  /* Retire finished children out of order too, but only those with no result to
     deliver: a delivery may have to follow any earlier child.  */
  if (m_children.size () <= few_children)
    {
      for (size_t i = 0; i < m_children.size (); i++)
        if (m_children[i]->is_done && m_children[i]->destination.to.empty ())
          retire (i);
      forget_retired ();
    }
  if (has_pending () || failed.order () != earliest_failure::none)
    return;
  effects.receive (false);
  starpu_gcc_pending = 0;
}

failure
family::take_failure ()
{
  m_undelivered = nullptr;
  settle_all ();
  /* Take the lock, as the thread that finished the last child may still hold
     it.  */
  std::lock_guard<spin_lock> guard (m_lock);
  m_unwritten.clear ();
  return failed.order () == earliest_failure::none ? failure{} : failed.take ();
}

}
