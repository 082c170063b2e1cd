/* The pending work of all the program's threads.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/task-graph.h"

#include <utility>

namespace starpu_gcc
{

caller &
task_graph::add_caller ()
{
  struct thread_life
  {
    ~thread_life ()
    {
      starpu_gcc_pending = 0;
      std::exchange (own_caller, nullptr)->has_exited = true;
    }
  };

  calibrate_clock ();
  caller *found = m_callers;
  while (found
         && !(found->has_exited && found->work.is_idle ()
              && found->failed.order () == earliest_failure::none))
    found = found->next;
  if (!found)
    {
      found = new caller (m_last_serial);
      found->next = m_callers;
      m_callers = found;
    }
  found->grain = {};
  found->last_call_outside = 0;
  found->effects.clear ();
  found->has_exited = false;
  own_caller = found;
  thread_local thread_life life;
  return *found;
}

completion_list &
task_graph::record (node &user, const access_list &accesses)
{
  caller &self = this_caller ();
  m_found.clear ();
  self.work.record (user, accesses, m_found);
  for (caller *other = m_callers; other; other = other->next)
    if (other != &self && !other->work.is_idle ())
      for (const byte_access &each : accesses)
        other->work.conflicts_with (each, &m_found);
  return m_found;
}

bool
task_graph::conflicts_with (const byte_access &use)
{
  for (caller *each = m_callers; each; each = each->next)
    if (!each->work.is_idle () && each->work.conflicts_with (use))
      return true;
  return false;
}

namespace
{

/* Leave out of USERS those that are done, and unless WITH_HOLDS, acquires that
   have been granted.  */
completion_list
unfinished_users (completion_list users, bool with_holds)
{
  for (completion &each : users)
    if (!with_holds && each.subject->is_hold)
      each = static_cast<hold *> (each.subject)->grant;
  users.erase (std::remove_if (users.begin (), users.end (),
                               std::mem_fn (&completion::is_done)),
               users.end ());
  return users;
}

}

completion_list
task_graph::users_of (const byte_access &use, bool with_holds)
{
  completion_list users;
  for (caller *each = m_callers; each; each = each->next)
    if (!each->work.is_idle ())
      each->work.conflicts_with (use, &users);
  return unfinished_users (std::move (users), with_holds);
}

completion_list
task_graph::own_users_of (const byte_access &use)
{
  completion_list users;
  for (caller *thread = m_callers; thread; thread = thread->next)
    if (auto first = static_cast<ptrdiff_t> (users.size ());
        !thread->work.is_idle () && thread->work.conflicts_with (use, &users))
      users.erase (std::remove_if (users.begin () + first, users.end (),
                                   [=] (completion each) {
                                     return !is_own_concern (*thread,
                                                             *each.subject);
                                   }),
                   users.end ());
  return unfinished_users (std::move (users), false);
}

completion_list &
task_graph::unfinished (bool with_blocked, bool of_all_threads)
{
  m_found.clear ();
  for (caller *thread = m_callers; thread; thread = thread->next)
    for (node *each : thread->work.pending ())
      if (of_all_threads || is_own_concern (*thread, *each))
        {
          each->hurry ();
          if (!each->is_hold && !each->handle ().is_done ()
              && (with_blocked || !each->is_blocked ()))
            m_found.push_back (each->handle ());
        }
  return m_found;
}

bool
task_graph::is_own_work_done ()
{
  if (own_caller && !own_caller->work.is_idle ())
    return false;
  for (caller *thread = m_callers; thread; thread = thread->next)
    if (thread->work.is_idle ())
      thread->has_held_calls = false;
    else if (thread->has_exited || thread->has_held_calls)
      return false;
  return true;
}

void
task_graph::abandon (const std::function<void (node &)> &visit)
{
  for (caller *thread = m_callers; thread; thread = thread->next)
    for (node *each : thread->work.pending ())
      if (!each->handle ().is_done ())
        {
          visit (*each);
          each->abandon ();
        }
}

}
