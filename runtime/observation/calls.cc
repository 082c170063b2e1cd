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
  /* Keyed by the region or the parameter, and by whether it is written.  */
  std::map<std::pair<const void *, bool>, use_source *> sources;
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
  latest_steps *latest = nullptr;
};

thread_local observed_thread own;

}

/* Why no call of TASK can run on the device that it was meant for, if so.  A
   task whose kernels are generated is meant for the cores too.  */
std::string
run_observer::standing_fallback (const linked_task &task) const
{
  uint32_t targets = task.targets;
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
    if ((devices & target_mask (target)) && !task.generated[target])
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
  texts.common.fallback = intern (standing_fallback (task));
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

latest_steps &
run_observer::own_steps ()
{
  if (!own.latest)
    own.latest = &m_latest_steps.emplace_back ();
  return *own.latest;
}

/* Describe USE, an access of a call of TASK.  MADE is that call's footprint, or
   null.  */
buffer_use
run_observer::describe_use (const starpu_gcc_task &task, const byte_access &use,
                            const footprint *made)
{
  const char *unbounded = made ? made->unbounded : nullptr;
  const void *key = use.region;
  if (!use.region)
    key = use.parameter;
  else if (unbounded && use.region->shape == STARPU_GCC_ANYWHERE
           && use.region->parameter < 0)
    key = unbounded;
  use_source *&source = texts_for (task).sources[{ key, use.writes () }];
  if (!source)
    source = &m_sources.emplace_back (
        task, use, unbounded ? unbounded : use.name (),
        unbounded ? made->unbounded_region : use.region);
  return { use.range, source };
}

/* The writes come first.  Bytes that CALL both reads and writes then count as
   updated, and not as another call's result.  */
void
run_observer::add_uses (const step_pointer &call, const footprint &made)
{
  m_written.clear ();
  for (bool writes : { true, false })
    for (const byte_access &buffer : made.accesses)
      {
        if (buffer.writes () != writes)
          continue;
        buffer_use use = describe_use (*made.task, buffer, &made);
        byte_range range = buffer.range;
        auto same = std::find_if (
            m_written.begin (), m_written.end (),
            [&] (auto &each) { return each.first == use.source->name; });
        if (!writes)
          use.is_halo = same != m_written.end ()
                        && range.begin <= same->second.end
                        && same->second.begin <= range.end;
        else if (same == m_written.end ())
          m_written.emplace_back (use.source->name, range);
        else
          same->second = { std::min (same->second.begin, range.begin),
                           std::max (same->second.end, range.end) };

        if (buffer.is_constant ())
          m_records.uses.add_copy (call, use);
        else
          for (size_t i = 0, rows = buffer.rows (); i < rows; i++)
            m_records.uses.add_use (call, buffer.row (i), buffer.mode, use);
      }
}

const step_pointer &
run_observer::begin_ordered_call (const footprint &made)
{
  const step_pointer &call = begin_step (texts_for (*made.task), made.where);
  call->number = ++m_records.calls_made;
  m_records.host.begin_work (call->facts.place, now ());
  if (m_records.is_remote)
    return call;

  add_uses (call, made);
  latest_steps &latest = own_steps ();
  if (latest.pause.get ())
    call->follow (latest.pause, { 0, link_kind::wait }, false);
  latest.call = call;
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
    {
      call->number = ++m_records.calls_made;
      m_records.host.begin_work (call->facts.place, now ());
    }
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

/* Only conflicts that the program could avoid are counted.  */
void
run_observer::sibling_made (const footprint &call,
                            const starpu_gcc_task &earlier,
                            const access_list &uses)
{
  records_lock lock (m_records.mutex);
  for (const byte_access &later : call.accesses)
    for (const byte_access &use : uses)
      if (later.writes () && later.conflicts_with (use))
        if (cause why
            = explain_conflict (describe_use (*call.task, later, &call),
                                describe_use (earlier, use, nullptr));
            why.kind != link_kind::value)
          {
            m_records.nested_conflicts[why.advice]++;
            return;
          }
}

void
run_observer::task_idled (double nanoseconds)
{
  event facts;
  facts.kind = event_kind::idling;
  facts.end = now ();
  facts.start = facts.end - static_cast<moment> (nanoseconds);
  records_lock lock (m_records.mutex);
  facts.lane = own_lane ();
  m_records.add (facts);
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
  if (facts.kind == event_kind::call)
    m_records.host.end_work (facts.place, facts.end);
  call.has_ended.store (true, std::memory_order_release);
}

void
run_observer::program_built ()
{
  own.device_ready = now ();
}

/* Begin a step that takes no time, and only orders others.  */
const step_pointer &
run_observer::begin_instant ()
{
  event facts;
  facts.kind = event_kind::pause;
  const step_pointer &instant = m_records.begin (facts);
  instant->has_ended = true;
  return instant;
}

/* Begin a pause, which this thread's later calls follow.  Its first link is to
   the previous pause, so that one keeps the blame if this one adds no
   delay.  */
const step_pointer &
run_observer::begin_pause ()
{
  const step_pointer &pause = begin_instant ();
  step_pointer &latest = own_steps ().pause;
  if (latest.get ())
    pause->follow (latest, { 0, link_kind::wait }, false);
  return latest = pause;
}

void
run_observer::waited (byte_range range, awaited calls, const wait_reason &why)
{
  records_lock lock (m_records.mutex);
  if (m_records.is_remote)
    return;
  const step_pointer &pause = begin_pause ();
  pause->advice = intern (advise_on_wait (why));
  pause->follows_all = range == all_addresses;
  if (!pause->follows_all)
    m_records.uses.follow_users (pause, range, calls != awaited::writers,
                                 { pause->advice, link_kind::wait });
  if (calls == awaited::last_users)
    m_records.uses.forget (range);
}

void
run_observer::guard_waited (const wait_reason &why, double nanoseconds)
{
  records_lock lock (m_records.mutex);
  m_records.waits.add (why, nanoseconds);
}

/* The call does not wait for the other users of PLACE; only the store does.  */
void
run_observer::result_deferred (byte_range place)
{
  records_lock lock (m_records.mutex);
  if (!own_steps ().call.get ())
    return;
  const step_pointer &store = begin_instant ();
  store->follow (own_steps ().call, {}, false);
  m_records.uses.add_use (store, place, STARPU_GCC_READ_WRITE, { place });
}

void
run_observer::result_awaited (site where, double nanoseconds)
{
  records_lock lock (m_records.mutex);
  wait_reason why{ where, nullptr, STARPU_GCC_LOAD };
  m_records.waits.add (why, nanoseconds);
  if (own_steps ().call.get ())
    begin_pause ()->follow (own_steps ().call,
                            { intern (advise_on_wait (why)), link_kind::wait },
                            false);
}

void
run_observer::freed (byte_range block)
{
  records_lock lock (m_records.mutex);
  m_records.uses.forget (block);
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
  /* The program's first loop has also started StarPU.  */
  facts.start
      = std::clamp (m_records.host.overhead_end, facts.start, facts.end);
  if (kind == event_kind::loop && !in_task)
    {
      m_records.host.begin_work (facts.place, facts.start);
      m_records.host.end_work (facts.place, facts.end);
    }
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
