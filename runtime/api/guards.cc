/* Automatic waits: what a guard does when its thread has work pending.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Guarded code tests starpu_gcc_pending, and calls starpu_gcc_guard if it is
   set. The invariant is that code without guards never runs while its thread
   has calls pending.  So a guard that is about to hand control to such code
   waits for all.  */

#include "api/guard.h"
#include "process/entry.h"
#include "process/library-objects.h"

namespace starpu_gcc
{

namespace
{

/* A guard on one of the program's threads, outside any task.  */
class host_guard final : public guard
{
public:
  host_guard (site where, int action, const char *callee)
      : guard (task_graph::own_caller->guards, where, action),
        m_self (*task_graph::own_caller), m_callee (callee)
  {
  }

  ~host_guard ()
  {
    if (!m_lock)
      return;
    follow_for_sanitizer ();
    update_guard_flag ();
    if (m_start != 0)
      notify (&observer::guard_waited, reason (), clock_time () - m_start);
  }

  bool
  is_guarded (uintptr_t code) override
  {
    lock ();
    guard_cache &cache = m_self.guards;
    if (!cache.is_code_checked || !state.guarded.contains (code))
      cache.check_code (state.guarded.refresh ());
    if (!state.guarded.contains (code))
      return false;
    cache.note_guarded (code);
    return true;
  }

  /* How far to wait before unguarded code runs.  Such code must `acquire'
     registered memory, so that memory can usually stay where it is.  But other
     threads' guarded code needs no `acquire', and its guards are not armed.  So
     a thread that may be ending brings all memory home.  */
  drain_depth
  usual_depth () const override
  {
    static thread_local bool is_main_thread = gettid () == getpid ();
    return m_action == STARPU_GCC_RETURN && !is_main_thread
               ? drain_depth::all_memory
               : drain_depth::unregistered_memory;
  }

  void
  drain (drain_depth depth, bool everywhere) override
  {
    guard_cache &cache = m_self.guards;
    cache.is_code_checked &= depth == drain_depth::calls;
    if (depth == drain_depth::all_memory)
      cache.forget_memory ();
    if (cache.drained >= depth || !may_wait ())
      return;
    if (depth != drain_depth::calls)
      state.ranks.prepare_all (m_lock, everywhere, m_where);
    await (state.graph.unfinished (false, false), all_addresses,
           awaited::users);
    if (depth != drain_depth::calls)
      state.segments.settle (all_addresses);
    if (depth == drain_depth::all_memory)
      state.segments.give_to_host ({ all_addresses, STARPU_GCC_READ_WRITE });
    receive_side_effects (false);
    cache.drained = depth;
  }

private:
  wait_reason
  reason () const
  {
    return { m_where, nullptr, m_action, m_callee };
  }

  void
  lock ()
  {
    if (!m_lock)
      m_lock = enter_runtime (m_where, automatic_wait);
  }

  /* StarPU may be running a callback of the program's on this thread.  */
  bool
  may_wait ()
  {
    lock ();
    return state.is_attached && !inside_task ();
  }

  /* Wait for USERS, which are the CALLS of RANGE.  */
  void
  await (const completion_list &users, byte_range range, awaited calls)
  {
    if (users.empty ())
      return;
    if (m_start == 0)
      m_start = clock_time ();
    begin_wait (range);
    state.graph.await (m_lock, users, m_where, m_what);
    notify (&observer::waited, range, calls, reason ());
  }

  /* Wait for what USE conflicts with.  A call that an acquire holds back cannot
     be waited for, and may stand in the graph for others that can.  */
  void
  await_users (const byte_access &use, awaited calls)
  {
    completion_list users = state.graph.own_users_of (use);
    if (std::any_of (users.begin (), users.end (), [] (completion each) {
          return each.subject->is_blocked ();
        }))
      users = state.graph.unfinished (false, false);
    await (users, use.range, calls);
  }

  bool
  is_clear (const byte_access &use)
  {
    uint64_t failed = m_self.failed.order ();
    return !state.graph.conflicts_with (use)
           && state.segments.away_in (use).empty ()
           && state.ranks.is_ready_for (use)
           && (failed == earliest_failure::none
                   ? m_self.failed.order () == failed
                   : !m_self.work.is_written_since (use.range, failed));
  }

  static bool
  is_acquired (byte_range range)
  {
    if (state.registrations.holds_in_force == 0)
      return false;
    registration *found = state.registrations.containing (range.begin);
    return found && found->range.contains (range)
           && std::any_of (found->holds.begin (), found->holds.end (),
                           std::mem_fn (&hold::is_in_force));
  }

