/* Letting idle workers sleep.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A worker is woken for our own tasks.  Of those that the program gives
   StarPU itself, we hear when they are submitted but not when they are
   ready, so sleepers also wake by the clock.  */

#include "idleness.h"

#include "batches.h"
#include "clock.h"
#include "waves.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <sched.h>
#include <starpu.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* A worker that has just had a task is likely to get another.  */
constexpr float spinning_time = 300 * microsecond;

/* One that is woken may need a few looks to find where the task was put.  */
constexpr float looking_time = 50 * microsecond;

/* However many sleep, about one wakes in this time.  */
constexpr float polling_period = 2 * millisecond;

/* While StarPU has no task at all, CPU workers poll only for those of other
   scheduling contexts.  Each look interrupts the program on that core.  */
constexpr float longest_deep_sleep = 50 * millisecond;

/* A longer time between two looks for a task was spent on one, perhaps of
   the program's own.  */
constexpr float longest_look = 200 * microsecond;

/* Where the workers of one kind sleep.  */
class dormitory
{
public:
  unsigned
  calls_so_far () const
  {
    return m_calls;
  }

  int
  sleepers () const
  {
    return m_sleepers;
  }

  /* Keep those who are awake from sleeping before another look.  */
  void
  call ()
  {
    ++m_calls;
  }

  void
  wake_all ()
  {
    call ();
    if (m_sleepers == 0)
      return;
    /* A sleeper is between its test and its wait while it has this.  */
    m_mutex.lock ();
    m_mutex.unlock ();
    m_called.notify_all ();
  }

  /* Sleep for DURATION, or until a call after the first SEEN.  */
  void
  sleep (float duration, unsigned seen)
  {
    std::unique_lock<std::mutex> guard (m_mutex);
    ++m_sleepers;
    m_called.wait_for (guard,
                       std::chrono::duration<double, std::nano> (duration),
                       [&] { return m_calls != seen; });
    --m_sleepers;
  }

private:
  alignas (64) std::atomic<unsigned> m_calls{ 0 };
  std::atomic<int> m_sleepers{ 0 };
  std::mutex m_mutex;
  std::condition_variable m_called;
};

dormitory &resting_cpus = *new dormitory;
dormitory &resting_devices = *new dormitory;

int idle_hook = -1;
int progress_hook = -1;
std::atomic<bool> may_rest;
std::atomic<int> cpu_worker_count;
std::atomic<int> worker_count;

/* Whether any CPU worker that is awake will find any ready task.  */
std::atomic<bool> workers_are_alike;

std::atomic<bool> may_sleep_deeply;
alignas (64) std::atomic<int> deep_sleepers;

struct idle_spell
{
  ticks since;
  ticks last_look;
  float spin;
  unsigned calls_seen;
  bool has_worked;
};

thread_local idle_spell spell;

/* Wake everyone if tasks have turned up that nobody was woken for.  */
void
notice_direct_tasks ()
{
  static std::atomic<bool> were_ready;
  bool ready = starpu_task_nready () > 0;
  if (!were_ready.exchange (ready) && ready)
    {
      resting_cpus.wake_all ();
      resting_devices.wake_all ();
    }
}

void
hear_of_submission (starpu_task *)
{
  if (deep_sleepers > 0)
    resting_cpus.wake_all ();
}

/* Sleep for DURATION, unless the result is false.  */
bool
sleep_until_submission (float duration)
{
  /* StarPU counts a task before it tells of it, so none is missed.  */
  ++deep_sleepers;
  bool has_no_task = starpu_task_nsubmitted () == 0;
  if (has_no_task)
    resting_cpus.sleep (duration, spell.calls_seen);
  --deep_sleepers;
  return has_no_task;
}

