/* Moving the program's bytes between ranks, in order with its calls.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/distribution.h"

#include <sys/mman.h>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

void
release_pages (byte_range range)
{
  uintptr_t page = sysconf (_SC_PAGESIZE);
  byte_range whole
      = { (range.begin + page - 1) / page * page, range.end / page * page };
  if (whole.begin < whole.end)
    madvise (whole.pointer (), whole.size (), MADV_DONTNEED);
}

}

/* Send RANGE to PEER or receive it from there.  OBSERVED, unless null, ends
   with that.  */
completion
distribution::post (bool is_send, byte_range range, int peer, int64_t tag,
                    observation::step *observed)
{
  transfer &posted = m_graph.create (m_transfers, m_where);
  posted.observed = observed;
  m_graph.this_caller ().work.charge (task_bytes);
  byte_access use{ range, is_send ? STARPU_GCC_READ : STARPU_GCC_WRITE };
  starpu_data_handle_t handle = m_segments.bind_whole (use);

  starpu_bridge::ordering ordered (m_bridge, posted,
                                   m_graph.record (posted, { use }));
  /* A transfer cannot depend on the gate directly.  So put an empty task behind
     the gate, with an access to the handle that the transfer must follow.  */
  if (ordered.gate)
    m_bridge.submit_step ({ { handle, is_send ? STARPU_RW : STARPU_R } }, {},
                          {}, ordered.gate);
  m_means->post (
      is_send, handle, peer, tag,
      [] (void *argument) {
        auto &ended = *static_cast<transfer *> (argument);
        if (ended.observed)
          notify (&observer::ended, *ended.observed);
        ended.signal ();
      },
      &posted);
  m_hooks.wake_devices ();
  return posted.handle ();
}

void
distribution::move (const directory::piece &moved, int from, int to)
{
  if (moved.pointer_task)
    fatal (m_where,
           "parameter '%s' of task '%s' holds pointers, which mean nothing on "
           "another rank, and would be sent from rank %d to rank %d; store "
           "indices instead",
           moved.pointer_parameter, moved.pointer_task, from, to);
  byte_range range = moved.range;
  int64_t tag = next_tag ();
  observation::step *observed
      = notify (&observer::message_shared, m_called, range, from, to);
  if (from == rank)
    post (true, range, to, tag, nullptr);
  if (to != rank)
    return;
  if (m_receipts.size () == m_receipts.capacity ())
    {
      m_receipts.erase (std::remove_if (m_receipts.begin (), m_receipts.end (),
                                        std::mem_fn (&completion::is_done)),
                        m_receipts.end ());
      m_receipts.reserve (2 * m_receipts.size ());
    }
  m_receipts.push_back (post (false, range, from, tag, observed));
}

/* Wait for the users of RANGES, which are copies of other ranks' bytes, and
   give their pages back to the system.  */
void
distribution::release_copies (runtime_lock &lock,
                              std::vector<byte_range> ranges)
{
  std::sort (ranges.begin (), ranges.end (),
             [] (byte_range a, byte_range b) { return a.begin < b.begin; });
  byte_range run = { 0, 0 };
  for (byte_range range : ranges)
    {
      m_graph.await (lock,
                     m_graph.users_of ({ range, STARPU_GCC_WRITE }, false),
                     m_where, "making room in the cache");
      m_segments.remove (range, false);
      /* Neighbours may share a page.  */
      if (range.begin != run.end)
        release_pages (std::exchange (run, range));
      run.end = range.end;
    }
  release_pages (run);
}

/* Throttle this rank, and pause with the others when the directory asks.  A
   message that arrives before its receiver is ready is buffered in extra
   memory, so no rank may get far ahead of another in the bytes that it
   sends.  */
void
distribution::keep_pace (runtime_lock &lock)
{
  m_graph.throttle (lock);
  if (!m_places->needs_pause () || m_registrations.holds_in_force > 0)
    return;
  const char *what = "a pause for the other ranks";
  record ({ what, false, m_where, 0, 0 });
  m_graph.await (
      lock, std::exchange (m_older_receipts, std::exchange (m_receipts, {})),
      m_where, what);
  release_copies (lock, m_places->pause (rank));
  m_steps->confirm ();
}

}
