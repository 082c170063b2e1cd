/* The host's use of registered memory, from `acquire' to `release'.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "holds.h"

#include "batches.h"
#include "distribution.h"
#include "entry.h"
#include "idleness.h"
#include "in-caller.h"
#include "lifecycle.h"
#include "segments.h"
#include "task-context.h"
#include "observation/calls.h"

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

class hold : public pooled_activity<hold>
{
public:
  /* What StarPU granted.  The segments may have been cut since.  */
  std::vector<starpu_data_handle_t> handles;
  starpu_data_access_mode mode = STARPU_R;
  bool granted = false;
};

namespace
{

/* The time from asking StarPU for a hold's handles until it has them all.  */
class grant : public pooled_activity<grant>
{
public:
  static void
  count_down (void *argument)
  {
    auto *self = static_cast<grant *> (argument);
    if (--self->missing == 0)
      self->finish ();
  }

  std::atomic<size_t> missing{ 0 };
};

void
release (registration &held, std::vector<hold *>::iterator position)
{
  hold *ended = *position;
  held.holds.erase (position);
  for (starpu_data_handle_t handle : ended->handles)
    starpu_data_release (handle);
  if (!ended->handles.empty ())
    wake_workers ();
  end_hold (*ended);
}

/* Queue ACQUIRED behind the uses of RANGE.  The result finishes when the host
   may go on.  */
ticket
request (hold &acquired, byte_range range, bool with_starpu)
{
  starpu_data_access_mode mode = acquired.mode;
  cover (range);
  segments.for_each_in (range, [&] (segment &part) {
    part.history.add (acquired, mode);
    if (with_starpu)
      acquired.handles.push_back (part.need_handle ());
  });

  grant &pending = grant::create (acquired.origin);
  ticket result = pending.current ();
  for (ticket blocker : acquired.blockers)
    if (blocker.subject != &acquired)
      pending.blockers.push_back (blocker);
  pending.missing = acquired.handles.size () + 1;
  for (starpu_data_handle_t handle : acquired.handles)
    starpu_data_acquire_cb (handle, mode, grant::count_down, &pending);
  grant::count_down (&pending);
  if (!result.finished ())
    wake_devices ();
  return result;
}

/* Wait for the calls that use RANGE with no handle.  */
void
await_short_calls (runtime_lock &lock, byte_range range, site where,
                   const char *what)
{
  for (;;)
    {
      std::vector<ticket> batches;
      collect_batches (range, batches);
      if (!batches.empty ())
        await (lock, batches, where, what);
      else if (conflicts_with_callers (range, true))
        yield_to_callers (lock);
      else
        return;
    }
}

}

void
release_all (registration &held)
{
  for (size_t i = held.holds.size (); i-- > 0;)
    if (held.holds[i]->granted)
      release (held, held.holds.begin () + static_cast<ptrdiff_t> (i));
}

void
claim_held_memory ()
{
  registrations.for_each_in (all_addresses, [] (registration &held) {
    for (hold *each : held.holds)
      segments.for_each_in (held.range, [=] (segment &part) {
        each->handles.push_back (part.need_handle ());
        starpu_data_acquire (part.handle, each->mode);
      });
  });
}

void
abandon_holds ()
{
  registrations.for_each_in (all_addresses, [] (registration &held) {
    for (hold *each : held.holds)
      end_hold (*each);
    held.holds.clear ();
  });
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
  registration *held = find_registration (where, pragma, pointer);
  if (!held)
    return;

  byte_range range = held->range;
  gather (lock, range, read_only ? gathering::read : gathering::read_and_write,
          where, pragma);
  await_short_calls (lock, range, where, pragma);
  held = find_registration (where, pragma, pointer);

  /* With no task and no other acquire, there is nothing to start StarPU for. */
  bool with_starpu = (starpu_is_initialized () || !held->holds.empty ())
                     && need_starpu (where);
  hold &acquired = hold::create (where);
  acquired.handles.clear ();
  acquired.granted = false;
  acquired.mode = read_only ? STARPU_R : STARPU_RW;
  begin_hold (acquired);
  held->holds.push_back (&acquired);

  await (lock, { request (acquired, range, with_starpu) }, where, pragma);
  acquired.granted = true;
  if (observation::on ())
    observation::note_pause (range,
                             read_only ? observation::awaited::writers
                                       : observation::awaited::users,
                             where, pragma);
  segments.for_each_in (range, [] (segment &part) {
    if (!part.exposed && !part.history.has_writer (false))
      part.home_is_current = true;
  });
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

  /* The latest of this thread's own, else one that another handed over.  */
  auto chosen = held->holds.end ();
  for (auto each = held->holds.begin (); each != held->holds.end (); ++each)
    if ((*each)->granted
        && (chosen == held->holds.end () || held_by_this_thread (**each)))
      chosen = each;
  if (chosen != held->holds.end ())
    release (*held, chosen);
  else if (!exiting ())
    fatal (where, "'release' with no 'acquire' of that memory in force; "
                  "remove it, or add '#pragma starpu acquire' before it");
}
