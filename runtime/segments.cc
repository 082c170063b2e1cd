/* The segments of all the memory that tasks use.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "segments.h"

#include "batches.h"
#include "host-step.h"
#include "registrations.h"

namespace starpu_gcc
{

address_map<segment> &segments = *new address_map<segment>;

namespace
{

/* A cut that this many arguments in a row ran across is no longer needed.  It
   is well above the number of whole-block tasks between two uses of a halo.  */
constexpr unsigned crossings_before_joining = 32;

/* How many segments are added between two sweeps.  */
constexpr size_t segments_between_sweeps = (size_t{ 8 } << 20) / handle_bytes;
size_t segments_after_sweep;

/* The segments outside any registration, so that a wait need not look at the
   others.  */
std::vector<segment *> &implicit = *new std::vector<segment *>;

void
list_as_implicit (segment &listed)
{
  listed.implicit_index = static_cast<ptrdiff_t> (implicit.size ());
  implicit.push_back (&listed);
}

void
unlist (segment &listed)
{
  if (listed.implicit_index < 0)
    return;
  implicit.back ()->implicit_index = listed.implicit_index;
  implicit[listed.implicit_index] = implicit.back ();
  implicit.pop_back ();
  listed.implicit_index = -1;
}

void
erase (segment &erased)
{
  unlist (erased);
  segments.erase (erased);
}

/* Add segments for GAP, where there are none.  No segment is partly
   registered.  */
void
fill (byte_range gap)
{
  registrations.for_each_in (gap, [&] (registration &registered) {
    if (gap.begin < registered.range.begin)
      list_as_implicit (
          segments.insert ({ gap.begin, registered.range.begin }));
    uintptr_t begin = std::max (gap.begin, registered.range.begin);
    gap.begin = std::min (gap.end, registered.range.end);
    segments.insert ({ begin, gap.begin });
  });
  if (!gap.empty ())
    list_as_implicit (segments.insert (gap));
}

/* Cut WHOLE at ADDRESS.  Its pending tasks keep the old handle, and steps that
   do no work order the two new ones after them.  */
void
split (segment &whole, uintptr_t address)
{
  whole.history.drop_finished ();
  bool idle = whole.history.idle ();
  if (idle)
    whole.drop_handle (true);
  starpu_data_handle_t old = whole.handle;
  whole.handle = nullptr;
  whole.after_batch = 0;

  segment &lower = segments.split (whole, address);
  whole.crossings = 0;
  if (whole.implicit_index >= 0)
    list_as_implicit (lower);
  if (idle)
    return;

  starpu_data_handle_t low = lower.need_handle ();
  starpu_data_handle_t high = whole.need_handle ();
  /* Readers of the parts wait for the old value to be home, but not for its
     readers: only the parts' writers do.  */
  if (!whole.home_is_current || whole.history.has_writer (true))
    submit_host_step (
        { { old, STARPU_R }, { low, STARPU_W }, { high, STARPU_W } }, {}, {});
  submit_host_step (
      { { old, STARPU_RW }, { low, STARPU_R }, { high, STARPU_R } }, {},
      [old] { starpu_data_unregister_submit (old); });
}

void
cut_at (uintptr_t address)
{
  segment *found = segments.containing (address);
  if (!found || found->exposed)
    return;
  if (found->range.begin == address)
    found->crossings = 0;
  else
    split (*found, address);
}

/* Replace PARTS, which adjoin, by one segment.  */
void
join (const std::vector<segment *> &parts)
{
  byte_range range = { parts.front ()->range.begin, parts.back ()->range.end };
  bool is_implicit = parts.front ()->implicit_index >= 0;
  use_history history;
  std::vector<starpu_data_descr> old;
  for (segment *part : parts)
    {
      if (part->history.idle ())
        part->drop_handle (true);
      else
        old.push_back ({ part->handle, STARPU_RW });
      history.absorb (part->history);
      erase (*part);
    }

  segment &whole = segments.insert (range);
  whole.history = history;
  if (is_implicit)
    list_as_implicit (whole);
  if (old.empty ())
    return;

  std::vector<starpu_data_descr> handles = old;
  handles.push_back ({ whole.need_handle (), STARPU_W });
  submit_host_step (handles, {}, [old] {
    for (const starpu_data_descr &part : old)
      starpu_data_unregister_submit (part.handle);
  });
}

