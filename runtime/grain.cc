/* Choosing how a call is run: in its caller, in a batch, or by itself.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grain.h"

#include "batches.h"
#include "clock.h"
#include "distribution.h"
#include "environment.h"
#include "in-caller.h"
#include "lifecycle.h"
#include "segments.h"
#include "size-class.h"
#include "streaks.h"
#include "throttle.h"
#include "workers.h"

#include <random>
#include <thread>

namespace starpu_gcc
{

namespace
{

/* A long call hardly notices what StarPU costs.  With few workers, little is
   lost at the end of a batch's waves, so the limit is higher.  */
constexpr float always_short = 150 * microsecond;
constexpr float short_for_one_worker = 2 * millisecond;
float long_call;

/* With this many calls of unknown duration pending for each worker, the caller
   gives the first a chance to end.  */
constexpr unsigned unknown_calls_for_worker = 2;

/* A call above this may be quicker on a device.  On several ranks, it should
   not be tied to others that wait for messages.  */
constexpr float long_call_for_device = 25 * microsecond;

/* So much longer than expected, a call is a sign of change, or an interrupt:
   it takes this much more of the same to leave the caller.  */
constexpr float surprise = 20 * microsecond;
constexpr float benefit_of_doubt = 40 * microsecond;

/* A short call is worth bringing this many bytes home from a device.  */
constexpr size_t most_bytes_fetched = size_t{ 256 } << 10;

/* Short calls behind a long one go singly while that costs little beside it,
   since a batch would tie them to each other.  */
constexpr float duration_worth_a_single = 100 * microsecond;
constexpr int singles_after_unknown_call = 16;
constexpr int most_singles = 256;

enum class grain_setting
{
  off,
  on,
  random
};

std::atomic<grain_setting> setting{ grain_setting::off };
bool may_batch;
int singles_left;
uint32_t device_targets;
std::atomic<uint32_t> preferred_devices;

/* The part of a call's time that other workers could take over.  */
float best_saving;

/* How much work callers are to do themselves before a batch is tried.  */
std::atomic<float> serial_time_left;

grain_setting
read_setting (site where)
{
  const char *value = value_of ("STARPU_GCC_GRAIN");
  if (!value || strcmp (value, "1") == 0)
    return grain_setting::on;
  if (strcmp (value, "0") == 0)
    return grain_setting::off;
  if (strcmp (value, "random") == 0)
    return grain_setting::random;
  fatal (where, "STARPU_GCC_GRAIN is '%s'; set it to 0 or 1", value);
}

bool
is_short (const linked_task &task, const duration_estimate &estimate)
{
  return estimate.nanoseconds ()
         < ((task.targets & device_targets) || distributing
                ? long_call_for_device
                : long_call);
}

/* How a call stands to those that StarPU has by themselves.  */
enum class readiness
{
  ready,
  unready,
  /* It needs StarPU: to move data, or to wait for the program.  */
  needs_handles
};

readiness
readiness_of (segment &part, bool writes)
{
  bool clear = part.history.is_clear_for (writes);
  if (!part.home_is_current && !part.exposed && !writes && clear
      && part.range.size () <= most_bytes_fetched)
    part.bring_home ();
  if (!part.home_is_current || (writes && part.has_replicas))
    return readiness::needs_handles;
  if (clear)
    return readiness::ready;
  return any_hold () && part.history.is_blocked_for (writes)
             ? readiness::needs_handles
             : readiness::unready;
}

readiness
readiness_of (const short_call &call)
{
  readiness result = readiness::ready;
  for (const short_buffer &buffer : call.buffers)
    segments.for_each_in (buffer.range, [&] (segment &part) {
      result = std::max (result, readiness_of (part, buffer.writes));
    });
  return result;
}

template <typename Test>
bool
any_buffer (const short_call &call, Test conflicts)
{
  return std::any_of (call.buffers.begin (), call.buffers.end (),
                      [=] (const short_buffer &buffer) {
                        return conflicts (buffer.range, buffer.writes);
                      });
}

enum class route
{
  in_caller,
  batch,
  held_up_batch,
  single,
  /* The lock has been released, and things may have changed.  */
  ask_again
};

float
serial_time ()
{
  if (float advised = take_serial_advice (); advised > 0)
    serial_time_left.store (advised, std::memory_order_relaxed);
  return serial_time_left.load (std::memory_order_relaxed);
}

