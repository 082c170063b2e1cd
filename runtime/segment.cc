/* A run of the user's bytes that StarPU knows as one handle.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "segment.h"

#include <array>

namespace starpu_gcc
{

bool segments_may_be_away;

namespace
{

bool
counts (ticket use, bool with_holds)
{
  return !use.finished () && (with_holds || !use.subject->holder);
}

/* Remove the finished ones of USES from index FIRST on.  */
void
prune (std::vector<ticket> &uses, size_t first)
{
  uses.erase (std::remove_if (uses.begin () + static_cast<ptrdiff_t> (first),
                              uses.end (),
                              [] (ticket use) { return use.finished (); }),
              uses.end ());
}

/* Append USE, at a constant cost on average.  */
void
append_pruning (std::vector<ticket> &uses, size_t first, ticket use)
{
  if (uses.size () == uses.capacity ())
    {
      prune (uses, first);
      uses.reserve (std::max<size_t> (2 * uses.size (), 4));
    }
  uses.push_back (use);
}

}

void
use_history::add (activity &user, starpu_data_access_mode mode)
{
  bool writes = (mode & STARPU_W) != 0;
  bool commutes = (mode & STARPU_COMMUTE) != 0;

  if (any_hold ())
    {
      size_t ordered = commutes ? m_commuting : m_writers.size ();
      for (size_t i = 0; i < ordered; i++)
        user.follow (m_writers[i]);
      if (writes)
        for (ticket reader : m_readers)
          user.follow (reader);
    }

  if (!writes)
    append_pruning (m_readers, 0, user.current ());
  else if (commutes)
    append_pruning (m_writers, m_commuting, user.current ());
  else
    {
      m_readers.clear ();
      m_writers.assign (1, user.current ());
      m_commuting = 1;
    }
}

void
use_history::collect (std::vector<ticket> &list, bool with_readers,
                      bool with_holds) const
{
  auto wanted = [=] (ticket use) { return counts (use, with_holds); };
  std::copy_if (m_writers.begin (), m_writers.end (), std::back_inserter (list),
                wanted);
  if (with_readers)
    std::copy_if (m_readers.begin (), m_readers.end (),
                  std::back_inserter (list), wanted);
}

void
use_history::absorb (const use_history &other)
{
  other.collect (m_writers, true, true);
  end_commuting ();
}

void
use_history::end_commuting ()
{
  m_commuting = m_writers.size ();
}

bool
use_history::is_clear_for (bool writes)
{
  auto all_finished = [] (std::vector<ticket> &uses) {
    while (!uses.empty () && uses.back ().finished ())
      uses.pop_back ();
    return uses.empty ();
  };
  bool clear = all_finished (m_writers);
  m_commuting = std::min (m_commuting, m_writers.size ());
  return clear && (!writes || all_finished (m_readers));
}

bool
use_history::is_blocked_for (bool writes) const
{
  return std::any_of (m_writers.rbegin (), m_writers.rend (), is_blocked)
         || (writes
             && std::any_of (m_readers.rbegin (), m_readers.rend (),
                             is_blocked));
}

void
use_history::drop_finished ()
{
  prune (m_readers, 0);
  prune (m_writers, 0);
  end_commuting ();
}

bool
use_history::has_writer (bool with_holds) const
{
  return std::any_of (m_writers.rbegin (), m_writers.rend (),
                      [=] (ticket use) { return counts (use, with_holds); });
}

bool
use_history::idle () const
{
  return !has_writer (true)
         && std::all_of (m_readers.rbegin (), m_readers.rend (),
                         [] (ticket use) { return use.finished (); });
}

starpu_data_handle_t
segment::need_handle ()
{
  if (!handle)
    handle = register_vector (range);
  return handle;
}

void
segment::add_use (activity &user, starpu_data_access_mode mode, bool away)
{
  history.add (user, mode);
  segments_may_be_away |= away;
  has_replicas |= away;
  if (away && (mode & STARPU_W))
    home_is_current = false;
  else if (!exposed && (mode == STARPU_W || mode == STARPU_RW))
    {
      home_is_current = true;
      has_replicas = false;
    }
}

void
segment::drop_handle (bool keep_value)
{
  if (handle && keep_value && !home_is_current)
    starpu_data_unregister (handle);
  else if (handle)
    starpu_data_unregister_no_coherency (handle);
  handle = nullptr;
  home_is_current = true;
  has_replicas = exposed = false;
  after_batch = 0;
}

void
segment::bring_home ()
{
  if (home_is_current || history.has_writer (true))
    return;
  starpu_data_acquire (handle, STARPU_R);
  starpu_data_release (handle);
  home_is_current = !exposed;
}

namespace
{

/* StarPU keeps a device's freed buffers until its memory runs out, and uses one
   again only for the exact same size.  So it may keep only a few sizes: the
   first that come twice in a short time.  */
starpu_data_interface_ops *
operations_for (size_t size)
{
  constexpr size_t most_sizes = 32;
  static std::array<size_t, most_sizes> recent;
  static size_t next_recent;
  static auto &kept = *new std::vector<size_t>;
  static starpu_data_interface_ops never_kept = [] {
    starpu_data_interface_ops operations = starpu_interface_vector_ops;
    operations.dontcache = 1;
    return operations;
  }();

  if (std::find (kept.begin (), kept.end (), size) != kept.end ())
    return &starpu_interface_vector_ops;
  if (kept.size () < most_sizes
      && std::find (recent.begin (), recent.end (), size) != recent.end ())
    kept.push_back (size);
  recent[next_recent++ % most_sizes] = size;
  return &never_kept;
}

}

starpu_data_handle_t
register_vector (byte_range range, size_t element_size)
{
  /* A vector's length has 32 bits, but its elements' size has 64.  */
  if (range.size () / element_size > UINT32_MAX)
    element_size = range.size ();
  if (is_small (range))
    charge (handle_bytes);
  starpu_data_handle_t handle;
  starpu_vector_interface vector{};
  vector.id = STARPU_VECTOR_INTERFACE_ID;
  vector.ptr = vector.dev_handle = range.begin;
  vector.nx = range.size () / element_size;
  vector.elemsize = element_size;
  vector.allocsize = range.size ();
  starpu_data_register (&handle, STARPU_MAIN_RAM, &vector,
                        operations_for (range.size ()));
  return handle;
}

}
