/* The user's memory as StarPU's handles, and where its value is.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/segments.h"

namespace starpu_gcc
{

namespace
{

/* About what StarPU needs for a handle.  */
constexpr size_t handle_bytes = 4096 + 64 * STARPU_NMAXWORKERS;

/* Below this size, a handle is a large part of what a segment costs.  */
constexpr size_t small_segment = 16 * handle_bytes;

/* Two neighbouring segments are joined once this many arguments in a row have
   spanned both.  It is well above the number of whole-block tasks between two
   uses of a halo.  */
constexpr unsigned crossings_before_joining = 32;

/* How many segments are added between two sweeps.  */
constexpr size_t segments_between_sweeps = (size_t{ 8 } << 20) / handle_bytes;

starpu_data_access_mode
starpu_mode (int mode)
{
  constexpr int modes[]
      = { STARPU_R, STARPU_RW, STARPU_W, STARPU_RW | STARPU_COMMUTE };
  return static_cast<starpu_data_access_mode> (modes[mode]);
}

}

/* Note the next use, in StarPU's MODE, which may be AWAY from main memory.  */
void
segment_map::segment::add_use (int mode, bool away)
{
  has_replicas |= away;
  if (away && (mode & STARPU_W))
    home_is_current = false;
  else if (!exposed && (mode == STARPU_W || mode == STARPU_RW))
    {
      home_is_current = true;
      has_replicas = false;
    }
}

/* Unregister the handle of an idle segment.  KEEP_VALUE brings the value home
   first.  */
void
segment_map::segment::drop_handle (bool keep_value)
{
  if (std::exchange (is_foreign, false))
    handle = nullptr;
  if (handle && keep_value && !home_is_current)
    starpu_data_unregister (handle);
  else if (handle)
    starpu_data_unregister_no_coherency (handle);
  handle = nullptr;
  home_is_current = true;
  has_replicas = exposed = false;
}

bool
segment_map::is_idle (const segment &part)
{
  return !m_graph.conflicts_with ({ part.range, STARPU_GCC_WRITE });
}

bool
segment_map::has_writer (const segment &part)
{
  return m_graph.conflicts_with ({ part.range, STARPU_GCC_READ });
}

starpu_data_handle_t
segment_map::register_vector (byte_range range, size_t element_size)
{
  static starpu_data_interface_ops never_kept = [] {
    starpu_data_interface_ops operations = starpu_interface_vector_ops;
    operations.dontcache = 1;
    return operations;
  }();
  /* StarPU keeps a device's freed buffers until its memory runs out, and uses
     one again only for the exact same size.  So it may keep only a few sizes:
     the first that come twice in a short time.  */
  size_t size = range.size ();
  bool is_kept = std::count (m_kept_sizes.begin (), m_kept_sizes.end (), size);
  if (!is_kept && m_kept_sizes.size () < m_recent_sizes.size ()
      && std::count (m_recent_sizes.begin (), m_recent_sizes.end (), size))
    m_kept_sizes.push_back (size);
  m_recent_sizes[m_handles_made++ % m_recent_sizes.size ()] = size;

  /* A vector's length has 32 bits, but its elements' size has 64.  */
  if (size / element_size > UINT32_MAX)
    element_size = size;
  if (size < small_segment)
    m_graph.this_caller ().work.charge (handle_bytes);
  starpu_vector_interface vector{};
  vector.id = STARPU_VECTOR_INTERFACE_ID;
  vector.ptr = vector.dev_handle = range.begin;
  vector.nx = size / element_size;
  vector.elemsize = element_size;
  vector.allocsize = size;
  starpu_data_handle_t handle;
  starpu_data_register (&handle, STARPU_MAIN_RAM, &vector,
                        is_kept ? &starpu_interface_vector_ops : &never_kept);
  return handle;
}

starpu_data_handle_t
segment_map::need_handle (segment &part)
{
  if (!part.handle)
    part.handle = register_vector (part.range);
  return part.handle;
}

/* Bring the value home and keep the handle, if no writer is pending.  */
void
segment_map::bring_home (segment &part)
{
  if (part.home_is_current || has_writer (part))
    return;
  starpu_data_acquire (part.handle, STARPU_R);
  starpu_data_release (part.handle);
  part.home_is_current = !part.exposed;
}

