/* Observing calls, and the program's waits for them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/device-set.h"
#include "observation/run-observer.h"
#include "tasks/frames.h"

namespace starpu_gcc::observation
{

/* The texts that a task's events need.  */
struct run_observer::task_texts
{
  event common;
  /* How to name a buffer or a region, written or not, as the cause of a
     dependency.  */
  std::map<std::pair<const char *, bool>, text_id> causes;
  std::map<std::pair<const char *, int>, text_id> places;
};

namespace
{

/* What is kept for a thread.  It is never destroyed, as the main thread may
   call tasks after that.  */
struct observed_thread
{
  text_id lane = 0;
  moment device_ready = 0;
  step_pointer *last_pause = nullptr;
  text_id pause_cause = 0;
};

thread_local observed_thread own;

std::string
describe_cause (const starpu_gcc_task &task, const byte_access &use)
{
  std::string text
      = use.writes () ? "" : "earlier calls that write the input in ";
  if (use.region && use.region->shape == STARPU_GCC_ANYWHERE
      && use.region->parameter < 0)
    text += "the unbounded footprint";
  else
    text += std::string (use.parameter || use.region->parameter >= 0
                             ? "parameter '"
                             : "'")
            + use.name () + "'";
  return text + " of task '" + task.name + "'";
}

}

/* Why no call of a task with TARGETS can run on the device that it was meant
   for, if so.  */
std::string
run_observer::standing_fallback (uint32_t targets) const
{
  for (int target = STARPU_GCC_TARGET_COUNT - 1; target > STARPU_GCC_CPU;
       target--)
    if (m_preferred == target_mask (target)
        && !(targets & target_mask (target)))
      return std::string ("it has no \"") + target_name (target)
             + "\" implementation; give it one, or the 'offload' attribute";

  uint32_t devices = targets & ~STARPU_CPU;
  if (m_preferred || (devices & m_available))
    return {};
  for (int target = STARPU_GCC_OPENCL; target < STARPU_GCC_TARGET_COUNT;
       target++)
    if (devices & target_mask (target))
      return std::string ("there is no ") + target_name (target) + " worker; "
             + how_to_get_worker (target);
  return {};
}

run_observer::task_texts &
run_observer::texts_for (const starpu_gcc_task &definition)
{
  linked_task &task = linked (definition);
  if (task.observed)
    return *static_cast<task_texts *> (task.observed.get ());
  task.observed = std::make_shared<task_texts> ();
  task_texts &texts = *static_cast<task_texts *> (task.observed.get ());
  texts.common.task = intern (definition.name);
  texts.common.definition
      = intern (site{ definition.file, definition.line }.text ());
  texts.common.fallback = intern (standing_fallback (task.targets));
  return texts;
}

const step_pointer &
run_observer::begin_step (task_texts &texts, site where)
{
  text_id &place = texts.places[{ where.file, where.line }];
  if (!place)
    place = intern (where.text ());
  const step_pointer &call = m_records.begin (texts.common);
  call->facts.place = place;
  return call;
}

const step_pointer &
run_observer::begin_ordered_call (const footprint &made)
{
  const starpu_gcc_task &task = *made.task;
  task_texts &texts = texts_for (task);
  const step_pointer &call = begin_step (texts, made.where);
  call->number = ++m_records.calls_made;
  if (m_records.is_remote)
    return call;

  for (const byte_access &buffer : made.accesses)
    {
      text_id &cause = texts.causes[{ buffer.name (), buffer.writes () }];
      if (!cause)
        cause = intern (describe_cause (task, buffer));
      if (buffer.is_constant ())
        m_records.uses.follow_users (call, buffer.range, false, cause);
      else
        for (size_t i = 0, rows = buffer.rows (); i < rows; i++)
          m_records.uses.add_use (call, buffer.row (i), buffer.mode, cause);
    }
  /* Last, so that a dependency which is there anyway gets the blame.  */
  if (own.last_pause)
    call->follow (*own.last_pause, own.pause_cause, false);
  return call;
}

step *
run_observer::call_made (const footprint &call)
{
  records_lock lock (m_records.mutex);
  if (m_next_local_call.get ())
    return std::exchange (m_next_local_call, {}).get ();
  return begin_ordered_call (call).get ();
}

