/* The runtime's own messages between ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/messages.h"

#include <condition_variable>
#include <mutex>

namespace starpu_gcc
{

namespace
{

std::mutex arrival_mutex;
std::condition_variable &arrival = *new std::condition_variable;

void
note_arrival (void *flag)
{
  std::lock_guard<std::mutex> guard (arrival_mutex);
  *static_cast<std::atomic<bool> *> (flag) = true;
  arrival.notify_all ();
}

}

message::message (network &means, bool is_send, int peer, int64_t tag,
                  std::string content)
    : m_bytes (std::move (content))
{
  starpu_vector_data_register (&m_handle, STARPU_MAIN_RAM,
                               reinterpret_cast<uintptr_t> (m_bytes.data ()),
                               m_bytes.size (), 1);
  starpu_data_set_sequential_consistency_flag (m_handle, 0);
  means.post (is_send, m_handle, peer, tag, note_arrival, &m_has_arrived);
}

message::~message () { starpu_data_unregister_no_coherency (m_handle); }

bool
message::await_briefly () const
{
  std::unique_lock<std::mutex> guard (arrival_mutex);
  return arrival.wait_for (guard, std::chrono::seconds (1),
                           [this] { return has_arrived (); });
}

const std::string &
message::await () const
{
  std::unique_lock<std::mutex> guard (arrival_mutex);
  arrival.wait (guard, [this] { return has_arrived (); });
  return m_bytes;
}

}
