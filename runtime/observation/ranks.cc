/* Observing several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks.h"

#include "copies.h"
#include "distribution.h"
#include "messages.h"
#include "recorder.h"

namespace starpu_gcc::observation
{

namespace
{

uint64_t shared_steps;

/* On rank 0, the steps that others carry out, by their shared number.  */
std::unordered_map<uint64_t, step_pointer> &remote_steps
    = *new std::unordered_map<uint64_t, step_pointer>;

constexpr size_t events_in_message = size_t{ 1 } << 20;

/* Messages to and from one rank, which takes the same turns.  */
class conversation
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

private:
  network &m_means;
  int m_peer;
  int64_t m_tag;
};

struct log_sizes
{
  size_t text_bytes;
  size_t events;
};

void
send_log (conversation root)
{
  std::string texts;
  std::vector<event> events;
  {
    records_lock lock (records.mutex);
    flush_copies ();
    records.sweep ();
    events.swap (records.unsent);
    for (const std::string *each : all_texts ())
      texts += *each + '\0';
  }
  is_on = false;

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

/* How far the clock of PEER, which is listening, is ahead of ours.  */
moment
clock_offset (conversation &peer)
{
  moment asked = now ();
  moment theirs;
  peer.send (&asked);
  peer.receive (&theirs);
  moment answered = now ();
  /* It is then the same clock, or as good as.  */
  if (asked <= theirs && theirs <= answered)
    return 0;
  return theirs - asked - (answered - asked) / 2;
}

void
take_event (const event &facts)
{
  if (auto entry = remote_steps.extract (facts.shared_step))
    {
      entry.mapped ()->facts = facts;
      entry.mapped ()->has_ended = true;
    }
  else
    records.add (facts);
}

void
receive_log (conversation peer, int rank)
{
  log_sizes sizes;
  peer.receive (&sizes);
  moment offset = clock_offset (peer);
  std::string texts (sizes.text_bytes, '\0');
  peer.receive (texts.data (), texts.size ());
  std::vector<event> events (sizes.events);
  for (size_t i = 0; i < events.size (); i += events_in_message)
    peer.receive (&events[i], std::min (events.size () - i, events_in_message));

  records_lock lock (records.mutex);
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
      take_event (each);
    }
}

void
number_step (const step_pointer &shared, int runner)
{
  shared->facts.shared_step = shared_steps;
  if (runner != this_rank ())
    remote_steps[shared_steps] = shared;
}

}

void
join_ranks (network &means, int64_t tag)
{
  bool observes = on ();
  if (this_rank () == 0)
    {
      for (int rank = 1; rank < rank_count (); rank++)
        conversation (means, rank, tag).send (&observes);
      return;
    }
  conversation (means, 0, tag).receive (&observes);
  defer_to_rank_0 (observes);
}

void
collect_ranks (network &means, int64_t tag)
{
  if (this_rank () != 0)
    return send_log ({ means, 0, tag });
  for (int rank = 1; rank < rank_count (); rank++)
    receive_log ({ means, rank, tag }, rank);
}

void
share_call (const bound_arguments &arguments, site where, int runner)
{
  records_lock lock (records.mutex);
  shared_steps++;
  bool is_ours = runner == this_rank ();
  if (is_ours || !records.is_remote)
    number_step (make_shared_call (arguments, where, is_ours), runner);
}

step *
share_message (const starpu_gcc_task *task, byte_range range, int from, int to)
{
  records_lock lock (records.mutex);
  shared_steps++;
  bool is_ours = to == this_rank ();
  if (!is_ours && records.is_remote)
    return nullptr;
  event facts = task ? describe_task (*task) : event ();
  facts.kind = event_kind::message;
  facts.bytes = range.size ();
  facts.lane = intern ("from rank " + std::to_string (from));
  facts.start = now ();
  const step_pointer &begun = records.begin (facts);
  records.uses.follow_users (begun, range, false, 0);
  number_step (begun, to);
  return is_ours ? begun.get () : nullptr;
}

}