step *
run_observer::unordered_call_made (const starpu_gcc_task &task, site where,
                                   bool is_inner)
{
  records_lock lock (m_records.mutex);
  step *call = begin_step (texts_for (task), where).get ();
  call->facts.fallback = 0;
  if (is_inner)
    call->facts.kind = event_kind::inner_call;
  else
    call->number = ++m_records.calls_made;
  return call;
}

step *
run_observer::nested_call_made (const starpu_gcc_task &task, site where,
                                bool is_idle)
{
  step *call = unordered_call_made (task, where, true);
  call->facts.is_stolen = is_idle;
  call->facts.venue = is_idle ? STARPU_GCC_CPU : in_caller;
  call->facts.is_recursive
      = own_thread.innermost
        && own_thread.innermost->implementation.task == &task;
  return call;
}

void
run_observer::fell_back (step &call, std::string_view reason)
{
  records_lock lock (m_records.mutex);
  call.facts.fallback = intern (std::string (reason));
}

text_id
run_observer::own_lane ()
{
  if (int worker = starpu_worker_get_id (); worker >= 0)
    return m_worker_lanes[worker];
  if (!own.lane)
    own.lane = intern ("caller " + std::to_string (m_caller_lanes++));
  return own.lane;
}

void
run_observer::started (step &call, int target)
{
  event &facts = call.facts;
  int worker = starpu_worker_get_id ();
  if (worker < 0 && !own.lane)
    {
      records_lock lock (m_records.mutex);
      own_lane ();
    }
  facts.lane = worker < 0 ? own.lane : m_worker_lanes[worker];
  if (worker >= 0 && facts.kind == event_kind::call)
    facts.venue = target;
  facts.start = now ();
}

void
run_observer::ended (step &call)
{
  event &facts = call.facts;
  facts.end = now ();
  /* A device's call is queued behind the one before.  */
  if (facts.venue != STARPU_GCC_CPU && facts.venue != in_caller)
    facts.start
        = std::max (facts.start, std::exchange (own.device_ready, facts.end));
  call.has_ended.store (true, std::memory_order_release);
}

void
run_observer::program_built ()
{
  own.device_ready = now ();
}

void
run_observer::waited (byte_range range, awaited calls, site where,
                      const char *what)
{
  records_lock lock (m_records.mutex);
  if (m_records.is_remote)
    return;
  event facts;
  facts.kind = event_kind::pause;
  const step_pointer &pause = m_records.begin (facts);
  pause->has_ended = true;
  pause->follows_all = range == all_addresses;
  if (!pause->follows_all)
    m_records.uses.follow_users (pause, range, calls != awaited::writers, 0);
  if (calls == awaited::last_users)
    m_records.uses.forget (range);
  if (own.last_pause)
    pause->follow (*own.last_pause, 0, false);
  else
    own.last_pause = &m_last_pauses.emplace_back ();
  *own.last_pause = pause;
  own.pause_cause = intern (what + (" at " + where.text ()));
}

void
run_observer::guard_waited (site where, int action, const char *callee,
                            double nanoseconds)
{
  records_lock lock (m_records.mutex);
  m_records.waits.add (where, action, callee, nanoseconds);
}

void
run_observer::guards_lost (site where)
{
  records_lock lock (m_records.mutex);
  m_records.waits.note_lost_guards (where);
}

void
run_observer::add_loop (event_kind kind, site where, double nanoseconds,
                        bool in_task)
{
  event facts;
  facts.kind = kind;
  facts.end = now ();
  facts.start = facts.end - static_cast<moment> (nanoseconds);
  facts.venue = in_task ? STARPU_GCC_CPU : in_caller;
  records_lock lock (m_records.mutex);
  facts.place = intern (where.text ());
  facts.lane = own_lane ();
  m_records.add (facts);
}

void
run_observer::loop_ran (site where, double nanoseconds, bool in_task)
{
  add_loop (event_kind::loop, where, nanoseconds, in_task);
}

void
run_observer::loop_helped (site where, double nanoseconds, bool in_task)
{
  add_loop (event_kind::loop_help, where, nanoseconds, in_task);
}

event
run_observer::describe_task (const starpu_gcc_task &task)
{
  event facts = texts_for (task).common;
  facts.fallback = 0;
  return facts;
}

}
