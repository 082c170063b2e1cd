/* What a guard needs of its thread's pending calls, for each thing that guarded
   code may be about to do.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/guard.h"

#include <istream>

namespace starpu_gcc
{

void
guard::prepare (uintptr_t address, size_t size)
{
  switch (m_action)
    {
    case STARPU_GCC_LOAD:
    case STARPU_GCC_PEEK:
      return claim (bytes_from (address, size), STARPU_GCC_READ);
    case STARPU_GCC_STORE:
      return claim (bytes_from (address, size), STARPU_GCC_WRITE);
    case STARPU_GCC_UPDATE:
      return claim (bytes_from (address, size), STARPU_GCC_READ_WRITE);
    case STARPU_GCC_END_LIFE:
      return end_life (bytes_from (address, size));
    case STARPU_GCC_POP_STACK:
      return end_life (
          { std::min (address, byte_range::of (this, 0).begin), address });

    case STARPU_GCC_READ_STRING:
      claim_string (address, size);
      return;
    case STARPU_GCC_APPEND_STRING:
      address += claim_string (address, SIZE_MAX);
      [[fallthrough]];
    case STARPU_GCC_COPY_STRING:
      return claim (bytes_from (address, claim_string (size, SIZE_MAX) + 1),
                    STARPU_GCC_WRITE);

    case STARPU_GCC_PRINT_LIST:
      claim_string (address, SIZE_MAX);
      return claim_strings (printed_strings (object_at<const char> (address),
                                             *object_at<va_list> (size)));

    case STARPU_GCC_FREE:
    case STARPU_GCC_REALLOC:
    case STARPU_GCC_DELETE:
      return free_block (heap_block_at (object_at<void> (address),
                                        m_action == STARPU_GCC_DELETE));

    case STARPU_GCC_READ_TEXT:
    case STARPU_GCC_WRITE_TEXT:
      return claim_text (*object_at<std::string> (address));
    case STARPU_GCC_USE_FILE:
      return claim_stream (bytes_of (address     ? object_at<FILE> (address)
                                     : size == 0 ? stdin
                                                 : stdout));
    case STARPU_GCC_USE_ISTREAM:
      return claim_stream (bytes_of (*object_at<std::istream> (address)));
    case STARPU_GCC_USE_OSTREAM:
      return claim_stream (bytes_of (*object_at<std::ostream> (address)));
    case STARPU_GCC_USE_STATE:
      if (address >= STARPU_GCC_STATE_COUNT)
        claim (hidden_state (STARPU_GCC_FILES), STARPU_GCC_READ);
      return claim (hidden_state (address), STARPU_GCC_WRITE);
    case STARPU_GCC_CALL:
    case STARPU_GCC_RETURN:
      if (!is_guarded (address))
        drain (usual_depth (), false);
      return;
    case STARPU_GCC_UNKNOWN_BYTES:
    case STARPU_GCC_SYNCHRONIZE:
      return drain (drain_depth::all_memory, false);
    case STARPU_GCC_READ_CLOCK:
      return drain (drain_depth::calls, false);
    case STARPU_GCC_EXIT:
      /* Do not wait on a failing exit.  The other ranks may not be exiting, and
         so would never join the wait.  */
      if (address != 0 && state.ranks.is_active)
        return;
      [[fallthrough]];
    default:
      return drain (usual_depth (), false);
    }
}

/* Let the thread read the C string at ADDRESS, up to LIMIT bytes.  The result
     is its length.  A byte can be tested for the end only once it is claimed.
   */
size_t
guard::claim_string (uintptr_t address, size_t limit)
{
  size_t length = 0;
  for (; address != 0 && length < limit; length++)
    {
      byte_range next = bytes_from (address + length, 1);
      if (!m_cache.is_clear (next, false))
        claim (next, STARPU_GCC_READ);
      if (*object_at<const volatile char> (next.begin) == 0)
        break;
    }
  return length;
}

void
guard::claim_text (const std::string &text)
{
  claim (byte_range::of (&text, sizeof (std::string)),
         m_action == STARPU_GCC_READ_TEXT ? STARPU_GCC_READ
                                          : STARPU_GCC_READ_WRITE);
  if (m_action == STARPU_GCC_READ_TEXT)
    claim (byte_range::of (text.data (), text.size ()), STARPU_GCC_READ);
  else
    claim (byte_range::of (text.data (), text.capacity () + 1),
           STARPU_GCC_WRITE);
}

void
guard::claim_unknown_bytes ()
{
  m_action = STARPU_GCC_UNKNOWN_BYTES;
  drain (drain_depth::all_memory, false);
}

void
guard::claim_strings (const std::optional<std::vector<const char *>> &strings)
{
  if (!strings)
    return claim_unknown_bytes ();
  for (const char *each : *strings)
    claim_string (byte_range::of (each, 0).begin, SIZE_MAX);
}

void
guard::claim_stream (const std::optional<stream_bytes> &bytes)
{
  if (!bytes)
    return claim_unknown_bytes ();
  for (byte_range each : *bytes)
    claim (each, STARPU_GCC_WRITE);
  claim (hidden_state (STARPU_GCC_FILES), STARPU_GCC_READ);
}

void
guard::free_block (std::optional<byte_range> block)
{
  if (!block)
    return claim_unknown_bytes ();
  if (m_action == STARPU_GCC_REALLOC)
    claim (*block, STARPU_GCC_READ_WRITE);
  end_life (*block);
}

void
stop_for_failure (site where, const failure &failed)
{
  fatal (where,
         "this needs memory that a call would have written, but task '%s', "
         "called at %s, threw an exception (%s); put a "
         "'#pragma starpu wait' before this line, to rethrow it there",
         failed.task, failed.where.text ().c_str (), failed.describe ());
}

}
