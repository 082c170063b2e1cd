/* The user's memory as StarPU's handles, and where its value is.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU's partitions cannot overlap, and arguments can.  So memory that a
   device or another rank may use is cut, at arguments' boundaries, into
   segments with a handle each.  Other memory has no segments.  Everything here
   needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_MEMORY_SEGMENTS_H
#define STARPU_GCC_RUNTIME_MEMORY_SEGMENTS_H

#include "memory/starpu-bridge.h"

#include <array>

namespace starpu_gcc
{

/* Some bytes of one of a call's handles.  */
struct piece
{
  unsigned handle_index;
  size_t offset;
  size_t size;
};

struct bound_buffer : byte_access
{
  /* The pieces that make it up, in order; or none, if it is used in place.  */
  size_t first_piece;
  size_t piece_count;
};

/* The handles of a task, each once, and where its buffers are in them.  */
struct handle_binding
{
  handle_list handles;
  std::vector<bound_buffer> buffers;
  std::vector<piece> pieces;

  /* Add BUFFER, which is all of HANDLE.  */
  void
  add_whole (const byte_access &buffer, starpu_data_descr handle)
  {
    buffers.push_back ({ buffer, pieces.size (), 1 });
    pieces.push_back (
        { static_cast<unsigned> (handles.size ()), 0, buffer.range.size () });
    handles.push_back (handle);
  }
};

/* A short call is worth bringing this many bytes home from a device.  */
constexpr size_t most_bytes_fetched = size_t{ 256 } << 10;

class segment_map
{
public:
  segment_map (task_graph &graph, starpu_bridge &bridge,
               const registration_map &registrations)
      : m_graph (graph), m_bridge (bridge), m_registrations (registrations)
  {
  }

  /* True if USE can work directly on the user's memory, without telling StarPU,
     once the calls that it conflicts with have finished.  If MAY_FETCH is set,
     small segments are brought home to make that so.  */
  bool
  is_at_home (const byte_access &use, bool may_fetch = false)
  {
    return empty () || are_parts_at_home (use, may_fetch);
  }

  bool
  empty () const
  {
    return m_segments.size () == 0;
  }

  /* Find handles for the ACCESSES of a task, other than its reductions.
     MAY_LEAVE says that the task may run outside main memory.  This never
     waits.  Call it before recording the task in the graph.  */
  handle_binding bind (const access_list &accesses, bool may_leave);

  /* As `bind', but return a single handle for USE, which lies within one
     registration or outside all of them.  */
  starpu_data_handle_t bind_whole (const byte_access &use);

  /* Those handles that the host must acquire from StarPU, to make USE.  */
  std::vector<starpu_data_handle_t> bind_for_host (const byte_access &use);

  /* Whether a call may have left a value, or a copy, on a device.  */
  bool is_any_away ();

  /* The segments that the host cannot yet use as USE describes, because a
     device has their value or a copy of it.  */
  std::vector<byte_range> away_in (const byte_access &use);

  /* Make the segments that away_in lists usable by the host, except those that
     a pending call conflicts with.  */
  void give_to_host (const byte_access &use);

  /* Forget the segments inside RANGE, whose life ends, and their values.  */
  void discard (byte_range range);

  /* The host has acquired RANGE.  */
  void note_acquired (byte_range range);

  /* A vector handle for RANGE, in elements of ELEMENT_SIZE if they are few
     enough for StarPU to count.  */
  starpu_data_handle_t register_vector (byte_range range,
                                        size_t element_size = 1);

  /* Give the program a handle for RANGE, which is idle.  */
  starpu_data_handle_t expose (byte_range range, size_t element_size);

  /* Use the program's own HANDLE for RANGE, which is idle.  */
  void adopt_handle (byte_range range, starpu_data_handle_t handle);

  /* The handles in RANGE that the program has, with their bytes.  */
  std::vector<std::pair<starpu_data_handle_t, byte_range>>
  exposed_in (byte_range range);

  /* RANGE is being registered: its segments now outlast waits.  */
  void adopt (byte_range range);

  /* Put in place the value of unregistered memory in RANGE, whose tasks have
     been waited for, and forget it unless newer ones use it.  */
  void settle (byte_range range);

  /* Put in place every value that no pending work writes.  */
  void bring_all_home ();

  /* Forget the segments in RANGE, which is idle; with KEEP_EXPOSED, not those
     whose handles the program has.  */
  void remove (byte_range range, bool keep_value, bool keep_exposed = false);

  /* Forget all segments without touching StarPU, which is stopping.  */
  void abandon ();

private:
  /* A run of the user's bytes that StarPU knows as one handle.  */
  struct segment
  {
    byte_range range{};

    /* Null until a task needs it.  Its home is the user's memory.  */
    starpu_data_handle_t handle = nullptr;

    /* Whether the user's memory has the value once the writers have finished.
       If not, a device may have it.  */
    bool home_is_current = true;

    /* True if a device may have a copy.  StarPU drops that copy only when it
       sees a task write the segment.  */
    bool has_replicas = false;

    /* Whether the program has the handle, which then can be neither replaced
       nor known to be unused.  */
    bool exposed = false;
    /* Whether the program made the handle too, and so is to unregister it.  */
    bool is_foreign = false;

    /* The number of arguments that have spanned the segment's start since one
       last began or ended there.  A high count joins it to its neighbour.  */
    unsigned crossings = 0;

    /* Its place in the list of segments outside any registration, or -1.  */
    ptrdiff_t implicit_index = -1;

    /* Its place among the handles of the last call that used it.  */
    unsigned index_in_call = 0;

    bool
    suits_host (bool writes) const
    {
      return home_is_current && !(writes && has_replicas);
    }

    /* True if the runtime's own calls have left the segment unusable by the
       host.  What the program does through an exposed handle is not
       counted.  */
    bool
    is_away (bool writes) const
    {
      return exposed ? has_replicas : !suits_host (writes);
    }

    void add_use (int mode, bool away);
    void drop_handle (bool keep_value);
  };

  bool is_idle (const segment &part);
  bool has_writer (const segment &part);
  starpu_data_handle_t need_handle (segment &part);
  void bring_home (segment &part);
  bool are_parts_at_home (const byte_access &use, bool may_fetch);
  void list_as_implicit (segment &listed);
  void unlist (segment &listed);
  void erase (segment &erased, bool keep_value);
  void fill (byte_range gap);
  void cut_at (uintptr_t address);
  void cover (byte_range range);
  void join (byte_range range);
  void join_if_worthwhile (const byte_access &use);
  void sweep ();

  task_graph &m_graph;
  starpu_bridge &m_bridge;
  const registration_map &m_registrations;
  address_map<segment> m_segments;
  /* The segments outside any registration, listed so that a wait need not scan
     the others.  */
  std::vector<segment *> m_implicit;
  size_t m_count_after_sweep = 0;
  /* m_may_be_away is false only if no segment is away.  m_last_away is where
     one was last found, which is checked first.  */
  bool m_may_be_away = false;
  uintptr_t m_last_away = 0;
  /* The sizes of recent handles, and those that StarPU may keep on devices.  */
  std::array<size_t, 32> m_recent_sizes{};
  size_t m_handles_made = 0;
  std::vector<size_t> m_kept_sizes;
};

}

#endif
