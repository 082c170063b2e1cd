/* Waiting for calls, and putting their results in place.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

bool
this_thread_holds_exposed_memory ()
{
  for (auto [handle, range] : state.segments.exposed_in (all_addresses))
    for (const hold *each : state.registrations.first_in (range)->holds)
      if (each->holder == task_graph::own_caller)
        return true;
  return false;
}

/* Wait for the tasks that the program gave StarPU itself.  */
void
wait_for_direct_tasks (runtime_lock &lock, site where, const char *what)
{
  if (starpu_task_nsubmitted () == 0)
    return;
  if (state.graph.is_idle ())
    {
      lock.unlock ();
      starpu_task_wait_for_all ();
      lock.lock ();
      return;
    }

  /* StarPU can only wait for all its tasks, and this wait must not cover some
     of ours.  So poll its count of tasks until only ours are left.  */
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  clock::time_point last_progress = clock::now ();
  while (starpu_task_nsubmitted () > state.bridge.own_tasks)
    {
      if (starpu_task_nready () > 0)
        last_progress = clock::now ();
      /* Nothing can run.  Our tasks that wait for a `release' may have brought
         helpers of StarPU's own, which it counts too.  */
      else if (state.bridge.own_tasks > 0
               || !state.graph.unfinished (true).empty ())
        return;
      else if (clock::now () - last_progress > 2s
               && this_thread_holds_exposed_memory ())
        fatal (where,
               "%s would block for ever, on a task given to StarPU directly "
               "that needs acquired memory; 'release' that memory first",
               what);
      lock.unlock ();
      std::this_thread::sleep_for (50us);
      lock.lock ();
    }
}

void
wait_for_range (runtime_lock &lock, byte_range range, site where,
                const char *what)
{
  state.graph.await (lock,
                     state.graph.own_users_of ({ range, STARPU_GCC_WRITE }),
                     where, what);
  /* The program's own tasks may be using a handle that it has.  */
  for (auto [handle, bytes] : state.segments.exposed_in (range))
    if (!state.graph.conflicts_with ({ bytes, STARPU_GCC_WRITE }))
      {
        lock.unlock ();
        starpu_data_acquire (handle, STARPU_RW);
        starpu_data_release (handle);
        lock.lock ();
      }
  state.segments.settle (range);
}

void
wait_for_threads (runtime_lock &lock, bool all_threads, site where,
                  const char *what)
{
  if (!state.is_attached && !starpu_is_initialized ())
    return;
  if (!state.graph.is_idle ())
    state.graph.await (lock, state.graph.unfinished (true, all_threads), where,
                       what);
  wait_for_direct_tasks (lock, where, what);
  follow_for_sanitizer ();
  state.segments.settle (all_addresses);
}

void
wait_for (runtime_lock &lock, byte_range range, site where, const char *what)
{
  begin_wait (range);
  if (range == all_addresses)
    wait_for_threads (lock, false, where, what);
  else
    wait_for_range (lock, range, where, what);
  note_wait (range, awaited::users, where, what);
}

/* Carry out the `wait' pragma at WHERE, for the bytes that FIND_RANGE returns
   when it is called with the lock.  */
template <typename Finder>
void
wait_pragma (site where, Finder find_range)
{
  if (family *parent = family::own ())
    {
      entry entered;
      parent->settle_all ();
      parent->effects.receive (true);
      parent->retire_finished ();
    }
  else if (!inside_task ()
           && (task_graph::own_caller || !state.hooks.are_installed
               || !has_worker_signal_mask ()))
    {
      entry entered;
      runtime_lock lock = enter_runtime (where, "'wait'");
      byte_range range = find_range ();
      state.ranks.gather (lock, range, gathering::wait, where, "'wait'");
      wait_for (lock, range, where, "'wait'");
      update_guard_flag ();
    }
  rethrow_task_exception (where);
}

}

void
wait_for_all (runtime_lock &lock, site where, const char *what)
{
  wait_for_threads (lock, true, where, what);
}

void
wait_for_unblocked (runtime_lock &lock, site where, const char *what)
{
  state.graph.await (lock, state.graph.unfinished (false), where, what);
  state.segments.settle (all_addresses);
}

void
begin_wait (byte_range range)
{
  if (caller *self = task_graph::own_caller)
    self->grain.note_wait (range, clock_time ());
}

void
receive_side_effects (bool with_errno)
{
  if (caller *self = task_graph::own_caller)
    self->effects.receive (with_errno);
  if (state.has_threaded_blas && state.graph.is_idle ())
    state.blas.restore ();
}

void
note_wait (byte_range range, awaited calls, site where, const char *what)
{
  receive_side_effects (true);
  notify (&observer::waited, range, calls, wait_reason{ where, what });
}

}

using namespace starpu_gcc;

void
starpu_gcc_wait (const char *file, int line)
{
  wait_pragma ({ file, line }, [] { return all_addresses; });
}

void
starpu_gcc_wait_in_task (const char *file, int line)
{
  if (own_thread.innermost)
    starpu_gcc_wait (file, line);
}

void
starpu_gcc_wait_pointer (const char *file, int line, const void *pointer)
{
  wait_pragma ({ file, line }, [=] {
    registration *found
        = state.registrations.containing (byte_range::of (pointer, 0).begin);
    return found ? found->range : all_addresses;
  });
}

void
starpu_gcc_wait_elements (const char *file, int line, const void *pointer,
                          int64_t count, size_t element_size)
{
  site where{ file, line };
  byte_range range
      = checked_elements (where, "'wait'", pointer, count, element_size);
  wait_pragma (where, [=] { return range; });
}

void
starpu_gcc_end_of_life (const char *file, int line, const void *pointer,
                        size_t size)
{
  if (family::own ())
    starpu_gcc_end_of_scope ((file + std::string (1, '\0')).c_str (), line,
                             pointer, size);
  if (inside_task () || state.is_forked)
    return;
  entry entered;
  site where{ file, line };
  const char *what = "leaving the scope of a local that tasks use";
  byte_range range = byte_range::of (pointer, size);
  runtime_lock lock = enter_runtime (where, what);
  state.ranks.gather_local (lock, range, gathering::discard, where, what);
  begin_wait (range);
  end_registrations (lock, range, where, what);
  wait_for_range (lock, range, where, what);
  note_wait (range, awaited::last_users, where, what);

  auto empty = state.registrations.empty_ones.find (range.begin);
  if (size == 0 && empty != state.registrations.empty_ones.end ())
    state.registrations.empty_ones.erase (empty);
}