bool
segment_map::are_parts_at_home (const byte_access &use, bool may_fetch)
{
  bool is_home = true;
  m_segments.for_each_in (use.range, [&] (segment &part) {
    if (may_fetch && !use.writes () && !part.exposed
        && part.range.size () <= most_bytes_fetched)
      bring_home (part);
    is_home &= part.suits_host (use.writes ());
  });
  return is_home;
}

void
segment_map::list_as_implicit (segment &listed)
{
  listed.implicit_index = static_cast<ptrdiff_t> (m_implicit.size ());
  m_implicit.push_back (&listed);
}

void
segment_map::unlist (segment &listed)
{
  if (listed.implicit_index < 0)
    return;
  m_implicit.back ()->implicit_index = listed.implicit_index;
  m_implicit[listed.implicit_index] = m_implicit.back ();
  m_implicit.pop_back ();
  listed.implicit_index = -1;
}

void
segment_map::erase (segment &erased, bool keep_value)
{
  erased.drop_handle (keep_value);
  unlist (erased);
  m_segments.erase (erased);
}

/* Add segments for GAP, where there are none.  No segment is partly
   registered.  */
void
segment_map::fill (byte_range gap)
{
  m_registrations.for_each_in (gap, [&] (registration &registered) {
    if (gap.begin < registered.range.begin)
      list_as_implicit (
          m_segments.insert ({ gap.begin, registered.range.begin }));
    uintptr_t begin = std::max (gap.begin, registered.range.begin);
    gap.begin = std::min (gap.end, registered.range.end);
    m_segments.insert ({ begin, gap.begin });
  });
  if (!gap.empty ())
    list_as_implicit (m_segments.insert (gap));
}

/* Let no segment run across ADDRESS, unless it is exposed.  Pending tasks keep
   the old handle, and steps that do no work order the new ones after them.  */
void
segment_map::cut_at (uintptr_t address)
{
  segment *whole = m_segments.containing (address);
  if (!whole || whole->exposed)
    return;
  if (whole->range.begin == address)
    {
      whole->crossings = 0;
      return;
    }
  if (is_idle (*whole))
    whole->drop_handle (true);
  bool is_being_written = !whole->home_is_current || has_writer (*whole);
  starpu_data_handle_t old = std::exchange (whole->handle, nullptr);
  segment &lower = m_segments.split (*whole, address);
  whole->crossings = 0;
  if (whole->implicit_index >= 0)
    list_as_implicit (lower);
  if (!old)
    return;

  starpu_data_handle_t low = need_handle (lower);
  starpu_data_handle_t high = need_handle (*whole);
  /* Readers of the parts wait for the old value to be home, but not for its
     readers: only the parts' writers do.  */
  if (is_being_written)
    m_bridge.submit_step (
        { { old, STARPU_R }, { low, STARPU_W }, { high, STARPU_W } }, {}, {});
  m_bridge.submit_step (
      { { old, STARPU_RW }, { low, STARPU_R }, { high, STARPU_R } }, {},
      [old] { starpu_data_unregister_submit (old); });
}

/* Make segments cover RANGE, and end where it does unless they are exposed.  */
void
segment_map::cover (byte_range range)
{
  cut_at (range.begin);
  cut_at (range.end);
  uintptr_t covered = range.begin;
  m_segments.for_each_in (range, [&] (segment &found) {
    if (covered < found.range.begin)
      fill ({ covered, found.range.begin });
    covered = found.range.end;
  });
  if (covered < range.end)
    fill ({ covered, range.end });
}

/* Replace the segments that cover RANGE by one.  */
void
segment_map::join (byte_range range)
{
  segment joined{ range };
  bool is_implicit = m_segments.first_in (range)->implicit_index >= 0;
  handle_list old;
  m_segments.for_each_in (range, [&] (segment &part) {
    if (part.handle && !is_idle (part))
      {
        old.push_back ({ std::exchange (part.handle, nullptr), STARPU_RW });
        joined.home_is_current &= part.home_is_current;
        joined.has_replicas |= part.has_replicas;
      }
    erase (part, true);
  });
  segment &whole = m_segments.insert (range) = joined;
  if (is_implicit)
    list_as_implicit (whole);
  if (old.empty ())
    return;

  handle_list handles = old;
  handles.push_back ({ need_handle (whole), STARPU_W });
  m_bridge.submit_step (handles, {}, [old] {
    for (const starpu_data_descr &part : old)
      starpu_data_unregister_submit (part.handle);
  });
}

