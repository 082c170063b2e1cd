/* Registered memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

#include <cinttypes>
#include <starpu-gcc-abi.h>
#include <utility>

#pragma GCC visibility push(default)
#include <starpu-gcc.h>
#pragma GCC visibility pop

namespace starpu_gcc
{

namespace
{

/* What the `owner' clause of this thread's next registration says, or -1.  */
thread_local int next_owner = -1;

/* Wait until nothing uses RANGE, acquires included.  */
void
await_idle (runtime_lock &lock, byte_range range, site where, const char *what)
{
  for (;;)
    {
      completion_list users
          = state.graph.users_of ({ range, STARPU_GCC_WRITE }, true);
      if (users.empty ())
        return;
      state.graph.await (lock, users, where, what);
    }
}

void
remove_registration (runtime_lock &lock, byte_range range, bool keep_value,
                     site where, const char *what)
{
  await_idle (lock, range, where, what);
  state.segments.remove (range, keep_value);
  /* Another thread may have removed the registration during the wait.  */
  if (registration *removed = state.registrations.starting_at (range.begin))
    state.registrations.erase (*removed);
}

void
add_registration (site where, byte_range range, size_t element_size,
                  bool scoped)
{
  int owner = std::exchange (next_owner, -1);
  if (inside_task ())
    return;
  entry entered;
  runtime_lock lock = enter_runtime (where, "'register'");
  if (range.empty ())
    {
      state.registrations.empty_ones.insert (range.begin);
      return;
    }

  while (registration *other = state.registrations.first_in (range))
    if (other->is_foreign)
      remove_registration (lock, other->range, true, where, "'register'");
    else if (scoped && other->scoped)
      {
        /* Two live arrays cannot overlap: longjmp left the other's scope.  */
        byte_range dead = other->range;
        state.ranks.gather_local (lock, dead, gathering::discard, where,
                                  "'registered'");
        end_registrations (lock, dead, where, "'registered'");
      }
    else
      fatal (where,
             "'register' of %zu bytes at %p overlaps the %zu bytes at %p "
             "that were registered at %s:%d; 'unregister' those first, or "
             "register the whole array once and pass slices of it",
             range.size (), range.pointer (), other->range.size (),
             other->range.pointer (), other->origin.file, other->origin.line);

  state.segments.adopt (range);
  registration &added = state.registrations.insert (range);
  added.element_size = element_size;
  added.origin = where;
  added.scoped = scoped;
  state.ranks.add_registration (lock, range, owner, where);
  state.graph.this_caller ().arm_guards ();
  update_guard_flag ();
}

/* The registration that starts at POINTER, or null for an empty one.  */
registration *
find_start (site where, const char *pragma, const volatile void *pointer)
{
  registration *found = find_registration (where, pragma, pointer);
  if (found && found->range.pointer () != pointer)
    fatal (where,
           "%s of a pointer that is %zu bytes into the memory registered at "
           "%s:%d; give the pointer that was registered",
           pragma, byte_range::of (pointer, 0).begin - found->range.begin,
           found->origin.file, found->origin.line);
  return found;
}

}

registration *
find_registration (site where, const char *pragma, const volatile void *pointer)
{
  uintptr_t address = byte_range::of (pointer, 0).begin;
  registration *found = state.registrations.containing (address);
  if (!found && state.registrations.empty_ones.count (address) == 0)
    fatal (where,
           "%s of an unregistered pointer (%#" PRIxPTR "); it must lie in "
           "memory given to '#pragma starpu register' and not yet "
           "unregistered",
           pragma, address);
  return found;
}

byte_range
checked_elements (site where, const char *pragma, const void *pointer,
                  int64_t count, size_t element_size)
{
  if (count < 0 && count != STARPU_GCC_EXTENT_OVERFLOW)
    fatal (where, "%s has a negative count (%" PRId64 "); give 0 or more",
           pragma, count);
  int64_t size;
  if (count < 0 || __builtin_mul_overflow (count, element_size, &size))
    fatal (where, "the size in bytes of %s overflows; check its count", pragma);
  return byte_range::of (pointer, size);
}

void
end_registrations (runtime_lock &lock, byte_range range, site where,
                   const char *what)
{
  /* Release all the acquires before waiting for any range, as one call may be
     blocked by several of them.  */
  std::vector<byte_range> ended;
  state.registrations.for_each_in (range, [&] (registration &found) {
    if (!range.contains (found.range))
      return;
    release_all (found);
    ended.push_back (found.range);
  });
  for (byte_range each : ended)
    remove_registration (lock, each, false, where, what);
  state.registrations.empty_ones.erase (
      state.registrations.empty_ones.lower_bound (range.begin),
      state.registrations.empty_ones.lower_bound (range.end));
}

}

using namespace starpu_gcc;