/* The calling worker has found nothing to do.  */
void
rest_in (dormitory &place)
{
  ticks now = read_ticks ();
  if (std::exchange (spell.has_worked, false)
      || nanoseconds_between (spell.last_look, now) > longest_look)
    spell = { now, now, spinning_time, spell.calls_seen, false };

  float idle = nanoseconds_between (spell.since, now);
  if (idle < spell.spin || !may_rest)
    /* The program's thread may be waiting for this core.  */
    sched_yield ();
  else
    {
      /* A task waits for a small part of the time that the worker has.  */
      float longest = polling_period * static_cast<float> (worker_count);
      if (!may_sleep_deeply
          || !sleep_until_submission (std::min (4 * idle, longest_deep_sleep)))
        place.sleep (std::min (idle / 8 + looking_time, longest),
                     spell.calls_seen);
      if (place.calls_so_far () != spell.calls_seen)
        spell = { read_ticks (), now, looking_time, 0, false };
      else
        notice_direct_tasks ();
    }
  spell.calls_seen = place.calls_so_far ();
  spell.last_look = read_ticks ();
}

unsigned
rest_cpu_worker (void *)
{
  tend_batches ();
  rest_in (resting_cpus);
  return 1;
}

/* Every thread calls this when it looks at StarPU's transfers.  A device's
   worker also polls for the end of its kernels and copies, so it rests only
   while no task is ready that could need it.  */
unsigned
rest_device_worker (void *)
{
  int worker = starpu_worker_get_id ();
  if (worker < 0)
    /* A host thread is waiting for a transfer.  */
    resting_devices.wake_all ();
  else if (starpu_worker_get_type (worker) == STARPU_CPU_WORKER)
    return 1;
  else if (starpu_task_nready () <= unfinished_wave_tasks ())
    {
      rest_in (resting_devices);
      return 1;
    }
  spell.has_worked = true;
  /* The driver's own threads may need this core for what is being polled.  */
  sched_yield ();
  return 1;
}

bool
scheduler_shares_tasks ()
{
  const char *name = starpu_sched_ctx_get_sched_policy (0)->policy_name;
  for (const char *sharing : { "lws", "ws", "eager", "prio" })
    if (name && strcmp (name, sharing) == 0)
      return true;
  return false;
}

/* ENDING of the ready tasks have run.  */
void
wake_for_ready_tasks (int ending)
{
  resting_cpus.call ();
  resting_devices.call ();
  int sleepers = resting_cpus.sleepers ();
  if (sleepers == 0 && resting_devices.sleepers () == 0)
    return;
  int ready = starpu_task_nready () - ending;
  if (ready > (workers_are_alike ? cpu_worker_count - sleepers : 0))
    resting_cpus.wake_all ();
  if (ready > unfinished_wave_tasks ())
    resting_devices.wake_all ();
}

}

void
note_work ()
{
  spell.has_worked = true;
}

void
wake_workers ()
{
  wake_for_ready_tasks (0);
}

void
wake_devices ()
{
  resting_devices.wake_all ();
}

void
wake_other_workers ()
{
  wake_for_ready_tasks (1);
}

void
start_resting_workers ()
{
  cpu_worker_count = static_cast<int> (starpu_cpu_worker_get_count ());
  worker_count = static_cast<int> (starpu_worker_get_count ());
  bool has_devices = worker_count > cpu_worker_count;
  workers_are_alike = !has_devices && scheduler_shares_tasks ();
  /* With devices, workers also have transfers that are for no task.  */
  auto &submit_hook = starpu_sched_ctx_get_sched_policy (0)->submit_hook;
  if (!submit_hook && !has_devices)
    submit_hook = hear_of_submission;
  may_sleep_deeply = submit_hook == hear_of_submission;
  may_rest = true;
  if (idle_hook < 0)
    idle_hook = starpu_idle_hook_register (rest_cpu_worker, nullptr);
  if (progress_hook < 0 && has_devices)
    progress_hook
        = starpu_progression_hook_register (rest_device_worker, nullptr);
}

void
stop_resting_workers ()
{
  if (idle_hook >= 0)
    starpu_idle_hook_deregister (std::exchange (idle_hook, -1));
  if (progress_hook >= 0)
    starpu_progression_hook_deregister (std::exchange (progress_hook, -1));
  if (may_sleep_deeply.exchange (false) && starpu_is_initialized ())
    if (auto &submit_hook = starpu_sched_ctx_get_sched_policy (0)->submit_hook;
        submit_hook == hear_of_submission)
      submit_hook = nullptr;
  may_rest = false;
  resting_cpus.wake_all ();
  resting_devices.wake_all ();
}

}
