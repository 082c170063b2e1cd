/* Runs of short calls in their caller, while nothing else happens.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "streaks.h"

#include "call.h"
#include "clock.h"
#include "entry.h"
#include "in-caller.h"
#include "registrations.h"
#include "segments.h"
#include "size-class.h"

namespace starpu_gcc
{

namespace
{

/* What a call and the caller's loop may take, beyond twice the estimate.  */
constexpr float usual_gap = 400;

/* After a longer gap, this many calls are timed exactly.  After one that would
   be worth another core there are more, to catch long calls that are rare.  */
constexpr int calls_timed_after_gap = 8;
constexpr int calls_timed_after_long_gap = 2048;
constexpr float long_gap = 200 * microsecond;

/* A lessee may write these as another thread reads them.  */
std::atomic<ticks> last_call_end;
std::atomic<int> calls_to_time;
std::atomic<float> *streak_serial_time;

constexpr auto relaxed = std::memory_order_relaxed;

/* A call of a streak.  Its buffers are listed only if another thread comes.  */
class streak_call final : public lease
{
public:
  streak_call (const starpu_gcc_task &definition, void *packed,
               const int64_t *sizes)
      : m_definition (definition), m_packed (packed), m_sizes (sizes)
  {
  }

  void
  revoke () override
  {
    m_listed = &spare_short_call ();
    m_listed->packed = m_packed;
    m_listed->find_buffers (m_definition, m_sizes);
    m_listed->running = true;
  }

  void
  end ()
  {
    if (runtime_mutex.end_lease ())
      return;
    entry entered;
    runtime_lock lock = lock_runtime ();
    m_listed->running = false;
  }

private:
  const starpu_gcc_task &m_definition;
  void *m_packed;
  const int64_t *m_sizes;
  short_call *m_listed = nullptr;
};

/* The bytes of a call's BUFFERS, a bit for each parameter, or -1 if one is in
   error.  */
int64_t
count_bytes (const starpu_gcc_task &definition, uint64_t buffers,
             const void *packed, const int64_t *sizes)
{
  bool any_registered = registrations.size () > 0;
  uint64_t total = 0;
  for (; buffers; buffers &= buffers - 1)
    {
      int index = __builtin_ctzll (buffers);
      int64_t size = sizes[index];
      if (any_registered)
        {
          const char *pointer
              = get_pointer (packed, *definition.parameters[index]);
          uintptr_t begin = byte_range::of (pointer, 0).begin;
          if (registration *registered = registrations.containing (begin))
            {
              auto left = static_cast<int64_t> (registered->range.end - begin);
              if (size > left)
                return -1;
              size = size == STARPU_GCC_NO_EXTENT ? left : size;
            }
        }
      if (size < 0)
        return -1;
      total += size;
    }
  return static_cast<int64_t> (total);
}

/* Whether a call that is EXPECTED to take so long is to run in the caller.  */
bool
admit (const streak_facts &facts, float expected)
{
  if (expected < facts.tiny)
    return true;
  float left = streak_serial_time->load (relaxed) - expected;
  if (left < 0 || expected > cost_of_single_call)
    return false;
  streak_serial_time->store (left, relaxed);
  return true;
}

void
check_gap (float expected)
{
  ticks now = read_ticks ();
  float gap = nanoseconds_between (last_call_end.load (relaxed), now);
  last_call_end.store (now, relaxed);
  if (gap > 2 * expected + usual_gap || gap < expected / 2)
    calls_to_time.store (gap > long_gap ? calls_timed_after_long_gap
                                        : calls_timed_after_gap,
                         relaxed);
}

}

void
offer_streak (std::atomic<float> &serial_time)
{
  if (int left = calls_to_time.load (relaxed); left > 0)
    return calls_to_time.store (left - 1, relaxed);
  if (!runtime_mutex.try_lock ())
    return;
  if (pending_count () > 0 || any_segment_away () || any_caller_running ())
    return runtime_mutex.unlock ();
  streak_serial_time = &serial_time;
  last_call_end.store (read_ticks (), relaxed);
  runtime_mutex.unlock_quiet ();
}

void
prepare_for_streaks (linked_task &task, const starpu_gcc_task &definition,
                     float tiny)
{
  streak_facts &facts = task.streaks;
  facts.tiny = tiny;
  if (facts.are_known)
    return;
  facts.are_known = true;
  facts.is_plain = definition.parameter_count <= 64;
  for (size_t i = 0; facts.is_plain && i < definition.parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *definition.parameters[i];
      if (parameter.kind == STARPU_GCC_BUFFER)
        facts.buffers |= uint64_t{ 1 } << i;
      facts.is_plain = parameter.kind != STARPU_GCC_OBJECT
                       && parameter.kind != STARPU_GCC_VECTOR
                       && parameter.mode != STARPU_GCC_REDUCE;
    }
}

bool
run_in_streak (const starpu_gcc_task &definition, void *packed,
               const int64_t *sizes, site where)
{
  if (!definition.state || !runtime_mutex.try_inspect ())
    return false;
  auto &task = *static_cast<linked_task *> (definition.state);
  const starpu_gcc_implementation *implementation = nullptr;
  float expected = 0;
  if (task.streaks.is_plain && calls_to_time.load (relaxed) == 0)
    if (int64_t bytes
        = count_bytes (definition, task.streaks.buffers, packed, sizes);
        bytes >= 0)
      {
        const duration_estimate &estimate = estimate_for (task, packed, bytes);
        implementation = estimate.implementation ();
        expected = estimate.nanoseconds ();
      }
  if (!implementation || !admit (task.streaks, expected))
    {
      runtime_mutex.end_inspection ();
      return false;
    }

  call_stamp stamp = next_stamp ();
  streak_call current (definition, packed, sizes);
  runtime_mutex.begin_lease (current);
  run_implementation (*implementation, packed, where, stamp);
  check_gap (expected);
  current.end ();
  return true;
}

}
