/* A run of the user's bytes that StarPU knows as one handle.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_SEGMENT_H
#define STARPU_GCC_RUNTIME_SEGMENT_H

#include "activity.h"
#include "address-map.h"

#include <starpu.h>

namespace starpu_gcc
{

/* The activities that something new on a segment may have to follow.  Older
   ones have been dropped, as these follow them.  */
class use_history
{
public:
  /* Note that USER comes next, in MODE.  */
  void add (activity &user, starpu_data_access_mode mode);

  /* Append to LIST what has not finished: the writers, and the readers too if
     WITH_READERS.  Acquires count only if WITH_HOLDS.  */
  void collect (std::vector<ticket> &list, bool with_readers,
                bool with_holds) const;

  /* Take on OTHER's unfinished uses as well.  */
  void absorb (const use_history &other);

  /* Later commuting writers follow the present ones.  */
  void end_commuting ();

  /* Whether a new reader, or a writer, need wait for nothing.  */
  bool is_clear_for (bool writes);

  /* Whether it would wait for a `release'.  */
  bool is_blocked_for (bool writes) const;

  void drop_finished ();
  bool has_writer (bool with_holds) const;
  bool idle () const;

private:
  /* From M_COMMUTING on, these may run in any order.  */
  std::vector<ticket> m_writers;
  size_t m_commuting = 0;
  std::vector<ticket> m_readers;
};

struct segment
{
  byte_range range{};

  /* Null until a task needs it.  Its home is the user's memory.  */
  starpu_data_handle_t handle = nullptr;

  use_history history;

  /* Whether the user's memory has the value once the writers have finished.
     If not, a device may have it.  */
  bool home_is_current = true;

  /* Whether a device may have a copy, which only a task that StarPU knows to
     write the segment makes it drop.  */
  bool has_replicas = false;

  /* The serial number of the last batch that its handle's tasks follow.  */
  uint64_t after_batch = 0;

  /* Whether the program has the handle, which then can be neither replaced
     nor known to be unused.  */
  bool exposed = false;

  /* How many arguments have run across its start since one began or ended
     there.  */
  unsigned crossings = 0;

  /* Its place in the list of segments outside any registration, or -1.  */
  ptrdiff_t implicit_index = -1;

  /* Its place among the handles of the last call that used it.  */
  unsigned index_in_call = 0;

  starpu_data_handle_t need_handle ();

  /* Note the next USER, in MODE, which may be AWAY from the user's memory.  */
  void add_use (activity &user, starpu_data_access_mode mode, bool away);

  /* Unregister the handle of an idle segment.  KEEP_VALUE brings the value
     home first.  */
  void drop_handle (bool keep_value);

  /* Bring the value home and keep the handle, if no writer is pending.  */
  void bring_home ();
};

/* About what StarPU needs for a handle.  */
constexpr size_t handle_bytes = 4096 + 64 * STARPU_NMAXWORKERS;

/* Whether a handle is a large part of what RANGE costs in memory.  */
inline bool
is_small (byte_range range)
{
  return range.size () < 16 * handle_bytes;
}

/* Whether a segment may have been on a device, or with the program.  */
extern bool segments_may_be_away;

/* A vector handle for RANGE, in elements of ELEMENT_SIZE if they are few
   enough for StarPU to count.  */
starpu_data_handle_t register_vector (byte_range range,
                                      size_t element_size = 1);

}

#endif