/* Join the segments that cover USE, if recent arguments have always used them
   together.  */
void
segment_map::join_if_worthwhile (const byte_access &use)
{
  segment *first = m_segments.first_in (use.range);
  if (first->range.contains (use.range))
    return;
  registration *registered = m_registrations.first_in (use.range);
  bool worthwhile = !registered || registered->range.contains (use.range);
  m_segments.for_each_in (use.range, [&] (segment &part) {
    worthwhile
        &= &part == first || ++part.crossings >= crossings_before_joining;
  });
  /* Joining behind pending tasks would order later ones falsely, unless a
     writer of it all comes between them anyway.  */
  if (worthwhile
      && ((use.writes () && use.mode != STARPU_GCC_COMMUTE)
          || !m_graph.conflicts_with ({ use.range, STARPU_GCC_WRITE })))
    join (use.range);
}

/* Forget small idle segments, if there have come to be many.  */
void
segment_map::sweep ()
{
  m_count_after_sweep = std::min (m_count_after_sweep, m_segments.size ());
  if (m_segments.size () - m_count_after_sweep
      < std::max (segments_between_sweeps, m_count_after_sweep / 4))
    return;
  m_segments.for_each_in (all_addresses, [this] (segment &each) {
    /* Keep a segment that is a whole registration: the program asked for that
       handle's cost.  */
    registration *registered = m_registrations.starting_at (each.range.begin);
    if (each.range.size () < small_segment && is_idle (each)
        && !(registered && registered->range == each.range))
      erase (each, true);
  });
  m_count_after_sweep = m_segments.size ();
}

handle_binding
segment_map::bind (const access_list &accesses, bool may_leave)
{
  sweep ();
  for (const byte_access &use : accesses)
    if (use.is_in_place ())
      {
        if (!is_at_home (use))
          {
            cut_at (use.range.begin);
            cut_at (use.range.end);
          }
      }
    else if (use.mode != STARPU_GCC_REDUCE)
      for (size_t i = 0, rows = use.rows (); i < rows; i++)
        cover (use.row (i));
  /* Join only after all the cuts.  A cut at another buffer's boundary has just
     had its count reset, and so is kept.  */
  for (const byte_access &use : accesses)
    if (use.mode != STARPU_GCC_REDUCE && !use.region)
      join_if_worthwhile (use);

  m_may_be_away |= may_leave;
  handle_binding result;
  std::vector<segment *> used;
  for (const byte_access &use : accesses)
    {
      if (use.mode == STARPU_GCC_REDUCE)
        continue;
      size_t first_piece = result.pieces.size ();
      for (size_t i = 0, rows = use.rows (); i < rows; i++)
        m_segments.for_each_in (use.row (i), [&] (segment &part) {
          /* A region needs a handle only to bring its value home.  */
          if (use.is_in_place () && part.suits_host (use.writes ()))
            return;
          starpu_data_access_mode mode = use.has_flag (STARPU_GCC_IS_ATOMIC)
                                             ? STARPU_RW
                                             : starpu_mode (use.mode);
          if (mode == STARPU_W && !use.range.contains (part.range))
            mode = STARPU_RW;
          unsigned &index = part.index_in_call;
          if (index >= used.size () || used[index] != &part)
            {
              index = used.size ();
              used.push_back (&part);
              result.handles.push_back ({ need_handle (part), mode });
            }
          else if (result.handles[index].mode != mode)
            result.handles[index].mode = STARPU_RW;
          uintptr_t begin = std::max (use.row (i).begin, part.range.begin);
          uintptr_t end = std::min (use.row (i).end, part.range.end);
          result.pieces.push_back (
              { index, begin - part.range.begin, end - begin });
        });
      if (!use.is_in_place ())
        result.buffers.push_back (
            { use, first_piece, result.pieces.size () - first_piece });
    }
  for (size_t i = 0; i < used.size (); i++)
    used[i]->add_use (result.handles[i].mode, may_leave);
  return result;
}

starpu_data_handle_t
segment_map::bind_whole (const byte_access &use)
{
  sweep ();
  cover (use.range);
  if (m_segments.first_in (use.range)->range != use.range)
    join (use.range);
  segment &whole = *m_segments.first_in (use.range);
  whole.add_use (starpu_mode (use.mode), false);
  return need_handle (whole);
}

