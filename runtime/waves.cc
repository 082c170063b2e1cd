/* Running a planned batch on StarPU's workers.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "waves.h"

#include "clock.h"
#include "idleness.h"

#include <optional>
#include <sched.h>
#include <starpu.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* A wave that is this far over twice its planned time gets all workers.  */
constexpr float overrun = 20 * microsecond;

/* About what it would take to leave for StarPU and be fetched again.  */
constexpr float lingering_time = 10 * microsecond;

/* The strands of a wave that one task is meant to run.  */
class alignas (64) share
{
public:
  void
  assign (uint32_t first, uint32_t end)
  {
    m_bounds = bounds{ first, end };
  }

  std::optional<uint32_t>
  take (bool from_end)
  {
    for (bounds left = m_bounds; left.first < left.end;)
      if (m_bounds.compare_exchange_weak (
              left, from_end ? bounds{ left.first, left.end - 1 }
                             : bounds{ left.first + 1, left.end }))
        return from_end ? left.end - 1 : left.first;
    return {};
  }

private:
  struct alignas (8) bounds
  {
    uint32_t first;
    uint32_t end;
  };

  std::atomic<bounds> m_bounds{ { 0, 0 } };
};

share shares[STARPU_MAXCPUS];
std::atomic<unsigned> share_count{ 1 };
unsigned wave_workers;

/* These stay as they are while a thread has a strand that it has taken.  */
const planned_calls *current_work;
void (*when_ended) ();
size_t current_wave;

struct alignas (64) wave_counters
{
  std::atomic<uint32_t> strands_left{ 0 };
  /* It changes once a new wave can be taken from, or the batch has ended.  */
  std::atomic<unsigned> waves_so_far{ 0 };
  /* Tasks that StarPU has not started, and those that wait for the next wave.
   */
  std::atomic<int> on_call{ 0 };
  std::atomic<int> helping{ 0 };
  std::atomic<int> unfinished_tasks{ 0 };
} wave_state;

void
run_wave_task (void *[], void *)
{
  note_work ();
  --wave_state.on_call;
  help_with_waves ();
  --wave_state.unfinished_tasks;
}

starpu_codelet wave_codelet;

/* See that WANTED more threads come to look for strands.  */
void
recruit (int wanted)
{
  for (wanted -= wave_state.on_call; wanted > 0; wanted--)
    {
      starpu_task *task = starpu_task_create ();
      task->cl = &wave_codelet;
      /* Calls that are made later are likely to depend on these.  */
      task->priority = starpu_sched_get_max_priority ();
      ++wave_state.on_call;
      int status = starpu_task_submit (task);
      STARPU_CHECK_RETURN_VALUE (status, "starpu_task_submit");
      ++wave_state.unfinished_tasks;
      if (wanted == 1)
        wake_workers ();
    }
}

void
start_wave (size_t index, bool caller_helps)
{
  const std::vector<batch_plan::wave> &waves = current_work->plan.waves;
  uint32_t first = index > 0 ? waves[index - 1].end_strand : 0;
  uint32_t count = waves[index].end_strand - first;
  uint32_t width = waves[index].width;
  current_wave = index;
  wave_state.strands_left = count;
  share_count = width;
  /* From here on, others may end the wave and the batch.  */
  for (uint32_t i = 0; i < width; i++)
    shares[i].assign (first + count * i / width,
                      first + count * (i + 1) / width);
  ++wave_state.waves_so_far;

  /* A host thread shares its core with a worker, which may be the first to
     come, so it does not count.  */
  bool counts = caller_helps && (width == 1 || starpu_worker_get_id () >= 0);
  recruit (static_cast<int> (width) - counts);
}

/* Runs strands of one wave on the calling thread.  */
class wave_runner
{
public:
  /* Take from share HOME first.  The result is how many strands were run.  */
  uint32_t
  run_all (unsigned home)
  {
    unsigned count = share_count;
    for (unsigned i = 0; i < count; i++)
      while (auto strand = shares[(home + i) % count].take (i > 0))
        run_strand (*strand);
    return m_strands_run;
  }

private:
  void
  run_strand (uint32_t strand)
  {
    const batch_plan &plan = current_work->plan;
    if (m_strands_run++ == 0)
      m_start = m_now = read_ticks ();
    for (uint32_t i = plan.strand_starts[strand];
         i < plan.strand_starts[strand + 1]; i++)
      run_call (current_work->calls[plan.order[i]]);

    const batch_plan::wave &wave = plan.waves[current_wave];
    if (!m_has_recruited && wave.width < wave_workers
        && nanoseconds_between (m_start, m_now) > 2 * wave.duration + overrun)
      {
        m_has_recruited = true;
        uint32_t others = wave_state.strands_left - m_strands_run;
        if (others > 1)
          recruit (static_cast<int> (std::min (others, wave_workers)));
        m_now = read_ticks ();
      }
  }

  void
  run_call (const batched_call &each)
  {
    if (!each.implementation)
      return static_cast<const private_copy *> (each.packed)->merge ();
    {
      observation::cpu_timer timer (each.observed);
      run_deferred (*each.implementation, each.packed, each.where, each.stamp,
                    each.caller);
    }
    ticks before = std::exchange (m_now, read_ticks ());
    each.estimate->add (nanoseconds_between (before, m_now));
  }

  uint32_t m_strands_run = 0;
  bool m_has_recruited = false;
  ticks m_start = 0;
  ticks m_now = 0;
};

/* Wait a moment for a wave after the first SEEN.  The result is false if none
   came.  */
bool
linger (unsigned seen)
{
  ++wave_state.on_call;
  for (ticks start = read_ticks ();
       wave_state.waves_so_far == seen && wave_state.strands_left > 0
       && nanoseconds_since (start) < lingering_time;)
    sched_yield ();
  --wave_state.on_call;
  return wave_state.waves_so_far != seen;
}

}

void
prepare_waves (unsigned count)
{
  wave_workers = count;
  for (share &each : shares)
    each.assign (0, 0);
  wave_state.on_call = wave_state.unfinished_tasks = 0;
  starpu_codelet_init (&wave_codelet);
  wave_codelet.name = "starpu_gcc_batch";
  wave_codelet.cpu_funcs[0] = run_wave_task;
}

void
start_waves (const planned_calls &work, void (*ended) (), bool caller_helps)
{
  current_work = &work;
  when_ended = ended;
  start_wave (0, caller_helps);
}

void
help_with_waves ()
{
  /* The same share in each wave is likely to have the same data.  */
  int worker = starpu_worker_get_id ();
  unsigned home = std::max (worker >= 0 ? worker : sched_getcpu (), 0);
  ++wave_state.helping;
  for (;;)
    {
      unsigned seen = wave_state.waves_so_far;
      uint32_t run = wave_runner ().run_all (home);
      if (run == 0 || wave_state.strands_left.fetch_sub (run) != run)
        {
          if (worker < 0 || !linger (seen))
            break;
        }
      else if (current_wave + 1 < current_work->plan.waves.size ())
        start_wave (current_wave + 1, true);
      else
        {
          when_ended ();
          break;
        }
    }
  --wave_state.helping;
}

bool
waves_have_help ()
{
  return wave_state.helping > 0;
}

int
unfinished_wave_tasks ()
{
  return wave_state.unfinished_tasks;
}

}
