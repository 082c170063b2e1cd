/* What is recorded of a run.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Everything in this folder that has state needs the recorder's mutex.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_EVENTS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_EVENTS_H

#include <cstdint>
#include <starpu-gcc-abi.h>
#include <string>
#include <vector>

namespace starpu_gcc::observation
{

/* Texts are kept once, and for good: a library that had them may be unloaded.
   Number 0 is the empty one.  */
using text_id = uint32_t;
text_id intern (const std::string &text);
const std::string &text_of (text_id id);
const std::vector<const std::string *> &all_texts ();

/* In nanoseconds.  All processes of one machine have the same clock.  */
using moment = int64_t;
moment now ();

/* Where a call ran: a starpu_gcc_target, or the thread that made it.  */
constexpr int in_caller = STARPU_GCC_TARGET_COUNT;
constexpr int venue_count = in_caller + 1;
const char *venue_name (int venue);

enum class event_kind : uint8_t
{
  call,
  /* A nested call, whose time is part of its parent's.  */
  inner_call,
  /* A loop on the thread that reached it, and the part that another thread ran.
     Their venue is the caller unless they are inside a task or another
     loop.  */
  loop,
  loop_help,
  /* Part of a call's time, in which it only waits for its nested calls.  */
  idling,
  /* A copy between the host and a device.  */
  copy,
  /* A message between ranks.  */
  message,
  /* The program waits for some calls, or a call's result is stored.  This only
     orders other steps.  */
  pause,
  /* Not a real event: it only declares that its lane belongs to a worker.  */
  worker
};

struct event
{
  moment start = 0;
  moment end = 0;
  uint64_t bytes = 0;
  /* On several ranks, the number by which all ranks identify a call or a
     message, counted from 1.  */
  uint64_t shared_step = 0;

  /* The task's name and the place of its definition.  For a transfer, they are
     those of the task that it served, if any.  */
  text_id task = 0;
  text_id definition = 0;

  text_id place = 0;
  text_id lane = 0;
  /* Why the call could not run on a device.  */
  text_id fallback = 0;
  int rank = 0;
  event_kind kind = event_kind::call;
  uint8_t venue = in_caller;
  /* True for a nested call that an otherwise idle thread ran, so that no other
     call on that thread includes its time.  */
  bool is_stolen = false;
  /* Whether it is within a call of the same task, whose time includes its
     own.  */
  bool is_recursive = false;

  moment
  duration () const
  {
    return end - start;
  }

  bool
  is_loop () const
  {
    return kind == event_kind::loop || kind == event_kind::loop_help;
  }

  bool
  is_transfer () const
  {
    return kind == event_kind::copy || kind == event_kind::message;
  }
};

}

#endif