/* Below this, other cores could not win back what batching CALL costs.  */
float
tiny_limit (const short_call &call)
{
  return cost_of_batching (1, call.buffers.size ()) / best_saving;
}

bool
is_tiny (const short_call &call)
{
  return call.expected < tiny_limit (call);
}

bool
suits_caller (const short_call &call)
{
  if (is_tiny (call) || call.expected <= serial_time ())
    return true;
  serial_time_left.store (0, std::memory_order_relaxed);
  return false;
}

void
spend_serial_time (bool tiny, float expected, float taken)
{
  float left = serial_time_left.load (std::memory_order_relaxed);
  if (tiny && left >= benefit_of_doubt && taken < surprise)
    return;
  if (tiny)
    left = benefit_of_doubt;
  else if (taken > 4 * expected + surprise)
    left = std::min (left, benefit_of_doubt);
  else
    left -= taken;
  serial_time_left.store (left, std::memory_order_relaxed);
}

bool
fits_batch (const short_call &call)
{
  return may_batch && !call.has_object;
}

/* For a call that nothing pending is in the way of.  */
route
route_when_free (const short_call &call)
{
  if (suits_caller (call))
    return route::in_caller;
  if (fits_batch (call))
    return route::batch;
  return call.expected < cost_of_single_call ? route::in_caller : route::single;
}

route
route_behind_singles (const short_call &call)
{
  if (singles_left == 0 && fits_batch (call))
    return route::held_up_batch;
  singles_left = std::max (singles_left - 1, 0);
  return route::single;
}

route
route_beside_batches (runtime_lock &lock, const short_call &call)
{
  if (!nothing_but_batches_pending () && batches_are_held_up ())
    {
      if (any_buffer (call, conflicts_with_batches))
        return fits_batch (call) ? route::batch : route::single;
      /* Looking through a large open batch for each call would be slow.  */
      close_batch ();
      return call.expected < cost_of_single_call ? route::in_caller
                                                 : route::single;
    }
  if (serial_time () <= benefit_of_doubt && fits_batch (call))
    return route::batch;
  drain_batches (lock);
  return route::ask_again;
}

route
random_route (const short_call &call, readiness state)
{
  static std::minstd_rand chance;
  unsigned drawn = chance () % 8;
  if (drawn < 3 && state == readiness::ready
      && !any_buffer (call, conflicts_with_batches))
    return route::in_caller;
  if (drawn == 7 || !fits_batch (call))
    return route::single;
  return state == readiness::ready ? route::batch : route::held_up_batch;
}

route
choose_route (runtime_lock &lock, const short_call &call)
{
  bool is_random = setting == grain_setting::random;
  if (any_caller_running () && any_buffer (call, conflicts_with_callers))
    {
      yield_to_callers (lock);
      return route::ask_again;
    }

  bool all_at_home = !any_segment_away ();
  if (all_at_home && pending_count () == 0 && !is_random && suits_caller (call))
    return route::in_caller;
  if (!starpu_still_runs ())
    return route::single;

  readiness state = all_at_home && nothing_but_batches_pending ()
                        ? readiness::ready
                        : readiness_of (call);
  if (state == readiness::needs_handles)
    return route::single;
  if (is_random)
    return random_route (call, state);
  if (state == readiness::unready)
    return route_behind_singles (call);
  return any_batch () ? route_beside_batches (lock, call)
                      : route_when_free (call);
}

void
run_here (runtime_lock &lock, const starpu_gcc_task &definition,
          linked_task &task, short_call &call)
{
  /* Another thread may reuse CALL once it has run.  */
  bool tiny = is_tiny (call);
  float expected = call.expected;
  /* A streak does not look at targets.  */
  if (!(task.targets & preferred_devices))
    prepare_for_streaks (task, definition, tiny_limit (call));
  bool may_lead = task.streaks.is_plain && setting == grain_setting::on
                  && !distributing && !observation::on ();
  spend_serial_time (tiny, expected, run_in_caller (lock, definition, call));
  if (may_lead)
    offer_streak (serial_time_left);
}

/* A caller can make hundreds of calls before a worker has timed one.  So once,
   it waits until ESTIMATE is known or must be long, and the result is true.  */
bool
await_estimate (runtime_lock &lock, duration_estimate &estimate)
{
  if (estimate.implementation ()
      || ++estimate.unknown_calls
             != unknown_calls_for_worker * starpu_cpu_worker_get_count () + 1)
    return false;
  lock.unlock ();
  for (ticks start = read_ticks ();
       !estimate.implementation () && nanoseconds_since (start) < long_call;)
    std::this_thread::sleep_for (std::chrono::microseconds (1));
  lock.lock ();
  return true;
}

