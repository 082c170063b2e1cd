/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "placement/placement.h"

#include "base/hashing.h"
#include "base/settings.h"
#include "placement/earliest-finish.h"

#include <cmath>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* Timing a call on a device costs two events, or else drains its queue, so most
   go untimed.  */
constexpr unsigned device_timing_period = 16;

/* The call that this worker is timing.  */
struct stopwatch
{
  placed_call *subject;
  double start;
  unsigned device_calls;
};

thread_local stopwatch placement_watch;

/* A hash of the model of worker ID's device.  StarPU's name for a device also
   has its number and its size of memory, which are cut off.  */
uint64_t
device_hash (int id, const device_worker &worker)
{
  char room[256] = "";
  starpu_worker_get_name (id, room, sizeof room - 1);
  std::string_view name = room;
  name = name.substr (0, name.rfind (" GiB"));
  name = name.substr (0, name.rfind (' '));
  name.remove_prefix (std::min (name.find ('('), name.size ()));
  return hash_number (hash_text (worker.target, name), worker.traits.units);
}

/* The entries in a call's history for the implementations that one worker has,
   locked for as long as this lives.  */
class candidates
{
public:
  candidates (const placed_call &subject, int worker)
      : m_guard (subject.history->mutex)
  {
    const placement::worker_kind &kind = subject.placer->kinds[worker];
    while (kind.target != STARPU_GCC_ANY_TARGET
           && m_count < STARPU_MAXIMPLEMENTATIONS
           && subject.task->listed[kind.target][m_count])
      {
        m_entries[m_count]
            = &subject.history->entries[{ kind.device, m_count }];
        m_count++;
      }
  }

  size_history::entry &
  operator[] (unsigned index) const
  {
    return *m_entries[index];
  }

  unsigned
  size () const
  {
    return m_count;
  }

  int
  trials_wanted () const
  {
    int total = 0;
    for (unsigned i = 0; i < m_count; i++)
      total += m_entries[i]->measured.trials_wanted ();
    return total;
  }

  /* The index of the fastest implementation among those that have been
     timed.  */
  unsigned
  fastest () const
  {
    auto time = [this] (unsigned i) {
      const timing &measured = m_entries[i]->measured;
      return measured.warm || measured.cold ? measured.microseconds : INFINITY;
    };
    unsigned best = 0;
    for (unsigned i = 1; i < m_count; i++)
      if (time (i) < time (best))
        best = i;
    return best;
  }

  /* The one that most needs a trial, or else the fastest.  */
  unsigned
  next () const
  {
    unsigned best = fastest ();
    int most = 0;
    for (unsigned i = 0; i < m_count; i++)
      if (int wanted
          = m_entries[i]->measured.trials_wanted () - m_entries[i]->running;
          wanted > most)
        std::tie (best, most) = std::pair (i, wanted);
    return best;
  }

private:
  std::lock_guard<std::mutex> m_guard;
  size_history::entry *m_entries[STARPU_MAXIMPLEMENTATIONS] = {};
  unsigned m_count = 0;
};

void
add_sample (placed_call &timed, double microseconds, bool is_cold)
{
  std::lock_guard<std::mutex> guard (timed.history->mutex);
  /* StarPU takes a time of zero for an unknown one.  */
  timed.timed->add (static_cast<float> (std::max (microseconds, 0.01)),
                    is_cold);
}

/* Add the call that this worker is timing to its history.  */
void
stop_watch ()
{
  add_sample (*std::exchange (placement_watch.subject, nullptr),
              starpu_timing_now () - placement_watch.start, has_built_kernel);
}

/* For StarPU's own schedulers.  They spread the tasks whose cost is zero, and
   try those whose cost is not a number.  */
double
modelled_cost (starpu_task *task, starpu_perfmodel_arch *arch, unsigned index)
{
  const placed_call *subject = modelled_call (*task);
  if (!subject)
    return 0;
  const starpu_perfmodel_device &device = arch->devices[0];
  int worker = device.type == STARPU_CPU_WORKER
                   ? starpu_worker_get_by_type (device.type, 0)
                   : starpu_worker_get_by_devid (device.type, device.devid);
  if (worker < 0)
    return 0;
  candidates choice (*subject, worker);
  if (index >= choice.size ())
    return 0;
  const timing &measured = choice[index].measured;
  return measured.is_calibrated () ? measured.microseconds : NAN;
}

}

starpu_perfmodel &
history_model ()
{
  static starpu_perfmodel model = [] {
    starpu_perfmodel made{};
    made.type = STARPU_PER_ARCH;
    made.arch_cost_function = modelled_cost;
    made.footprint = starpu_task_data_footprint;
    /* StarPU has nothing to load, and so no file to save.  */
    made.is_loaded = 1;
    return made;
  }();
  return model;
}

void
placement::begin (device_set &devices)
{
  kinds.clear ();
  for (int id = 0; id < static_cast<int> (starpu_worker_get_count ()); id++)
    kinds.push_back ({ target_of_worker (id), 0 });
  for (const auto &[id, worker] : devices.workers)
    kinds[id].device = device_hash (id, worker);

  const char *level = value_of ("STARPU_CALIBRATE");
  long asked = level ? strtol (level, nullptr, 10) : 0;
  calibrating = !level ? by_default : asked > 0 ? always : only_if_needed;
  m_histories.locate_files (asked == 2);

  const char *policy = starpu_sched_ctx_get_sched_policy (0)->policy_name;
  std::string_view name = policy ? policy : "";
  bool has_choice_of_device
      = devices.preferred != STARPU_CPU
        && devices.workers.size ()
                   + (!devices.preferred && (devices.available & STARPU_CPU))
               > 1;
  m_weighs_rivals = devices.may_skip_workers = name == earliest_finish_name;
  m_weighs_all = m_weighs_rivals && has_choice_of_device;
  for (const char *family : { "dm", "heft", "mct" })
    m_weighs_all |= name.find (family) != std::string_view::npos;
}