  void
  claim (byte_range range, int mode) override
  {
    byte_access use{ range, mode };
    if (range.empty ())
      return;
    lock ();
    byte_access block{ guard_cache::block_around (range), mode };
    if (!block.range.empty ()
        && (is_clear (block)
            || (is_acquired (block.range) && !state.ranks.is_active)))
      return m_self.guards.note_clear (block.range, use.writes ());
    if (is_clear (use) || !may_wait ())
      return;

    state.ranks.prepare (m_lock, use, m_where);
    if (is_acquired (range))
      return;
    awaited calls = use.writes () ? awaited::users : awaited::writers;
    await_users (use, calls);
    fetch (use, calls);
    if (mode != STARPU_GCC_WRITE)
      stop_if_unwritten (range);
    else
      note_replaced (range);
  }

  /* What a failed call would have written to RANGE no longer matters.  */
  void
  note_replaced (byte_range range)
  {
    if (m_self.work.is_written_since (range, m_self.failed.order ())
        && !m_self.work.conflicts_with ({ range, STARPU_GCC_WRITE }))
      m_self.work.forget_writers (range);
  }

  /* Bring home what USE needs from devices.  Segments move whole.  */
  void
  fetch (const byte_access &use, awaited calls)
  {
    std::vector<byte_range> away = state.segments.away_in (use);
    for (byte_range whole : away)
      await_users ({ whole, use.mode }, calls);
    if (!away.empty ())
      state.segments.give_to_host (use);
  }

  void
  stop_if_unwritten (byte_range needed)
  {
    if (!m_self.work.is_written_since (needed, m_self.failed.order ()))
      return;
    /* An earlier call may yet throw.  */
    await (state.graph.unfinished (false, false), all_addresses,
           awaited::users);
    stop_for_failure (m_where, m_self.failed.take ());
  }

  void
  end_life (byte_range range) override
  {
    if (range.empty ())
      return;
    lock ();
    byte_access use{ range, STARPU_GCC_WRITE };
    if ((!state.registrations.first_in (range) && state.segments.empty ()
         && !state.ranks.is_active && is_clear (use))
        || inside_task ())
      return;
    state.ranks.discard (range, m_where);
    /* Unlike other guards, this one must also wait for calls that an acquire
       blocks, since their memory is about to go.  Name it in case it
       deadlocks.  */
    m_what = "ending the life of a local or a block that calls use";
    end_registrations (m_lock, range, m_where, m_what);
    await (state.graph.own_users_of (use), range, awaited::last_users);
    state.segments.discard (range);
    fetch (use, awaited::last_users);
    note_replaced (range);
  }

  caller &m_self;
  runtime_lock m_lock;

