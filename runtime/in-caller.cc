/* Running a short call on the thread that makes it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "in-caller.h"

#include "clock.h"
#include "execution.h"
#include "observation/calls.h"

#include <climits>
#include <thread>

namespace starpu_gcc
{

namespace
{

/* As many as have been in use at once.  */
std::vector<short_call *> &caller_calls = *new std::vector<short_call *>;

void
run_plainly (short_call &ready, call_stamp stamp)
{
  if (ready.has_vector)
    run_checked (*ready.implementation, ready.packed, ready.where, stamp);
  else
    run_implementation (*ready.implementation, ready.packed, ready.where,
                        stamp);
}

/* Run READY with private copies of its reductions from buffer FIRST on.  */
void
run_with_copies (short_call &ready, size_t first, call_stamp stamp)
{
  while (first < ready.buffers.size ()
         && !reduction_rounds (*ready.buffers.first[first].parameter))
    first++;
  if (first == ready.buffers.size ())
    return run_plainly (ready, stamp);

  const short_buffer &reduced = ready.buffers.first[first];
  void *room = __builtin_alloca_with_align (reduced.range.size (),
                                            private_alignment * CHAR_BIT);
  private_copy copy = privatize_in (room, reduced, ready.packed);
  run_with_copies (ready, first + 1, stamp);
  copy.merge ();
}

}

short_call &
spare_short_call ()
{
  for (short_call *each : caller_calls)
    if (!each->running.load (std::memory_order_acquire))
      return *each;
  return *caller_calls.emplace_back (new short_call);
}

float
run_in_caller (runtime_lock &lock, const starpu_gcc_task &task,
               short_call &ready)
{
  call_stamp stamp = next_stamp ();
  observation::step *observed
      = observation::on () ? observation::make_call (task, ready) : nullptr;
  duration_estimate &estimate = *ready.estimate;
  ready.running.store (true, std::memory_order_relaxed);
  lock.unlock ();

  float duration;
  {
    observation::cpu_timer timer (observed);
    ticks start = read_ticks ();
    if (ready.has_reduction)
      run_with_copies (ready, 0, stamp);
    else
      run_plainly (ready, stamp);
    duration = nanoseconds_since (start);
  }
  ready.running.store (false, std::memory_order_release);
  estimate.add (duration);
  return duration;
}

bool
conflicts_with_callers (byte_range range, bool writes)
{
  for (const short_call *each : caller_calls)
    if (each->running.load (std::memory_order_acquire))
      for (const short_buffer &buffer : each->buffers)
        if ((writes || buffer.writes) && buffer.range.overlaps (range))
          return true;
  return false;
}

bool
any_caller_running ()
{
  return std::any_of (
      caller_calls.begin (), caller_calls.end (),
      [] (const short_call *each) { return each->running.load (); });
}

void
yield_to_callers (runtime_lock &lock)
{
  lock.unlock ();
  std::this_thread::yield ();
  lock.lock ();
}

}
