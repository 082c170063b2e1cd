/* Delivering the results of a thread's calls.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A deferred call returns into a node of its own.  The caller then says where
   the value goes, and that node joins the graph as a write of those bytes.  */

#include "api/guard.h"

namespace starpu_gcc
{

namespace
{

/* The result of this thread's latest call, until it is given a destination.  */
thread_local result_node *undelivered;

void
note_private (byte_range variable, completion latest)
{
  caller::private_variable *place = nullptr;
  for (caller::private_variable &each :
       task_graph::own_caller->private_variables)
    if (each.bytes == variable || (!place && each.latest.is_done ()))
      place = &each;
  if (place)
    *place = { variable, latest };
}

void
guard_at (byte_range bytes, starpu_gcc_action action, site where)
{
  starpu_gcc_guard (
      bytes.begin, bytes.size (), action + STARPU_GCC_ACTION_LIMIT * where.line,
      where.file ? (where.file + std::string (1, '\0')).c_str () : "\0");
}

/* Add a node to the graph that delivers the pending result, or else VALUE, as
   TO describes.  Return false if the caller must deliver it itself.  */
bool
deliver_later (const void *value, const delivery &to)
{
  entry entered;
  runtime_lock lock (state.graph.mutex);
  byte_access use = to.access ();
  if (state.ranks.is_active || state.registrations.holds_in_force > 0
      || (!to.to.empty () && !state.segments.is_at_home (use))
      || (!undelivered && !state.graph.conflicts_with (use)))
    return false;

  caller &self = *task_graph::own_caller;
  bool is_pending = undelivered != nullptr;
  result_node &made = is_pending ? *std::exchange (undelivered, nullptr)
                                 : state.results.take ();
  self.work.add (made, self.current.where);
  made.owner = &self;
  made.call_order = is_pending ? self.last_call : 0;
  made.of_caller = surroundings::of_this_thread ();
  made.destination = to;
  if (is_pending)
    made.follow (self.latest);
  else
    made.result.keep (value, to);
  if (!to.to.empty ())
    for (completion each : state.graph.record (made, { use }))
      made.follow (each);
  if (is_pending && !to.to.empty ())
    notify (&observer::result_deferred, to.to);
  if (!to.variable.empty ())
    note_private (to.variable, made.handle ());
  self.arm_guards ();
  made.seal ();
  state.graph.throttle (lock);
  return true;
}

void
await_results (site where, byte_range place)
{
  entry entered;
  if (family *parent = family::own ())
    {
      parent->settle ({ place, STARPU_GCC_READ });
      return parent->retire_finished ();
    }
  runtime_lock lock = enter_runtime (where, "using a result");
  completion_list users = state.graph.own_users_of ({ place, STARPU_GCC_READ });
  if (users.empty ())
    return;
  double start = clock_time ();
  begin_wait (place);
  state.graph.await (lock, std::move (users), where, "using a result");
  wait_reason why{ where, nullptr, STARPU_GCC_LOAD };
  notify (&observer::waited, place, awaited::writers, why);
  notify (&observer::guard_waited, why, clock_time () - start);
  follow_for_sanitizer ();
  update_guard_flag ();
}

}

bool
result_node::start ()
{
  auto work = [this] { destination.apply (result.value); };
  if (owner->failed.order () > call_order)
    {
      follow_for_sanitizer ();
      surroundings wanted = of_caller;
      wanted.stack_size = 0;
      owner->effects.run (wanted, call_order, origin, 1, std::ref (work));
      publish_to_sanitizer ();
    }
  return true;
}

void
expect_result (call &deferred)
{
  undelivered = &state.results.take ();
  undelivered->result.receive (*deferred.definition, deferred.arguments.packed,
                               deferred.origin);
}

void
await_result (completion call, bool can_throw, site where)
{
  caller &self = *task_graph::own_caller;
  if (call.serial != 0)
    {
      entry entered;
      runtime_lock lock (state.graph.mutex);
      begin_wait (all_addresses);
      double start = clock_time ();
      state.graph.await (lock, { call }, where, "using a result");
      notify (&observer::result_awaited, where, clock_time () - start);
      follow_for_sanitizer ();
      receive_side_effects (true);
      update_guard_flag ();
    }
  if (self.failed.order () == earliest_failure::none
      || (call.serial != 0 ? self.failed.order () > call.serial
                           : self.failed.order () <= self.last_call))
    return;
  if (can_throw)
    rethrow_task_exception (where);
  if (call.serial != 0)
    stop_for_failure (where, self.failed.take ());
}

void
forget_result ()
{
  if (!undelivered)
    return;
  entry entered;
  runtime_lock lock (state.graph.mutex);
  state.graph.await (lock, { task_graph::own_caller->latest }, {},
                     "dropping a result");
  undelivered->pool->push_back (undelivered);
  undelivered = nullptr;
}

void
find_private_results (std::vector<byte_range> &found)
{
  for (const caller::private_variable &each :
       task_graph::own_caller->private_variables)
    if (!each.latest.is_done ())
      found.push_back (each.bytes);
}

}

using namespace starpu_gcc;

void
starpu_gcc_deliver (void *value, void *to, size_t size, unsigned how,
                    const void *variable, size_t variable_size)
{
  delivery wanted{ byte_range::of (to, size), how,
                   byte_range::of (variable, variable_size), value };
  bool has_pending = starpu_gcc_pending & STARPU_GCC_PENDING_CALLS;
  if (own_thread.innermost || own_thread.depth > 0)
    {
      family *parent = own_thread.depth == 0 ? family::own () : nullptr;
      if (!parent || !parent->has_pending ())
        return wanted.apply (value);
      entry entered;
      return parent->deliver (value, wanted);
    }
  if (size == 0 && !undelivered)
    return;
  if ((has_pending || undelivered) && deliver_later (value, wanted))
    return;

  site where = has_pending || undelivered
                   ? task_graph::own_caller->current.where
                   : site{};
  result_node *late = std::exchange (undelivered, nullptr);
  if (late)
    {
      /* This function does not throw, so an exception is left for later.  */
      entry entered;
      runtime_lock lock (state.graph.mutex);
      caller &self = *task_graph::own_caller;
      double start = clock_time ();
      state.graph.await (lock, { self.latest }, where, "storing a result");
      notify (&observer::result_awaited, where, clock_time () - start);
      follow_for_sanitizer ();
      late->pool->push_back (late);
      if (self.failed.order () <= self.last_call)
        return;
      if ((how & 0xff) != STARPU_GCC_BUILD_RESULT)
        memcpy (value, late->result.value,
                self.current.task->result->element_size);
    }
  if (has_pending)
    guard_at (wanted.to, STARPU_GCC_UPDATE, where);
  wanted.apply (value);
}

void
starpu_gcc_await_result (const char *file, int line, const void *place,
                         size_t size)
{
  if ((starpu_gcc_pending & STARPU_GCC_PENDING_CALLS) && own_thread.depth == 0)
    await_results ({ file, line }, byte_range::of (place, size));
}

void
starpu_gcc_use_result (const char *file, int line, const void *place,
                       size_t size)
{
  if (!(starpu_gcc_pending & STARPU_GCC_PENDING_CALLS) || own_thread.depth > 0)
    return;
  await_results ({ file, line }, byte_range::of (place, size));
  rethrow_task_exception ({ file, line });
}