  /* The function that the action concerns, or an empty string.  */
  const char *m_callee;
  const char *m_what = automatic_wait;
  /* When it began to wait, or 0.  */
  double m_start = 0;
};

/* True if the cache block around USE needs no wait, in which case it is added
   to the guard cache.  This is the usual kind of cache miss, so it avoids the
   cost of an `entry'.  */
__attribute__ ((noinline)) bool
is_plainly_clear (caller &self, byte_access use)
{
  use.range = guard_cache::block_around (use.range);
  if (use.range.empty () || self.guards.suspected_handler != 0
      || state.graph.callers ()->next || __tsan_acquire)
    return false;
  own_thread.depth++;
  state.graph.mutex.lock ();
  bool is_clear = !self.work.conflicts_with (use) && state.segments.empty ()
                  && !state.ranks.is_active
                  && self.failed.order () == earliest_failure::none;
  state.graph.mutex.unlock ();
  own_thread.depth--;
  if (is_clear)
    self.guards.note_clear (use.range, use.writes ());
  return is_clear;
}

__attribute__ ((noinline)) void
guard_slowly (uintptr_t address, size_t size, unsigned code, const char *text)
{
  int action = static_cast<int> (code % STARPU_GCC_ACTION_LIMIT);
  site where{ text, static_cast<int> (code / STARPU_GCC_ACTION_LIMIT) };
  family *parent = family::own ();
  uintptr_t &suspect
      = (parent ? parent->thread ().guards : task_graph::own_caller->guards)
            .suspected_handler;
  /* A signal handler does not wait, unless it is about to jump out: that pops
     frames which pending calls may be using.  */
  if ((is_halted () && !parent)
      || (suspect != 0 && action != STARPU_GCC_UNWIND
          && is_in_signal_handler ()))
    return;

  entry entered;
  if (parent)
    return guard_family (*parent, where, action, address, size);
  host_guard current (where, action, text + strlen (text) + 1);
  if (suspect != 0)
    current.is_guarded (std::exchange (suspect, 0));
  current.prepare (address, size);
}

}

void
update_guard_flag ()
{
  caller *self = task_graph::own_caller;
  if (!self)
    return;
  bool is_settled = state.graph.is_own_work_done ()
                    && self->failed.order () == earliest_failure::none
                    && !state.segments.is_any_away ()
                    && !state.ranks.is_watching ();
  /* Floating-point flags are to arrive before unguarded code can test them.  */
  if (is_settled)
    {
      follow_for_sanitizer ();
      receive_side_effects (false);
      self->guards.is_code_checked = false;
    }
  starpu_gcc_pending
      = (is_settled ? 0 : STARPU_GCC_PENDING_CALLS)
        | (state.registrations.size () > 0 ? STARPU_GCC_PENDING_REGISTRATIONS
                                           : 0);
}

bool
can_read_at_once (byte_range range)
{
  caller *self = task_graph::own_caller;
  byte_access use{ range, STARPU_GCC_READ };
  if (const family *parent = family::own ())
    return !parent->conflicts_with (use);
  if (self->guards.is_clear (range, false) || is_plainly_clear (*self, use))
    return true;
  entry entered;
  runtime_lock lock (state.graph.mutex);
  return !state.graph.conflicts_with (use)
         && state.segments.away_in (use).empty ()
         && self->failed.order () == earliest_failure::none;
}

bool
finish_if_unguarded (const void *wrapper, const void *caller, const char *task,
                     site where)
{
  const guard_cache &cache = task_graph::own_caller->guards;
  uintptr_t inner = byte_range::of (wrapper, 0).begin;
  uintptr_t outer = byte_range::of (caller, 0).begin;
  if (cache.is_guarded (inner) && (!caller || cache.is_guarded (outer)))
    return false;

  entry entered;
  host_guard current (where, STARPU_GCC_RETURN, task);
  if (!current.is_guarded (inner))
    {
      /* The source was written for guards, and so may lack an `acquire'.  */
      notify (&observer::guards_lost, where);
      current.drain (drain_depth::all_memory, true);
    }
  else if (caller && !current.is_guarded (outer))
    current.drain (current.usual_depth (), false);
  else
    return false;
  return true;
}

}

using namespace starpu_gcc;

__thread unsigned char starpu_gcc_pending;

void
starpu_gcc_guard (uintptr_t address, size_t size, unsigned code,
                  const char *text)
{
  caller *self = task_graph::own_caller;
  family *parent = family::own ();
  if ((!self && !parent) || own_thread.depth > 0)
    return;
  guard_cache &cache = parent ? parent->thread ().guards : self->guards;
  switch (unsigned action = code % STARPU_GCC_ACTION_LIMIT)
    {
    case STARPU_GCC_LOAD:
    case STARPU_GCC_STORE:
    case STARPU_GCC_UPDATE:
    case STARPU_GCC_PEEK:
      if (byte_access use{ bytes_from (address, size),
                           action == STARPU_GCC_LOAD
                                   || action == STARPU_GCC_PEEK
                               ? STARPU_GCC_READ
                               : STARPU_GCC_WRITE };
          !cache.is_time_to_look ()
          && (cache.is_clear (use.range, use.writes ())
              || (!parent && is_plainly_clear (*self, use))))
        return;
      break;
    case STARPU_GCC_CALL:
    case STARPU_GCC_RETURN:
      if (cache.is_guarded (address))
        return;
      break;
    case STARPU_GCC_ENTER_HANDLER:
      if (!cache.is_guarded (address))
        cache.suspected_handler = address;
      return;
    default:
      break;
    }
  guard_slowly (address, size, code, text);
}

unsigned
starpu_gcc_suspend_guards ()
{
  return std::exchange (starpu_gcc_pending, 0);
}

void
starpu_gcc_resume_guards (unsigned suspended)
{
  starpu_gcc_pending |= suspended;
}

void
starpu_gcc_end_of_scope (const char *text, int line, const void *local,
                         size_t size)
{
  if (!starpu_gcc_pending)
    return;
  starpu_gcc_guard (byte_range::of (local, 0).begin, size,
                    STARPU_GCC_END_LIFE + STARPU_GCC_ACTION_LIMIT * line, text);
}
