/* Observing several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Rank 0 follows the dependencies of every call, as it walks them all.  The
   others time what they run, and send it that at the end.  */

#include "observation/run-observer.h"
#include "ranks/messages.h"

namespace starpu_gcc::observation
{

namespace
{

constexpr size_t events_in_message = size_t{ 1 } << 20;

struct log_sizes
{
  size_t text_bytes;
  size_t events;
};

}

/* A sequence of messages with one other rank.  Both sides must send and receive
   in matching order.  */
class run_observer::conversation
{
public:
  conversation (network &means, int peer, int64_t tag)
      : m_means (means), m_peer (peer), m_tag (tag)
  {
  }

  template <typename T>
  void
  send (const T *items, size_t count = 1)
  {
    message (m_means, true, m_peer, m_tag++,
             { reinterpret_cast<const char *> (items), count * sizeof (T) })
        .await ();
  }

  template <typename T>
  void
  receive (T *items, size_t count = 1)
  {
    size_t size = count * sizeof (T);
    memcpy (static_cast<void *> (items),
            message (m_means, false, m_peer, m_tag++, std::string (size, '\0'))
                .await ()
                .data (),
            size);
  }

  /* How far the clock of the peer, which is listening, is ahead of ours.  */
  moment
  clock_offset ()
  {
    moment asked = now ();
    moment theirs;
    send (&asked);
    receive (&theirs);
    moment answered = now ();
    /* The peer's reading lies within the round trip, so treat the two clocks as
       the same.  */
    if (asked <= theirs && theirs <= answered)
      return 0;
    return theirs - asked - (answered - asked) / 2;
  }

private:
  network &m_means;
  int m_peer;
  int64_t m_tag;
};

void
run_observer::send_log (conversation root)
{
  std::string texts;
  std::vector<event> events;
  {
    records_lock lock (m_records.mutex);
    flush_copies ();
    m_records.sweep ();
    events.swap (m_records.unsent);
    for (const std::string *each : all_texts ())
      texts += *each + '\0';
  }
  subscriber = nullptr;

  log_sizes sizes = { texts.size (), events.size () };
  root.send (&sizes);
  moment time;
  root.receive (&time);
  time = now ();
  root.send (&time);
  root.send (texts.data (), texts.size ());
  for (size_t i = 0; i < events.size (); i += events_in_message)
    root.send (&events[i], std::min (events.size () - i, events_in_message));
}

void
run_observer::receive_log (conversation peer, int rank)
{
  log_sizes sizes;
  peer.receive (&sizes);
  moment offset = peer.clock_offset ();
  std::string texts (sizes.text_bytes, '\0');
  peer.receive (texts.data (), texts.size ());
  std::vector<event> events (sizes.events);
  for (size_t i = 0; i < events.size (); i += events_in_message)
    peer.receive (&events[i], std::min (events.size () - i, events_in_message));

  records_lock lock (m_records.mutex);
  std::vector<text_id> ours;
  for (size_t at = 0; at < texts.size ();
       at += text_of (ours.back ()).size () + 1)
    ours.push_back (intern (&texts[at]));
  for (event &each : events)
    {
      each.rank = rank;
      each.start -= offset;
      each.end -= offset;
      for (text_id *text : { &each.task, &each.definition, &each.place,
                             &each.lane, &each.fallback })
        *text = ours[*text];
      if (auto entry = m_remote_steps.extract (each.shared_step))
        {
          entry.mapped ()->facts = each;
          entry.mapped ()->has_ended = true;
        }
      else
        m_records.add (each);
    }
}

void
run_observer::number_step (const step_pointer &shared, int runner)
{
  shared->facts.shared_step = m_shared_steps;
  if (runner != m_rank)
    m_remote_steps[m_shared_steps] = shared;
}

void
run_observer::join_ranks (network &means, const job_place &place, int64_t tag)
{
  m_rank = place.rank;
  m_ranks = place.ranks;
  bool observes = subscriber != nullptr;
  if (m_rank == 0)
    {
      for (int rank = 1; rank < m_ranks; rank++)
        conversation (means, rank, tag).send (&observes);
      return;
    }
  conversation (means, 0, tag).receive (&observes);

  records_lock lock (m_records.mutex);
  m_has_read_variables = true;
  m_records.outputs.clear ();
  for (; !m_files.empty (); m_files.pop_back ())
    m_files.back ().abandon ();
  m_records.sweep ();
  m_records.is_remote = observes;
  subscriber = nullptr;
  if (observes)
    start_recording ();
}

void
run_observer::collect_ranks (network &means, int64_t tag)
{
  if (!subscriber)
    return;
  if (m_rank != 0)
    return send_log ({ means, 0, tag });
  for (int rank = 1; rank < m_ranks; rank++)
    receive_log ({ means, rank, tag }, rank);
}

void
run_observer::call_shared (const footprint &call, int runner)
{
  records_lock lock (m_records.mutex);
  m_shared_steps++;
  if (runner != m_rank && m_records.is_remote)
    return;
  step_pointer shared = begin_ordered_call (call);
  number_step (shared, runner);
  if (runner == m_rank)
    m_next_local_call = shared;
}

step *
run_observer::message_shared (const starpu_gcc_task *task, byte_range range,
                              int from, int to)
{
  records_lock lock (m_records.mutex);
  m_shared_steps++;
  bool is_ours = to == m_rank;
  if (!is_ours && m_records.is_remote)
    return nullptr;
  event facts = task ? describe_task (*task) : event ();
  facts.kind = event_kind::message;
  facts.bytes = range.size ();
  facts.lane = intern ("from rank " + std::to_string (from));
  facts.start = now ();
  const step_pointer &begun = m_records.begin (facts);
  m_records.uses.follow_users (begun, range, false, {});
  number_step (begun, to);
  return is_ours ? begun.get () : nullptr;
}

}