void
settle (segment &settled)
{
  if (settled.implicit_index < 0)
    return;
  if (settled.history.idle ())
    {
      settled.drop_handle (true);
      erase (settled);
    }
  else
    settled.bring_home ();
}

}

void
cover (byte_range range)
{
  segment *first = segments.starting_at (range.begin);
  if (first && first->range == range)
    {
      first->crossings = 0;
      if (segment *next = segments.starting_at (range.end))
        next->crossings = 0;
      return;
    }

  cut_at (range.begin);
  cut_at (range.end);
  uintptr_t covered = range.begin;
  segments.for_each_in (range, [&] (segment &found) {
    if (covered < found.range.begin)
      fill ({ covered, found.range.begin });
    covered = found.range.end;
  });
  if (covered < range.end)
    fill ({ covered, range.end });
}

void
join_if_worthwhile (byte_range range, bool overwritten)
{
  segment *first = segments.first_in (range);
  if (first->range.contains (range))
    return;

  std::vector<segment *> parts;
  registration *registered = registrations.first_in (range);
  bool worthwhile = !registered || registered->range.contains (range);
  segments.for_each_in (range, [&] (segment &part) {
    if (&part != first && ++part.crossings < crossings_before_joining)
      worthwhile = false;
    /* Joining behind pending tasks would order later ones falsely, unless a
       writer of it all comes between them anyway.  */
    worthwhile = worthwhile && (overwritten || part.history.idle ());
    parts.push_back (&part);
  });
  if (worthwhile)
    join (parts);
}

segment &
as_one_segment (byte_range range)
{
  cover (range);
  std::vector<segment *> parts;
  segments.for_each_in (range,
                        [&] (segment &part) { parts.push_back (&part); });
  if (parts.size () > 1)
    join (parts);
  return *segments.first_in (range);
}

void
sweep_segments ()
{
  segments_after_sweep = std::min (segments_after_sweep, segments.size ());
  if (segments.size () - segments_after_sweep
      < std::max (segments_between_sweeps, segments_after_sweep / 4))
    return;
  segments.for_each_in (all_addresses, [] (segment &each) {
    /* A whole registration costs what the program asked for.  */
    registration *registered = registrations.starting_at (each.range.begin);
    if (is_small (each.range) && each.history.idle ()
        && !(registered && registered->range == each.range))
      {
        each.drop_handle (true);
        erase (each);
      }
  });
  segments_after_sweep = segments.size ();
}

void
adopt_segments (byte_range range)
{
  cut_at (range.begin);
  cut_at (range.end);
  segments.for_each_in (range, unlist);
}

std::vector<ticket>
users_of (byte_range range, bool with_holds)
{
  std::vector<ticket> users;
  collect_batches (range, users);
  segments.for_each_in (range, [&] (segment &used) {
    used.history.collect (users, true, with_holds);
  });
  return users;
}

void
settle_implicit (byte_range range)
{
  if (range == all_addresses)
    /* Backwards, as erasing one moves the last into its place.  */
    for (size_t i = implicit.size (); i-- > 0;)
      settle (*implicit[i]);
  else
    segments.for_each_in (range, settle);
}

void
remove_segments (byte_range range, bool keep_value)
{
  segments.for_each_in (range, [=] (segment &removed) {
    removed.drop_handle (keep_value);
    erase (removed);
  });
}

void
abandon_segments ()
{
  segments.clear ();
  implicit.clear ();
}

}
