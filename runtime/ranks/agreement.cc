/* Checking that all ranks make the same calls.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/agreement.h"

#include "base/hashing.h"

#include <cinttypes>
#include <cstring>

namespace starpu_gcc
{

namespace
{

constexpr size_t steps_in_record = 1024;

/* A rank gets no further than this ahead of the one before it.  */
constexpr size_t most_unchecked_steps = 8 * steps_in_record;

/* A record's first message has this size, and a second has any more.  */
constexpr size_t first_message_size = 512;

struct record_header
{
  size_t entries;
  size_t text_size;
};

/* The low bits of a tag.  Each round of a barrier has its own.  */
enum tag_kind
{
  data_tag,
  record_tag,
  rest_of_record_tag,
  barrier_tag,
  tag_kinds = 64
};

}

agreement::agreement (network &means, int rank, int ranks)
    : m_means (means), m_rank (rank), m_ranks (ranks)
{
}

uint32_t
agreement::place_of (const program_step &step)
{
  auto [found, is_new] = m_place_ids.try_emplace (
      { step.name, step.where.file, step.where.line }, m_places.size ());
  if (is_new)
    {
      std::string name = step.name;
      /* An exit's own line is not known.  */
      std::string description
          = step.is_call ? "a call of '" + name + "' at " + step.where.text ()
            : name == "exit" ? "the program's exit"
                             : name + " at " + step.where.text ();
      m_places.push_back (
          { description, step.where.file, step.where.line,
            static_cast<uint32_t> (hash_text (step.is_call, name)) });
    }
  return found->second;
}

void
agreement::record (const program_step &step)
{
  uint32_t id = place_of (step);
  entry added
      = { id, m_places[id].name_hash, static_cast<uint32_t> (step.memory),
          static_cast<uint32_t> (step.values) };
  m_hash = hash_number (hash_number (m_hash, step.memory),
                        step.values + added.name);
  m_ours.push_back (added);
  m_unsent.push_back (added);
  if (m_unsent.size () < steps_in_record)
    return;
  flush ();
  compare ();
  while (m_ours.size () > most_unchecked_steps)
    receive (true);
}

int64_t
agreement::next_tag ()
{
  m_hash = hash_number (m_hash, 1);
  return static_cast<int64_t> (m_hash >> 8) * tag_kinds + data_tag;
}

void
agreement::send (int peer, int64_t tag, std::string bytes)
{
  while (!m_outgoing.empty () && m_outgoing.front ().has_arrived ())
    m_outgoing.pop_front ();
  m_outgoing.emplace_back (m_means, true, peer, tag, std::move (bytes));
}

std::string
agreement::receive_from (int peer, int64_t tag, size_t size)
{
  message incoming (m_means, false, peer, tag, std::string (size, '\0'));
  while (!incoming.await_briefly ())
    look_for_difference ();
  return incoming.await ();
}

void
agreement::flush ()
{
  if (m_unsent.empty ())
    return;
  std::string text;
  for (; m_places_sent < m_places.size (); m_places_sent++)
    text += m_places[m_places_sent].description + '\0';
  record_header header = { m_unsent.size (), text.size () };
  std::string bytes (reinterpret_cast<char *> (&header), sizeof header);
  bytes.append (reinterpret_cast<char *> (m_unsent.data ()),
                m_unsent.size () * sizeof (entry));
  bytes += text;
  m_unsent.clear ();

  int next = (m_rank + 1) % m_ranks;
  int64_t tag = m_records_sent++ * tag_kinds;
  if (bytes.size () > first_message_size)
    send (next, tag + rest_of_record_tag, bytes.substr (first_message_size));
  bytes.resize (first_message_size);
  send (next, tag + record_tag, std::move (bytes));
}

/* Take and compare a record of the rank before, and tell whether there was
   one.  */
bool
agreement::receive (bool may_wait)
{
  int previous = (m_rank + m_ranks - 1) % m_ranks;
  int64_t tag = m_records_received * tag_kinds;
  if (!m_incoming)
    m_incoming.emplace (m_means, false, previous, tag + record_tag,
                        std::string (first_message_size, '\0'));
  if (!may_wait && !m_incoming->has_arrived ())
    return false;
  std::string bytes = m_incoming->await ();
  m_incoming.reset ();
  m_records_received++;

  record_header header;
  memcpy (&header, bytes.data (), sizeof header);
  size_t text_start = sizeof header + header.entries * sizeof (entry);
  size_t size = text_start + header.text_size;
  if (size > first_message_size)
    bytes += message (m_means, false, previous, tag + rest_of_record_tag,
                      std::string (size - first_message_size, '\0'))
                 .await ();
  for (size_t at = sizeof header; at < text_start; at += sizeof (entry))
    memcpy (&m_theirs.emplace_back (), &bytes[at], sizeof (entry));
  for (size_t at = text_start; at < size;)
    at += m_their_places.emplace_back (&bytes[at]).size () + 1;
  compare ();
  return true;
}

void
agreement::compare ()
{
  for (; !m_ours.empty () && !m_theirs.empty ();
       m_ours.pop_front (), m_theirs.pop_front ())
    {
      entry ours = m_ours.front ();
      entry theirs = m_theirs.front ();
      m_steps_compared++;
      const char *detail
          = ours.name != theirs.name       ? ""
            : ours.memory != theirs.memory ? ", with other memory or extents,"
            : ours.values != theirs.values ? ", with other values,"
                                           : nullptr;
      if (!detail)
        continue;
      const place &here = m_places[ours.place];
      bool is_automatic
          = here.description.rfind (automatic_wait, 0) == 0
            || m_their_places[theirs.place].rfind (automatic_wait, 0) == 0;
      fatal (
          { here.file.c_str (), here.line },
          "the ranks make different calls: the first difference is step "
          "%" PRIu64 ", which is %s on rank %d, and %s%s on rank %d; every "
          "rank must make the same calls, with the same pragmas between them%s",
          m_steps_compared, here.description.c_str (), m_rank,
          m_their_places[theirs.place].c_str (), detail,
          (m_rank + m_ranks - 1) % m_ranks,
          is_automatic ? "; where only some ranks use a result, put a '#pragma "
                         "starpu wait' before the branch, or an 'acquire' if "
                         "the memory is registered"
                       : "");
    }
}

/* A barrier.  StarPU-MPI's own would wait for all tasks too.  */
void
agreement::synchronize ()
{
  int64_t tag = m_barriers++ * tag_kinds + barrier_tag;
  for (int distance = 1; distance < m_ranks; distance *= 2, tag++)
    {
      send ((m_rank + distance) % m_ranks, tag, " ");
      message (m_means, false, (m_rank + m_ranks - distance) % m_ranks, tag,
               " ")
          .await ();
    }
}

void
agreement::confirm ()
{
  flush ();
  compare ();
  while (!m_ours.empty ())
    receive (true);
  /* With only two ranks, exchanging records has already acted as a barrier.  */
  if (m_ranks > 2)
    synchronize ();
  for (; !m_outgoing.empty (); m_outgoing.pop_front ())
    m_outgoing.front ().await ();
}

void
agreement::look_for_difference ()
{
  flush ();
  compare ();
  while (!m_ours.empty () && receive (false))
    ;
}

}
