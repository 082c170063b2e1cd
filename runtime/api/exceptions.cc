/* Rethrowing what a deferred call has thrown.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

/* Finish this thread's calls, as an earlier one may yet throw.  Those that an
   acquire holds back will not run.  */
void
finish_before_rethrowing (site where)
{
  const char *what = "rethrowing an exception";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  state.graph.await (lock, state.graph.unfinished (false, false), where, what);
  state.segments.settle (all_addresses);
  caller &self = state.graph.this_caller ();
  if (find_failure (false) == &self.failed)
    for (node *each : self.work.pending ())
      if (auto *held = dynamic_cast<call *> (each);
          held && held->handle ().serial > self.failed.order ())
        held->is_cancelled = true;
}

/* Wait for this thread's calls after serial number FIRST that can throw.  */
void
wait_for_throwers (uint64_t first, site where)
{
  const char *what = "leaving a 'try' block";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  const std::vector<node *> &pending = task_graph::own_caller->work.pending ();
  completion_list awaited;
  for (auto each = pending.rbegin ();
       each != pending.rend () && (*each)->handle ().serial > first; ++each)
    if ((*each)->can_throw && !(*each)->is_blocked ())
      awaited.push_back ((*each)->handle ());
  std::reverse (awaited.begin (), awaited.end ());
  state.graph.await (lock, std::move (awaited), where, what);
}

}

earliest_failure *
find_failure (bool of_any_thread)
{
  earliest_failure *found = &state.unowned_failure;
  for (caller *each = state.graph.callers (); each; each = each->next)
    if (uint64_t order = each->failed.order ();
        order < found->order ()
        && (of_any_thread || each->has_exited
            || (each == task_graph::own_caller
                && order > each->last_call_outside)))
      found = &each->failed;
  return found->order () == earliest_failure::none ? nullptr : found;
}

void
rethrow_task_exception (site where)
{
  failure failed;
  if (family *parent = family::own (); parent && parent->can_rethrow ())
    {
      entry entered;
      failed = parent->take_failure ();
      parent->retire_finished ();
    }
  else if (frame *task = own_thread.innermost)
    failed = std::exchange (task->first_failure, {});
  else if (find_failure (false))
    {
      if (task_graph::own_caller && !inside_task ())
        finish_before_rethrowing (where);
      if (earliest_failure *found = find_failure (false))
        failed = found->take ();
    }
  if (!failed.exception)
    return;
  if (!own_thread.innermost)
    forget_result ();
  std::rethrow_exception (failed.exception);
}

}

using namespace starpu_gcc;

uint64_t
starpu_gcc_enter_block ()
{
  if (own_thread.innermost)
    return family::own () ? std::exchange (family::own ()->last_outside,
                                           family::own ()->last_call)
                          : 0;
  caller *self = task_graph::own_caller;
  return self ? std::exchange (self->last_call_outside, self->last_call) : 0;
}

void
starpu_gcc_leave_block (uint64_t outer)
{
  if (family *parent = family::own ())
    parent->last_outside = outer;
  else if (caller *self = task_graph::own_caller; self && !own_thread.innermost)
    self->last_call_outside = outer;
}

void
starpu_gcc_wait_for_block (const char *file, int line, uint64_t outer)
{
  struct block_end
  {
    uint64_t outer;
    ~block_end () { starpu_gcc_leave_block (outer); }
  } end{ outer };

  if (own_thread.innermost)
    return starpu_gcc_join_throwers (file, line, false);

  /* On several ranks an exception ends the program.  */
  caller *self = task_graph::own_caller;
  if (!(starpu_gcc_pending & STARPU_GCC_PENDING_CALLS) || own_thread.depth > 0
      || state.ranks.is_active)
    return;
  if (self->last_call > self->last_call_outside)
    wait_for_throwers (self->last_call_outside, { file, line });
  if (find_failure (false) == &self->failed)
    rethrow_task_exception ({ file, line });
}

void
starpu_gcc_join_throwers (const char *file, int line, int writers)
{
  family *parent = family::own ();
  if (!parent || !(starpu_gcc_pending & STARPU_GCC_PENDING_CALLS)
      || own_thread.depth > 0)
    return;
  {
    entry entered;
    parent->settle_throwers (parent->last_outside, writers);
    parent->retire_finished ();
  }
  rethrow_task_exception ({ file, line });
}