/* Fill in CALL, and tell whether it is known to be short.  */
bool
describe (short_call &call, const starpu_gcc_task &definition,
          linked_task &task, const int64_t *sizes)
{
  call.estimate = nullptr;
  /* Between ranks, only a reduction's merge must wait for the value so far.  */
  if (!call.find_buffers (definition, sizes)
      || (call.has_reduction && distributing))
    return false;
  call.estimate = &estimate_for (task, call.packed, call.bytes);
  call.expected = call.estimate->nanoseconds ();
  if (setting == grain_setting::random)
    call.implementation = task.first[STARPU_GCC_CPU];
  else
    call.implementation = is_short (task, *call.estimate)
                              ? call.estimate->implementation ()
                              : nullptr;
  return call.implementation != nullptr;
}

}

void
begin_grain_control (site where)
{
  grain_setting chosen = read_setting (where);
  /* Workers submit tasks for batches, and StarPU aborts if one of them meets
     this limit.  */
  may_batch = !getenv ("STARPU_LIMIT_MAX_SUBMITTED_TASKS");
  device_targets = available_targets () & ~STARPU_CPU;
  preferred_devices = preferred_targets () & ~STARPU_CPU;
  float workers = std::max<float> (starpu_cpu_worker_get_count (), 2);
  best_saving = 1 - 1 / workers;
  long_call = std::max (always_short, short_for_one_worker / workers);
  prepare_batches (chosen == grain_setting::random);
  setting = available_targets () & STARPU_CPU ? chosen : grain_setting::off;
}

void
end_grain_control ()
{
  setting = grain_setting::off;
}

bool
take_short_call (const starpu_gcc_task &definition, linked_task &task,
                 void *packed, const int64_t *sizes,
                 const call_options &options)
{
  if (setting.load (std::memory_order_relaxed) == grain_setting::off
      || task.needs_worker
      || (options.target == STARPU_GCC_ANY_TARGET
              ? task.targets & preferred_devices
              : options.target != STARPU_GCC_CPU))
    return false;
  runtime_lock lock = lock_runtime ();

  while (setting != grain_setting::off)
    {
      short_call &call = spare_short_call ();
      call.packed = packed;
      call.where = options.where;
      if (!describe (call, definition, task, sizes))
        {
          if (call.estimate && await_estimate (lock, *call.estimate))
            continue;
          return false;
        }
      /* A batch has no priorities.  */
      if (options.priority != STARPU_DEFAULT_PRIO
          && call.expected > always_short)
        return false;
      switch (route chosen = choose_route (lock, call))
        {
        case route::in_caller:
          run_here (lock, definition, task, call);
          return true;
        case route::batch:
        case route::held_up_batch:
          add_to_batch (definition, call, chosen == route::held_up_batch);
          limit_batches (lock);
          limit_pending_memory (lock);
          return true;
        case route::single:
          return false;
        case route::ask_again:
          break;
        }
    }
  return false;
}

uint32_t
note_single_call (call &submitted, uint32_t targets)
{
  submitted.estimate = nullptr;
  if (setting == grain_setting::off)
    return targets;
  size_t bytes = 0;
  for (const buffer_argument &buffer : submitted.arguments.buffers)
    if (buffer.parameter->kind != STARPU_GCC_CONSTANT)
      bytes += buffer.range.size ();
  linked_task &task = *submitted.task;
  duration_estimate &estimate
      = estimate_for (task, submitted.arguments.packed, bytes);
  submitted.estimate = &estimate;

  if (!estimate.implementation ())
    singles_left = std::max (singles_left, singles_after_unknown_call);
  else if (!is_short (task, estimate))
    singles_left = static_cast<int> (std::min<float> (
        static_cast<float> (singles_left) + 2
            + estimate.nanoseconds () / duration_worth_a_single,
        most_singles));
  /* That brings its data home, where the calls after it need no task.  */
  else if (bytes <= most_bytes_fetched && (targets & STARPU_CPU))
    return STARPU_CPU;
  return targets;
}

void
note_duration (call &timed, const starpu_gcc_implementation &implementation,
               float duration)
{
  if (fastest_cpu_implementation (timed) == &implementation && timed.estimate)
    timed.estimate->add (duration, &implementation);
}

}
