/* Waiting for tasks, and putting their results in place.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "waits.h"

#include "batches.h"
#include "distribution.h"
#include "entry.h"
#include "host-step.h"
#include "waves.h"
#include "lifecycle.h"
#include "registrations.h"
#include "segments.h"
#include "surroundings.h"
#include "task-context.h"
#include "observation/calls.h"

#include <chrono>
#include <starpu-gcc-abi.h>
#include <thread>

namespace starpu_gcc
{

namespace
{

bool
this_thread_holds_exposed_memory ()
{
  std::vector<ticket> uses;
  segments.for_each_in (all_addresses, [&] (segment &each) {
    if (each.exposed)
      each.history.collect (uses, true, true);
  });
  return std::any_of (uses.begin (), uses.end (), [] (ticket use) {
    return held_by_this_thread (*use.subject);
  });
}

/* Wait for the tasks that the program gave StarPU itself.  */
void
wait_for_direct_tasks (runtime_lock &lock, site where, const char *what)
{
  if (pending_count () == 0)
    {
      /* What is left of a batch's tasks will find nothing to do.  */
      int submitted = starpu_task_nsubmitted ();
      if (submitted <= unfinished_wave_tasks ())
        return;
      lock.unlock ();
      starpu_task_wait_for_all ();
      lock.lock ();
      return;
    }

  /* StarPU can only wait for all tasks, and some of ours are not for this wait
     to see the end of.  It can count them, though.  */
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  clock::time_point last_progress = clock::now ();
  while (static_cast<size_t> (starpu_task_nsubmitted ())
         > unfinished_work ().size () + pending_host_steps ())
    {
      if (starpu_task_nready () > 0)
        last_progress = clock::now ();
      /* Nothing can run.  Our tasks that wait for a `release' may have brought
         helpers of StarPU's own, which it counts too.  */
      else if (pending_host_steps () > 0 || !unfinished_work ().empty ())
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

/* Likewise for those that use RANGE, where the program has its handle.  */
void
wait_for_direct_users (runtime_lock &lock, byte_range range)
{
  std::vector<starpu_data_handle_t> handles;
  segments.for_each_in (range, [&] (segment &each) {
    if (each.exposed && each.history.idle ())
      handles.push_back (each.handle);
  });
  if (handles.empty ())
    return;
  lock.unlock ();
  for (starpu_data_handle_t handle : handles)
    {
      starpu_data_acquire (handle, STARPU_RW);
      starpu_data_release (handle);
    }
  lock.lock ();
}

void
wait_for_range (runtime_lock &lock, byte_range range, site where,
                const char *what)
{
  await (lock, users_of (range, false), where, what);
  wait_for_direct_users (lock, range);
  settle_implicit (range);
}

void
wait_for (runtime_lock &lock, byte_range range, site where, const char *what)
{
  if (range == all_addresses)
    wait_for_all (lock, where, what);
  else
    wait_for_range (lock, range, where, what);
  receive_side_effects ();
  if (observation::on ())
    observation::note_pause (range, observation::awaited::users, where, what);
}

/* Carry out the `wait' pragma at WHERE, for the bytes that FIND_RANGE returns
   when it is called with the lock.  */
template <typename Finder>
void
wait_pragma (site where, Finder find_range)
{
  /* A task's own calls have run at once.  */
  if (!inside_task ())
    {
      entry entered;
      runtime_lock lock = enter_runtime (where, "'wait'");
      byte_range range = find_range ();
      gather (lock, range, gathering::wait, where, "'wait'");
      wait_for (lock, range, where, "'wait'");
      /* An earlier call, which this wait does not cover, may yet throw.  */
      if (has_task_exception () && starpu_is_initialized ())
        wait_for_unblocked (lock, where, "'wait'");
    }
  rethrow_task_exception ();
}

}

void
wait_for_all (runtime_lock &lock, site where, const char *what)
{
  if (!starpu_is_initialized ())
    return;
  drain_batches (lock);
  if (pending_count () > 0)
    await (lock, unfinished_work (), where, what);
  wait_for_direct_tasks (lock, where, what);
  follow_for_sanitizer ();
  settle_implicit (all_addresses);
}

void
wait_for_unblocked (runtime_lock &lock, site where, const char *what)
{
  close_batch ();
  std::vector<ticket> work = unfinished_work ();
  work.erase (std::remove_if (work.begin (), work.end (), is_blocked),
              work.end ());
  await (lock, work, where, what);
  settle_implicit (all_addresses);
}

}

using namespace starpu_gcc;

void
starpu_gcc_wait (const char *file, int line)
{
  wait_pragma ({ file, line }, [] { return all_addresses; });
}

void
starpu_gcc_wait_in_task (const char *, int)
{
  rethrow_task_exception ();
}

void
starpu_gcc_wait_pointer (const char *file, int line, const void *pointer)
{
  wait_pragma ({ file, line }, [=] {
    registration *found
        = registrations.containing (byte_range::of (pointer, 0).begin);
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
starpu_gcc_settle (const char *file, int line, const void *pointer, size_t size)
{
  if (inside_task () || in_forked_child ())
    return;
  entry entered;
  site where{ file, line };
  const char *what = "waiting for the tasks that use a local";
  runtime_lock lock = enter_runtime (where, what);
  byte_range range
      = size == SIZE_MAX ? all_addresses : byte_range::of (pointer, size);
  gather_local (lock, range, gathering::wait, where, what);
  wait_for (lock, range, where, what);
}

void
starpu_gcc_end_of_life (const char *file, int line, const void *pointer,
                        size_t size)
{
  if (inside_task () || in_forked_child ())
    return;
  entry entered;
  site where{ file, line };
  const char *what = "leaving the scope of a local that tasks use";
  byte_range range = byte_range::of (pointer, size);
  runtime_lock lock = enter_runtime (where, what);
  gather_local (lock, range, gathering::discard, where, what);
  end_registrations (lock, range, false, where, what);
  wait_for_range (lock, range, where, what);
  if (observation::on ())
    observation::note_pause (range, observation::awaited::last_users, where,
                             what);

  auto empty = empty_registrations.find (range.begin);
  if (size == 0 && empty != empty_registrations.end ())
    empty_registrations.erase (empty);
}