void
starpu_gcc_register (const char *file, int line, const void *pointer,
                     int64_t count, size_t element_size)
{
  site where{ file, line };
  byte_range range
      = checked_elements (where, "'register'", pointer, count, element_size);
  if (!pointer && !range.empty ())
    fatal (where, "'register' of a null pointer; allocate the memory first%s",
           state.ranks.is_active
               ? ", on every rank: pages that are not used cost nothing"
               : "");
  add_registration (where, range, element_size, false);
}

void
starpu_gcc_next_owner (const char *file, int line, int64_t rank)
{
  if (rank < 0 || rank >= state.ranks.ranks.load ())
    fatal ({ file, line },
           "'register' names rank %" PRId64 " as owner, but there %s %d; take "
           "it modulo 'starpu_gcc_ranks ()', after '#pragma starpu initialize "
           "distributed'",
           rank, state.ranks.ranks.load () == 1 ? "is only" : "are only",
           state.ranks.ranks.load ());
  next_owner = static_cast<int> (rank);
}

void
starpu_gcc_register_array (const char *file, int line, const void *pointer,
                           int64_t count, size_t element_size,
                           int64_t array_count)
{
  if (count != array_count)
    fatal ({ file, line },
           "'register' has a count of %" PRId64 " for an array of %" PRId64
           " elements; leave the count out, or pass '&ARRAY[0]' to register "
           "a part",
           count, array_count);
  starpu_gcc_register (file, line, pointer, count, element_size);
}

void
starpu_gcc_register_scoped (const char *file, int line, const void *pointer,
                            int64_t count, size_t element_size)
{
  site where{ file, line };
  add_registration (
      where,
      checked_elements (where, "'registered'", pointer, count, element_size),
      element_size, true);
}

void
starpu_gcc_unregister (const char *file, int line, const void *pointer,
                       int discard)
{
  if (inside_task ())
    return;
  site where{ file, line };
  const char *pragma = "'unregister'";
  entry entered;
  runtime_lock lock = enter_runtime (where, pragma);

  /* Look for an empty registration first, as one may have the same address as
     its neighbour.  */
  auto empty
      = state.registrations.empty_ones.find (byte_range::of (pointer, 0).begin);
  if (empty != state.registrations.empty_ones.end ())
    {
      state.registrations.empty_ones.erase (empty);
      return;
    }
  byte_range range = find_start (where, pragma, pointer)->range;
  state.ranks.gather (lock, range,
                      discard ? gathering::discard : gathering::unregister,
                      where, pragma);
  begin_wait (range);
  remove_registration (lock, range, !discard, where, pragma);
  note_wait (range, awaited::users, where, pragma);
}

starpu_data_handle_t
starpu_gcc_handle_at (const volatile void *registered, const char *file,
                      int line)
{
  site where{ file, line };
  const char *what = "'starpu_gcc_handle'";
  if (inside_task ())
    fatal (where, "%s is called inside a task; call it from the host", what);
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  if (state.ranks.is_active)
    fatal (where,
           "%s is called on several ranks, where a task given to StarPU "
           "directly would not see other ranks' results; call the task as a "
           "function",
           what);
  registration *found = find_start (where, what, registered);
  if (!found)
    fatal (where, "%s of an empty registration, which has no handle", what);
  if (!need_starpu (where))
    fatal (where, "%s is called after StarPU was stopped at exit", what);

  byte_range range = found->range;
  size_t element_size = found->element_size;
  if (auto exposed = state.segments.exposed_in (range); !exposed.empty ())
    return exposed[0].first;
  await_idle (lock, range, where, what);
  return state.segments.expose (range, element_size);
}

void
starpu_gcc_adopt_handle (const char *file, int line, void *const *handle)
{
  if (inside_task () || state.is_forked)
    return;
  site where{ file, line };
  const char *what = "registering memory with StarPU";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  auto *own = static_cast<starpu_data_handle_t> (*handle);
  std::optional<byte_range> range = home_of (own);
  if (!range || state.ranks.is_active || state.registrations.first_in (*range)
      || !need_starpu (where))
    return;
  await_idle (lock, *range, where, what);
  state.segments.adopt_handle (*range, own);
  registration &added = state.registrations.insert (*range);
  added.origin = where;
  added.is_foreign = true;
  state.graph.this_caller ().arm_guards ();
  update_guard_flag ();
}

void
starpu_gcc_disown_handle (const char *file, int line, void *handle)
{
  if (inside_task () || state.is_forked || !state.hooks.are_installed)
    return;
  site where{ file, line };
  const char *what = "giving up a handle";
  entry entered;
  runtime_lock lock = enter_runtime (where, what);
  std::optional<byte_range> range
      = home_of (static_cast<starpu_data_handle_t> (handle));
  for (auto [exposed, bytes] :
       state.segments.exposed_in (range.value_or (byte_range{})))
    if (registration *found = state.registrations.starting_at (bytes.begin);
        exposed == handle && found && found->is_foreign)
      {
        release_all (*found);
        remove_registration (lock, bytes, true, where, what);
      }
  update_guard_flag ();
}