std::vector<starpu_data_handle_t>
segment_map::bind_for_host (const byte_access &use)
{
  std::vector<starpu_data_handle_t> handles;
  m_segments.for_each_in (use.range, [&] (segment &part) {
    if (!part.suits_host (use.writes ()))
      handles.push_back (part.handle);
    part.add_use (starpu_mode (use.mode), false);
  });
  return handles;
}

bool
segment_map::is_any_away ()
{
  auto is_away = [this] (const segment &each) {
    m_last_away = each.range.begin;
    return each.is_away (true);
  };
  uintptr_t start = m_last_away;
  m_may_be_away = m_may_be_away
                  && (m_segments.any_ending_in (start, UINTPTR_MAX, is_away)
                      || m_segments.any_ending_in (0, start, is_away));
  return m_may_be_away;
}

std::vector<byte_range>
segment_map::away_in (const byte_access &use)
{
  std::vector<byte_range> found;
  if (m_may_be_away)
    m_segments.for_each_in (use.range, [&] (segment &part) {
      if (part.is_away (use.writes ()))
        found.push_back (part.range);
    });
  return found;
}

void
segment_map::give_to_host (const byte_access &use)
{
  starpu_data_access_mode mode = use.writes () ? STARPU_RW : STARPU_R;
  m_segments.for_each_in (use.range, [&] (segment &part) {
    if (!part.is_away (use.writes ())
        || m_graph.conflicts_with ({ part.range, use.mode }))
      return;
    /* For an exposed handle, only try to acquire it: the program may hold it
       already, and waiting would deadlock.  */
    if ((part.exposed ? starpu_data_acquire_try
                      : starpu_data_acquire) (part.handle, mode)
        != 0)
      return;
    starpu_data_release (part.handle);
    part.home_is_current = !part.exposed;
    part.has_replicas &= !use.writes ();
  });
}

void
segment_map::discard (byte_range range)
{
  m_segments.for_each_in (range, [&] (segment &each) {
    if (range.contains (each.range) && !each.exposed && is_idle (each))
      erase (each, false);
  });
}

void
segment_map::note_acquired (byte_range range)
{
  m_segments.for_each_in (range, [this] (segment &part) {
    part.home_is_current |= !part.exposed && !has_writer (part);
  });
}

starpu_data_handle_t
segment_map::expose (byte_range range, size_t element_size)
{
  remove (range, true);
  segment &whole = m_segments.insert (range);
  whole.handle = register_vector (range, element_size);
  whole.exposed = true;
  whole.home_is_current = false;
  return whole.handle;
}

void
segment_map::adopt_handle (byte_range range, starpu_data_handle_t handle)
{
  remove (range, true);
  segment &whole = m_segments.insert (range);
  whole.handle = handle;
  whole.exposed = whole.is_foreign = true;
  whole.home_is_current = false;
}

std::vector<std::pair<starpu_data_handle_t, byte_range>>
segment_map::exposed_in (byte_range range)
{
  std::vector<std::pair<starpu_data_handle_t, byte_range>> found;
  m_segments.for_each_in (range, [&] (segment &each) {
    if (each.exposed)
      found.emplace_back (each.handle, each.range);
  });
  return found;
}

void
segment_map::adopt (byte_range range)
{
  cut_at (range.begin);
  cut_at (range.end);
  m_segments.for_each_in (range, [this] (segment &each) { unlist (each); });
}

void
segment_map::settle (byte_range range)
{
  auto settle_one = [this] (segment &each) {
    if (each.implicit_index >= 0)
      is_idle (each) ? erase (each, true) : bring_home (each);
  };
  if (range != all_addresses)
    return m_segments.for_each_in (range, settle_one);
  /* Backwards, as erasing one moves the last into its place.  */
  for (size_t i = m_implicit.size (); i-- > 0;)
    settle_one (*m_implicit[i]);
}

void
segment_map::bring_all_home ()
{
  m_segments.for_each_in (all_addresses,
                          [this] (segment &each) { bring_home (each); });
}

void
segment_map::remove (byte_range range, bool keep_value, bool keep_exposed)
{
  if (range != all_addresses)
    {
      cut_at (range.begin);
      cut_at (range.end);
    }
  m_segments.for_each_in (range, [=] (segment &each) {
    if (!(keep_exposed && each.exposed))
      erase (each, keep_value);
  });
}

void
segment_map::abandon ()
{
  m_segments.clear ();
  m_implicit.clear ();
}

}
