/* The host's use of registered memory, from `acquire' to `release'.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

void
release (registration &held, std::vector<hold *>::iterator position)
{
  hold &ended = **position;
  held.holds.erase (position);
  state.registrations.holds_in_force--;
  for (starpu_data_handle_t handle : ended.handles)
    starpu_data_release (handle);
  ended.signal ();
}

/* Queue an acquire, at WHERE, behind what its USE conflicts with.  StarPU hears
   of it only if the value is elsewhere, or the program has the handle.  */
hold &
request (const byte_access &use, site where, bool asks_starpu = true)
{
  task_graph &graph = state.graph;
  node &grant = graph.create (state.grants, where);
  hold &acquired = graph.create (state.holds, where);
  acquired.holder = &graph.this_caller ();
  acquired.grant = grant.handle ();
  acquired.is_in_force = false;
  acquired.handles.clear ();
  if (asks_starpu)
    acquired.handles = state.segments.bind_for_host (use);
  acquired.is_starpus = !asks_starpu;
  for (completion each : graph.record (acquired, { use }))
    grant.follow (each);
  acquired.follow (acquired.grant);
  acquired.add_hold (acquired.handle ());
  acquired.expect_signal ();
  acquired.seal ();

  for (starpu_data_handle_t handle : acquired.handles)
    {
      grant.expect_signal ();
      starpu_data_acquire_cb (
          handle, use.writes () ? STARPU_RW : STARPU_R,
          [] (void *granted) { static_cast<node *> (granted)->signal (); },
          &grant);
      state.hooks.wake_devices ();
    }
  grant.seal ();
  return acquired;
}

}

void
release_all (registration &held)
{
  for (size_t i = held.holds.size (); i-- > 0;)
    if (held.holds[i]->is_in_force)
      release (held, held.holds.begin () + static_cast<ptrdiff_t> (i));
}

}

using namespace starpu_gcc;

void
starpu_gcc_acquire (const char *file, int line, const void *pointer,
                    int read_only)
{
  if (inside_task ())
    return;
  site where{ file, line };
  const char *pragma = "'acquire'";
  entry entered;
  runtime_lock lock = enter_runtime (where, pragma);
  state.graph.throttle (lock);
  registration *held = find_registration (where, pragma, pointer);
  if (!held)
    return;
  byte_range range = held->range;
  state.ranks.gather (lock, range,
                      read_only ? gathering::read : gathering::read_and_write,
                      where, pragma);
  byte_access use{ range, read_only ? STARPU_GCC_READ : STARPU_GCC_READ_WRITE };
  state.graph.this_caller ().grain.note_wait (range, clock_time ());

  hold &acquired = request (use, where);
  held->holds.push_back (&acquired);
  state.registrations.holds_in_force++;
  state.graph.await (lock, { acquired.grant }, where, pragma);
  acquired.is_in_force = true;
  state.segments.note_acquired (range);
  note_wait (range, read_only ? awaited::writers : awaited::users, where,
             pragma);
}

void
starpu_gcc_release (const char *file, int line, const void *pointer)
{
  if (inside_task ())
    return;
  site where{ file, line };
  const char *pragma = "'release'";
  publish_to_sanitizer ();
  entry entered;
  runtime_lock lock = enter_runtime (where, pragma);
  registration *held = find_registration (where, pragma, pointer);
  if (!held)
    return;

  /* Release this thread's latest acquire.  If it has none, release one that
     another thread made.  */
  auto chosen = held->holds.end ();
  for (auto each = held->holds.begin (); each != held->holds.end (); ++each)
    if ((*each)->is_in_force && !(*each)->is_starpus
        && (chosen == held->holds.end ()
            || (*each)->holder == task_graph::own_caller))
      chosen = each;
  /* The calls that it held back now start.  */
  state.graph.this_caller ().arm_guards ();
  if (chosen != held->holds.end ())
    release (*held, chosen);
  else if (!state.has_exited)
    fatal (where, "'release' with no 'acquire' of that memory in force; "
                  "remove it, or add '#pragma starpu acquire' before it");
}

void
starpu_gcc_note_acquire (const char *file, int line, void *handle, int mode)
{
  if (inside_task () || state.is_forked)
    return;
  site where{ file, line };
  entry entered;
  runtime_lock lock = enter_runtime (where, "'starpu_data_acquire'");
  auto *own = static_cast<starpu_data_handle_t> (handle);
  if (!state.is_attached)
    return;
  for (auto [exposed, range] :
       state.segments.exposed_in (home_of (own).value_or (byte_range{})))
    {
      if (exposed != own)
        continue;
      registration &held = *state.registrations.first_in (range);
      state.graph.this_caller ().arm_guards ();
      if (mode != 0)
        {
          hold &acquired
              = request ({ range, mode & STARPU_W ? STARPU_GCC_READ_WRITE
                                                  : STARPU_GCC_READ },
                         where, false);
          held.holds.push_back (&acquired);
          state.registrations.holds_in_force++;
          state.graph.await (lock, { acquired.grant }, where,
                             "'starpu_data_acquire'");
          acquired.is_in_force = true;
        }
      else if (auto found
               = std::find_if (held.holds.begin (), held.holds.end (),
                               std::mem_fn (&hold::is_starpus));
               found != held.holds.end ())
        release (held, found);
    }
}