void
placement::end ()
{
  m_histories.save ();
}

bool
placement::uses_history (const linked_task &task) const
{
  /* Do not use a history if the program has set its own can_execute or model in
     the codelet.  */
  return (m_weighs_all || (m_weighs_rivals && task.has_rivals))
         && !task.codelet->can_execute
         && task.codelet->model == &history_model ();
}

void
placement::find_history (placed_call &placed, const footprint &call)
{
  const linked_task &task = *placed.task;
  size_key key;
  for (const byte_access &each : call.accesses)
    if (each.parameter && !each.is_constant ())
      key.add_extent (each.size ());
  if (call.has_regions)
    key.add_extent (call.bytes);
  for (size_t i = 0, count = task.sizing_count; i < count; i++)
    key.add_loop_size (magnitude (task.sizing[i], call.packed));
  placed.placer = this;
  placed.history = &m_histories.find (task.identity, key);
}

placed_call *
modelled_call (const starpu_task &task)
{
  placed_call *subject = task.cl && task.cl->model == &history_model ()
                             ? placed_call::from (task.cl_arg)
                             : nullptr;
  return subject && subject->history ? subject : nullptr;
}

double
expected_microseconds (const placed_call &subject, int worker)
{
  candidates choice (subject, worker);
  if (choice.size () == 0 || choice.trials_wanted () > 0)
    return NAN;
  return choice[choice.fastest ()].measured.microseconds;
}

bool
reserve_trial (placed_call &subject, int worker)
{
  candidates choice (subject, worker);
  int &trials = subject.history->trials[subject.placer->kinds[worker].device];
  if (trials >= choice.trials_wanted ())
    return false;
  trials++;
  subject.trials = &trials;
  return true;
}

void
choose_implementation (starpu_task &task)
{
  placed_call *subject = modelled_call (task);
  if (!subject || !subject->task->has_rivals)
    return;
  candidates choice (*subject, starpu_worker_get_id ());
  unsigned index = choice.next ();
  subject->running = &choice[index].running;
  choice[index].running++;
  starpu_task_set_implementation (&task, index);
}

void
note_placed_start (placed_call &current,
                   const starpu_gcc_implementation &implementation,
                   device *driver)
{
  /* A device's worker starts a call before the previous one has ended.  So
     first finish timing that one, if it is being timed.  */
  bool is_queued = driver != nullptr;
  if (placement_watch.subject)
    {
      if (is_queued)
        driver->synchronize ();
      stop_watch ();
    }
  if (!current.history)
    return;

  {
    candidates choice (current, starpu_worker_get_id ());
    unsigned index = 0;
    while (index < choice.size ()
           && current.task->listed[implementation.target][index]
                  != &implementation)
      index++;
    if (index == choice.size ())
      return;
    if (choice[index].measured.is_calibrated ()
        && (current.placer->calibrating == placement::only_if_needed
            || (current.placer->calibrating == placement::by_default
                && is_queued
                && ++placement_watch.device_calls % device_timing_period)))
      return;
    current.timed = &choice[index].measured;
  }
  has_built_kernel = false;
  if (is_queued)
    {
      current.timer = driver->start_timer ();
      if (current.timer)
        return;
      driver->synchronize ();
    }
  placement_watch.subject = &current;
  placement_watch.start = starpu_timing_now ();
}

void
note_placed_queued (placed_call &queued)
{
  queued.is_cold = has_built_kernel;
  if (queued.timer)
    queued.timer->stop ();
}

void
note_placed_end (placed_call &ended)
{
  if (!ended.history)
    return;
  if (ended.timer)
    add_sample (ended, ended.timer->microseconds (), ended.is_cold);
  if (placement_watch.subject == &ended)
    stop_watch ();
  if (ended.trials || ended.running)
    {
      std::lock_guard<std::mutex> guard (ended.history->mutex);
      for (int *count : { ended.trials, ended.running })
        if (count)
          --*count;
    }
}

const starpu_gcc_implementation *
fastest_cpu_implementation (placed_call &current)
{
  const linked_task &task = *current.task;

  if (placement_watch.subject == &current)
    stop_watch ();
  if (!current.history)
    return task.has_rivals && task.codelet->can_execute
               ? nullptr
               : task.first[STARPU_GCC_CPU].load ();
  if (current.places.targets == STARPU_CPU && !task.has_rivals)
    return task.first[STARPU_GCC_CPU];

  for (int worker = 0;
       worker < static_cast<int> (current.placer->kinds.size ()); worker++)
    if (int target = current.placer->kinds[worker].target;
        target > STARPU_GCC_CPU
        && (current.places.targets & target_mask (target))
        && !current.places.has_unfit (worker)
        && candidates (current, worker).trials_wanted () > 0)
      return nullptr;
  candidates choice (current, starpu_worker_get_id ());
  if (choice.trials_wanted () > 0)
    return nullptr;
  return task.listed[STARPU_GCC_CPU][choice.fastest ()];
}

}
