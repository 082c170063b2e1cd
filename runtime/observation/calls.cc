/* Observing calls, and the program's waits for them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "calls.h"

#include "call.h"
#include "copies.h"
#include "recorder.h"
#include "short-call.h"
#include "tasks.h"
#include "workers.h"

#include <deque>
#include <utility>

namespace starpu_gcc::observation
{

/* The texts that a task's events need.  */
struct task_texts
{
  event common;
  /* For each parameter, how to name it as the cause of a dependency.  */
  std::vector<text_id> causes;
  std::map<std::pair<const char *, int>, text_id> places;
};

namespace
{

text_id worker_lanes[STARPU_NMAXWORKERS];
unsigned caller_lanes;
step_pointer &next_local_call = *new step_pointer;
std::deque<step_pointer> &last_pauses = *new std::deque<step_pointer>;

/* What is kept for a thread.  It is never destroyed, as the main thread may
   call tasks after that.  */
struct thread_state
{
  text_id lane = 0;
  moment device_ready = 0;
  step_pointer *last_pause = nullptr;
  text_id pause_cause = 0;
};

thread_local thread_state own;

/* Why no call of TASK can run on the device that it was meant for, if so.  */
std::string
standing_fallback (const linked_task &task)
{
  for (int target = STARPU_GCC_TARGET_COUNT - 1; target > STARPU_GCC_CPU;
       target--)
    if (preferred_targets () == target_mask (target)
        && !(task.targets & target_mask (target)))
      return std::string ("it has no \"") + target_name (target)
             + "\" implementation; give it one, or the 'offload' attribute";

  uint32_t devices = task.targets & ~STARPU_CPU;
  if (preferred_targets () || (devices & available_targets ()))
    return {};
  for (int target = STARPU_GCC_OPENCL; target < STARPU_GCC_TARGET_COUNT;
       target++)
    if (devices & target_mask (target))
      return std::string ("there is no ") + target_name (target) + " worker; "
             + how_to_get_worker (target);
  return {};
}

task_texts &
texts_for (const starpu_gcc_task &definition)
{
  auto &task = *static_cast<linked_task *> (definition.state);
  if (task.observed)
    return *task.observed;
  task.observed = std::make_shared<task_texts> ();
  task_texts &texts = *task.observed;
  texts.common.task = intern (definition.name);
  texts.common.definition
      = intern (site{ definition.file, definition.line }.text ());
  texts.common.fallback = intern (standing_fallback (task));
  for (size_t i = 0; i < definition.parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *definition.parameters[i];
      texts.causes.push_back (
          intern (std::string (parameter.mode == STARPU_GCC_READ
                                   ? "earlier calls that write the input in "
                                   : "")
                  + "parameter '" + parameter.name + "' of task '"
                  + definition.name + "'"));
    }
  return texts;
}

const step_pointer &
begin_step (task_texts &texts, site where)
{
  text_id &place = texts.places[{ where.file, where.line }];
  if (!place)
    place = intern (where.text ());
  const step_pointer &call = records.begin (texts.common);
  call->facts.place = place;
  return call;
}

template <typename Buffers>
const step_pointer &
begin_ordered_call (const starpu_gcc_task &task, const Buffers &buffers,
                    site where)
{
  task_texts &texts = texts_for (task);
  const step_pointer &call = begin_step (texts, where);
  call->number = ++records.calls_made;
  if (records.is_remote)
    return call;

  for (const auto &buffer : buffers)
    {
      text_id cause
          = texts.causes[std::find (task.parameters,
                                    task.parameters + task.parameter_count,
                                    buffer.parameter)
                         - task.parameters];
      if (buffer.parameter->kind == STARPU_GCC_CONSTANT)
        records.uses.follow_users (call, buffer.range, false, cause);
      else
        records.uses.add_use (call, buffer.range, buffer.parameter->mode,
                              cause);
    }
  /* Last, so that a dependency which is there anyway gets the blame.  */
  if (own.last_pause)
    call->follow (*own.last_pause, own.pause_cause, false);
  return call;
}

template <typename Buffers>
step *
make_local_call (const starpu_gcc_task &task, const Buffers &buffers,
                 site where)
{
  records_lock lock (records.mutex);
  if (next_local_call.get ())
    return std::exchange (next_local_call, {}).get ();
  return begin_ordered_call (task, buffers, where).get ();
}

}

step *
make_call (const bound_arguments &arguments, site where)
{
  return make_local_call (*arguments.task, arguments.buffers, where);
}

step *
make_call (const starpu_gcc_task &task, const short_call &call)
{
  return make_local_call (task, call.buffers, call.where);
}

step_pointer
make_shared_call (const bound_arguments &arguments, site where, bool is_ours)
{
  step_pointer call
      = begin_ordered_call (*arguments.task, arguments.buffers, where);
  if (is_ours)
    next_local_call = call;
  return call;
}

step *
make_unordered_call (const starpu_gcc_task &task, site where, bool is_inner)
{
  records_lock lock (records.mutex);
  step *call = begin_step (texts_for (task), where).get ();
  call->facts.fallback = 0;
  if (is_inner)
    call->facts.kind = event_kind::inner_call;
  else
    call->number = ++records.calls_made;
  return call;
}

void
note_fallback (step &call, std::string_view reason)
{
  records_lock lock (records.mutex);
  call.facts.fallback = intern (std::string (reason));
}

void
start_call (step &call, int target)
{
  event &facts = call.facts;
  int worker = starpu_worker_get_id ();
  if (worker < 0 && !own.lane)
    {
      records_lock lock (records.mutex);
      own.lane = intern ("caller " + std::to_string (caller_lanes++));
    }
  facts.lane = worker < 0 ? own.lane : worker_lanes[worker];
  if (worker >= 0 && facts.kind == event_kind::call)
    facts.venue = target;
  facts.start = now ();
}

void
start_on_device (step &call, int target, const bound_arguments &arguments)
{
  {
    records_lock lock (records.mutex);
    claim_copies (call.facts, arguments);
  }
  start_call (call, target);
}

void
end_call (step &call)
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
note_program_built ()
{
  own.device_ready = now ();
}

void
note_pause (byte_range range, awaited calls, site where, const char *what)
{
  records_lock lock (records.mutex);
  if (records.is_remote)
    return;
  event facts;
  facts.kind = event_kind::pause;
  const step_pointer &pause = records.begin (facts);
  pause->has_ended = true;
  pause->follows_all = range == all_addresses;
  if (!pause->follows_all)
    records.uses.follow_users (pause, range, calls != awaited::writers, 0);
  if (calls == awaited::last_users)
    records.uses.forget (range);
  if (own.last_pause)
    pause->follow (*own.last_pause, 0, false);
  else
    own.last_pause = &last_pauses.emplace_back ();
  *own.last_pause = pause;
  own.pause_cause = intern (what + (" at " + where.text ()));
}

void
survey_lanes ()
{
  event facts;
  facts.kind = event_kind::worker;
  for (int worker = 0; worker < static_cast<int> (starpu_worker_get_count ());
       worker++)
    {
      char name[256] = "";
      starpu_worker_get_name (worker, name, sizeof name - 1);
      /* The rest names the device's model.  */
      name[strcspn (name, "(")] = '\0';
      std::string lane = name;
      lane.erase (lane.find_last_not_of (' ') + 1);
      facts.lane = worker_lanes[worker] = intern (lane);
      records.add (facts);
    }
}

event
describe_task (const starpu_gcc_task &task)
{
  event facts = texts_for (task).common;
  facts.fallback = 0;
  return facts;
}

}
