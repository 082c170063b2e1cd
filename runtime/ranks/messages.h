/* The runtime's own messages between ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MESSAGES_H
#define STARPU_GCC_RUNTIME_MESSAGES_H

#include "ranks/network.h"

#include <atomic>
#include <string>

namespace starpu_gcc
{

/* A message that is being sent or received.  It must have arrived before the
   object is destroyed.  */
class message
{
public:
  /* Send CONTENT to PEER, or receive that many bytes from it.  */
  message (network &means, bool is_send, int peer, int64_t tag,
           std::string content);
  message (const message &) = delete;
  message &operator= (const message &) = delete;
  ~message ();

  bool
  has_arrived () const
  {
    return m_has_arrived;
  }

  const std::string &await () const;

  /* Wait for a second at most, and tell whether it has arrived.  */
  bool await_briefly () const;

private:
  std::string m_bytes;
  starpu_data_handle_t m_handle = nullptr;
  std::atomic<bool> m_has_arrived{ false };
};

}

#endif
