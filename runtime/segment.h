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

  /* Unregister the handle of an idle segment.  KEEP_VALUE brings the value
     home first.  */
  void drop_handle (bool keep_value);

  /* Bring the value home and keep the handle, if no writer is pending.  */
  void bring_home ();
};

/* A vector handle for RANGE, in elements of ELEMENT_SIZE if they are few
   enough for StarPU to count.  */
starpu_data_handle_t register_vector (byte_range range,
                                      size_t element_size = 1);

}

#endif
