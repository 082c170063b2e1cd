/* Giving the rank that runs a call the input that rank 0 has.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Input is memory that no task has written.  It may differ between ranks, as
   when only rank 0 gets standard input.  Rank 0 sends a small input itself, and
   of a large one a checksum.  The first time, it then waits to hear whether the
   bytes are wanted.  No other rank takes part.  */

#include "ranks/distribution.h"

#include <string_view>

namespace starpu_gcc
{

namespace
{

constexpr size_t largest_small_input = 4096;
constexpr size_t largest_input_message = size_t{ 16 } << 20;

/* These are added to an input's tag.  */
enum
{
  offer_tag,
  reply_tag,
  content_tag
};

struct offer
{
  uint64_t checksum;
  uint64_t wants_reply;
};

std::string
bytes_at (byte_range range)
{
  return { static_cast<const char *> (range.pointer ()), range.size () };
}

/* The parts in which RANGE is sent.  */
std::vector<byte_range>
message_parts (byte_range range)
{
  std::vector<byte_range> parts;
  for (; range.begin < range.end; range.begin += largest_input_message)
    parts.push_back (
        { range.begin,
          std::min (range.end, range.begin + largest_input_message) });
  return parts;
}

}

void
distribution::forget_checksums (byte_range range)
{
  while (checksum *old = m_checksums.first_in (range))
    m_checksums.erase (*old);
}

distribution::checksum &
distribution::checksum_of (byte_range range)
{
  if (checksum *kept = m_checksums.first_in (range);
      kept && kept->range == range)
    return *kept;
  forget_checksums (range);
  checksum &added = m_checksums.insert (range);
  added.agreeing.clear ();
  added.value = std::hash<std::string_view> () (
      { static_cast<const char *> (range.pointer ()), range.size () });
  return added;
}

/* Make RANGE hold BYTES.  Nothing is written if it does already, as the memory
   may be read-only.  */
void
distribution::overwrite (runtime_lock &lock, byte_range range,
                         const std::string &bytes)
{
  if (memcmp (range.pointer (), bytes.data (), range.size ()) == 0)
    return;
  byte_access use{ range, STARPU_GCC_WRITE };
  std::vector<byte_range> needed = m_segments.away_in (use);
  needed.push_back (range);
  for (byte_range each : needed)
    m_graph.await (lock, m_graph.users_of ({ each, use.mode }, false), m_where,
                   "receiving rank 0's input");
  m_segments.give_to_host (use);
  forget_checksums (range);
  memcpy (range.pointer (), bytes.data (), range.size ());
}

void
distribution::offer_input (byte_range range, int64_t tag)
{
  if (range.size () <= largest_small_input)
    return m_steps->send (m_runner, tag + content_tag, bytes_at (range));
  checksum &own = checksum_of (range);
  offer sent = { own.value, std::count (own.agreeing.begin (),
                                        own.agreeing.end (), m_runner)
                                == 0 };
  m_steps->send (m_runner, tag + offer_tag,
                 bytes_at (byte_range::of (&sent, sizeof sent)));
  if (!sent.wants_reply)
    return;
  own.agreeing.push_back (m_runner);
  if (m_steps->receive_from (m_runner, tag + reply_tag, 1) != "=")
    for (byte_range part : message_parts (range))
      message (*m_means, true, m_runner, tag + content_tag, bytes_at (part))
          .await ();
}

void
distribution::accept_input (runtime_lock &lock, const shared_buffer &input,
                            int64_t tag)
{
  if (input.range.size () > largest_small_input)
    {
      uint64_t own = checksum_of (input.range).value;
      offer got{};
      memcpy (&got,
              m_steps->receive_from (0, tag + offer_tag, sizeof got).data (),
              sizeof got);
      if (got.wants_reply)
        m_steps->send (0, tag + reply_tag, got.checksum == own ? "=" : "!");
      if (got.checksum == own)
        return;
      if (!got.wants_reply)
        fatal (m_where,
               "task '%s': rank %d has changed the memory of parameter '%s' "
               "since an "
               "earlier call read it, and rank 0 has not; change it on all "
               "ranks, or on rank 0",
               input.task->name, m_runner, input.name);
    }
  for (byte_range part : message_parts (input.range))
    overwrite (lock, part,
               m_steps->receive_from (0, tag + content_tag, part.size ()));
}

void
distribution::find_inputs ()
{
  m_inputs.clear ();
  for (shared_buffer each : m_buffers)
    if (each.use != buffer_use::overwrite && !each.has_pointers)
      for (byte_range gap : m_places->gaps_in (each.range))
        {
          each.range = gap;
          m_inputs.push_back (each);
        }
}

/* Send rank 0's values of CALL's plain structures and constants to the rank
   that runs it.  The call gets copies, so that rank's own variables are
   unchanged.  */
void
distribution::share_structures (footprint &call)
{
  const starpu_gcc_task &task = *call.task;
  auto share = [this] (const void *from, void *to, size_t size) {
    int64_t tag = next_tag ();
    if (rank == 0)
      m_steps->send (m_runner, tag, bytes_at (byte_range::of (from, size)));
    else if (rank == m_runner)
      memcpy (to, m_steps->receive_from (0, tag, size).data (), size);
  };
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i];
        each.kind == STARPU_GCC_VALUE && !each.is_number && !each.has_pointers
        && each.size > 0)
      {
        char *slot = static_cast<char *> (call.packed) + each.offset;
        share (slot, slot, each.size);
      }

  m_constants.clear ();
  for (byte_access &each : call.accesses)
    if (each.is_constant () && !each.parameter->has_pointers
        && !m_places->has_piece_in (each.range))
      {
        size_t size = each.range.size ();
        void *copy = m_constants
                         .emplace_back (allocate_aligned (
                             size, each.parameter->element_alignment, m_where))
                         .get ();
        share (each.range.pointer (), copy, size);
        if (rank != m_runner)
          continue;
        set_pointer (call.packed, *each.parameter, copy);
        each.range = byte_range::of (copy, size);
      }
}

void
distribution::share_inputs (runtime_lock &lock, footprint &call)
{
  if (m_runner != 0)
    {
      share_structures (call);
      for (const shared_buffer &each : m_inputs)
        if (int64_t tag = next_tag (); rank == 0)
          offer_input (each.range, tag);
        else if (rank == m_runner)
          accept_input (lock, each, tag);
    }
  for (const shared_buffer &each : m_buffers)
    if (each.use != buffer_use::read)
      forget_checksums (each.range);
}

}
