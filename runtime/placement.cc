/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "placement.h"

#include "call.h"
#include "devices.h"
#include "environment.h"
#include "hashing.h"
#include "history-files.h"
#include "scheduler.h"
#include "size-class.h"
#include "tasks.h"
#include "workers.h"

#include <cmath>
#include <utility>

namespace starpu_gcc
{

namespace
{

struct worker_kind
{
  int target = STARPU_GCC_ANY_TARGET;
  /* The same for devices that are alike, in every run.  */
  uint64_t device = 0;
};

worker_kind worker_kinds[STARPU_NMAXWORKERS];
int surveyed_workers;
model_use scheduler_needs;

/* What STARPU_CALIBRATE asks for.  */
enum class calibration
{
  by_default,
  only_if_needed,
  always,
  afresh
};

calibration calibrating;

/* Timing a call on a device drains its queue, so most go untimed.  */
constexpr unsigned device_timing_period = 16;

/* The call that this worker is timing.  */
struct stopwatch
{
  call *subject;
  double start;
  bool is_cold;
  unsigned device_calls;
};

thread_local stopwatch placement_watch;

/* StarPU's name for a device has its number, and ends with its memory.  */
uint64_t
device_hash (int worker, int target)
{
  char room[256] = "";
  starpu_worker_get_name (worker, room, sizeof room - 1);
  std::string_view name = room;
  name = name.substr (0, name.rfind (" GiB"));
  name = name.substr (0, name.rfind (' '));
  name.remove_prefix (std::min (name.find ('('), name.size ()));
  int index = starpu_worker_get_devid (worker);
  return hash_number (hash_text (target, name),
                      device_for (target).traits (index).units);
}

worker_kind
survey_kind (int worker)
{
  switch (starpu_worker_get_type (worker))
    {
    case STARPU_CPU_WORKER:
      return { STARPU_GCC_CPU, 0 };
    case STARPU_OPENCL_WORKER:
      return { STARPU_GCC_OPENCL, device_hash (worker, STARPU_GCC_OPENCL) };
    case STARPU_CUDA_WORKER:
      return { STARPU_GCC_CUDA, device_hash (worker, STARPU_GCC_CUDA) };
    default:
      return {};
    }
}

calibration
requested_calibration ()
{
  const char *value = value_of ("STARPU_CALIBRATE");
  if (!value)
    return calibration::by_default;
  long level = strtol (value, nullptr, 10);
  if (level == 2)
    return calibration::afresh;
  return level > 0 ? calibration::always : calibration::only_if_needed;
}

size_key
size_key_of (const call &sized, const linked_task &task)
{
  size_key key;
  for (const buffer_argument &buffer : sized.arguments.buffers)
    key.add_extent (buffer.range.size ());
  for (size_t i = 0, count = task.sizing_count; i < count; i++)
    key.add_loop_size (magnitude (task.sizing[i], sized.arguments.packed));
  return key;
}

/* The entries in a call's history for the implementations that one worker has,
   locked for as long as this lives.  */
class candidates
{
public:
  candidates (const call &subject, int worker)
      : m_guard (subject.placement.history->mutex)
  {
    const worker_kind &kind = worker_kinds[worker];
    while (kind.target != STARPU_GCC_ANY_TARGET
           && m_count < STARPU_MAXIMPLEMENTATIONS
           && subject.task->listed[kind.target][m_count])
      {
        m_entries[m_count]
            = &subject.placement.history->entries[{ kind.device, m_count }];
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

  /* Of those that have been timed at all.  */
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

/* Add the call that this worker is timing to its history.  */
void
stop_watch ()
{
  /* StarPU takes a time of zero for an unknown one.  */
  double elapsed
      = std::max (starpu_timing_now () - placement_watch.start, 0.01);
  call_placement &timed
      = std::exchange (placement_watch.subject, nullptr)->placement;
  std::lock_guard<std::mutex> guard (timed.history->mutex);
  timed.timed->add (static_cast<float> (elapsed), placement_watch.is_cold);
}

/* For StarPU's own schedulers.  They spread the tasks whose cost is zero, and
   try those whose cost is not a number.  */
double
modelled_cost (starpu_task *task, starpu_perfmodel_arch *arch, unsigned index)
{
  const call *subject = modelled_call (*task);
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

starpu_perfmodel *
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
  return &model;
}

uint32_t
place_call (call &submitted, linked_task &task, uint32_t targets)
{
  submitted.placement = {};
  bool is_wanted = scheduler_needs == model_use::all_tasks
                   || (scheduler_needs == model_use::rivals && task.has_rivals);
  /* The program may have taken the choice upon itself.  */
  if (is_wanted && !task.codelet->can_execute
      && task.codelet->model == history_model ())
    {
      submitted.placement.history
          = &history_of (task.identity, size_key_of (submitted, task),
                         calibrating == calibration::afresh);
      submitted.placement.targets = targets;
    }
  return targets;
}

call *
modelled_call (const starpu_task &task)
{
  if (!task.cl || task.cl->model != history_model () || !task.cl_arg
      || *static_cast<int *> (task.cl_arg) != call_link::our_mark)
    return nullptr;
  call *subject = static_cast<call_link *> (task.cl_arg)->target;
  return subject->placement.history ? subject : nullptr;
}

double
expected_microseconds (const call &subject, int worker)
{
  candidates choice (subject, worker);
  if (choice.size () == 0 || choice.trials_wanted () > 0)
    return NAN;
  return choice[choice.fastest ()].measured.microseconds;
}

bool
reserve_trial (call &subject, int worker)
{
  candidates choice (subject, worker);
  int &trials = subject.placement.history->trials[worker_kinds[worker].device];
  if (trials >= choice.trials_wanted ())
    return false;
  trials++;
  subject.placement.trials = &trials;
  return true;
}

void
choose_implementation (starpu_task &task)
{
  call *subject = modelled_call (task);
  if (!subject || !subject->task->has_rivals)
    return;
  candidates choice (*subject, starpu_worker_get_id ());
  unsigned index = choice.next ();
  subject->placement.running = &choice[index].running;
  choice[index].running++;
  starpu_task_set_implementation (&task, index);
}

void
note_placed_start (call &current,
                   const starpu_gcc_implementation &implementation)
{
  /* A device is given a call before the one before it has ended.  */
  bool is_queued = implementation.target != STARPU_GCC_CPU;
  if (placement_watch.subject)
    {
      if (is_queued)
        device_for (implementation.target).synchronize ();
      stop_watch ();
    }
  if (!current.placement.history)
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
        && (calibrating == calibration::only_if_needed
            || (calibrating == calibration::by_default && is_queued
                && ++placement_watch.device_calls % device_timing_period)))
      return;
    current.placement.timed = &choice[index].measured;
  }
  if (is_queued)
    device_for (implementation.target).synchronize ();
  placement_watch.subject = &current;
  placement_watch.is_cold = false;
  placement_watch.start = starpu_timing_now ();
}

void
note_kernel_build ()
{
  placement_watch.is_cold = true;
}

void
note_placed_end (call &ended)
{
  call_placement &placement = ended.placement;
  if (!placement.history)
    return;
  if (placement_watch.subject == &ended)
    stop_watch ();
  if (placement.trials || placement.running)
    {
      std::lock_guard<std::mutex> guard (placement.history->mutex);
      for (int *count : { placement.trials, placement.running })
        if (count)
          --*count;
    }
  placement = {};
}

const starpu_gcc_implementation *
fastest_cpu_implementation (call &current)
{
  const linked_task &task = *current.task;
  const call_placement &placement = current.placement;
  if (placement_watch.subject == &current)
    stop_watch ();
  if (!placement.history)
    return task.has_rivals && task.codelet->can_execute
               ? nullptr
               : task.first[STARPU_GCC_CPU].load ();
  if (placement.targets == STARPU_CPU && !task.has_rivals)
    return task.first[STARPU_GCC_CPU];

  for (int worker = 0; worker < surveyed_workers; worker++)
    if (int target = worker_kinds[worker].target;
        target > STARPU_GCC_CPU && (placement.targets & target_mask (target))
        && candidates (current, worker).trials_wanted () > 0)
      return nullptr;
  candidates choice (current, starpu_worker_get_id ());
  if (choice.trials_wanted () > 0)
    return nullptr;
  return task.listed[STARPU_GCC_CPU][choice.fastest ()];
}

void
begin_placement ()
{
  scheduler_needs = scheduler_model_use ();
  calibrating = requested_calibration ();
  surveyed_workers = static_cast<int> (starpu_worker_get_count ());
  for (int worker = 0; worker < surveyed_workers; worker++)
    worker_kinds[worker] = survey_kind (worker);
  locate_history_files ();
}

void
end_placement ()
{
  save_histories (calibrating == calibration::afresh);
}

}
