/* Whether a loop runs on its own thread, or is shared among the cores.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "base/settings.h"
#include "loops/processor.h"
#include "loops/short-loops.h"
#include "loops/user-loop.h"
#include "loops/wavefront.h"
#include "process/entry.h"
#include "process/exits.h"

#include <cmath>

namespace starpu_gcc
{

namespace
{

/* A loop shorter than this is not shared.  Bringing in a spinning helper, and
   waiting for it to finish, takes about a third of this time.  */
constexpr float least_shared_time = 2.2F * microsecond;
/* A loop longer than this surely gains from being shared.  For shorter ones,
   short_loop_policy decides.  */
constexpr float longest_short_loop = 24 * microsecond;
/* A thread takes iterations for at least this long at a time.  */
constexpr float least_bite_time = 1.2F * microsecond;
/* Waking a worker costs a few microseconds, which so much work makes up
   for.  */
constexpr float work_per_wake_up = 40 * microsecond;
/* What a statement of native code is taken to cost, until its loop has been
   timed.  */
constexpr float statement_time = 0.4F;
/* With fewer iterations, running one alone to time it might lose much of the
   gain.  */
constexpr int64_t fewest_to_probe = 32;

thread_local short_loop_policy short_loops;

int64_t
small_nest ()
{
  static const int64_t statements = [] {
    const char *chosen = value_of ("STARPU_GCC_SMALL_NEST");
    return chosen ? std::clamp<int64_t> (strtoll (chosen, nullptr, 10), 1,
                                         INT32_MAX)
                  : int64_t{ STARPU_GCC_SMALL_NEST };
  }();
  return statements;
}

/* One run of a loop.  The time for each unit of its WORK is kept from run to
   run.  */
class loop_run
{
public:
  loop_run (starpu_gcc_loop &source, starpu_gcc_loop_body *body, void *closure,
            int64_t count, int64_t work)
      : m_source (source), m_body (body), m_closure (closure), m_count (count),
        m_work_each (static_cast<float> (work) / static_cast<float> (count))
  {
    __atomic_load (&source.cost, &m_cost, __ATOMIC_RELAXED);
  }

  /* How long it is expected to take on one core, or 0.  */
  float
  expected (int64_t iterations) const
  {
    float cost = m_cost == 0 && m_source.is_steady ? statement_time : m_cost;
    return cost * m_work_each * static_cast<float> (iterations);
  }

  void
  run ()
  {
    bool has_workers = state.hooks.are_installed;
    if (!has_workers)
      calibrate_clock ();
    double start = clock_time ();
    int64_t done = 0;
    float time = expected (m_count);
    bool is_short = false;
    if (!has_workers)
      done = run_before_start (start);
    else if (state.cores.worker_count () < 2 || state.is_forked || is_halted ())
      m_body (m_closure, 0, done = m_count);
    else if (time > 0 && time < longest_short_loop
             && small_nest () == STARPU_GCC_SMALL_NEST)
      {
        is_short = time >= least_shared_time;
        if (!is_short || !short_loops.should_share ())
          done = run_watchfully (start, std::max (time, least_shared_time / 2));
      }
    if (done < m_count)
      share (done);
    if (is_short)
      short_loops.note (static_cast<float> (clock_time () - start),
                        m_work_each * static_cast<float> (m_count));
    if (subscriber.load (std::memory_order_relaxed))
      note (start);
  }

  /* Share the iterations from FIRST on.  */
  void
  share (int64_t first)
  {
    /* The loop's footprint is unknown, so wait for all pending calls first.  */
    if (starpu_gcc_pending & STARPU_GCC_PENDING_CALLS)
      {
        double start = clock_time ();
        starpu_gcc_guard (0, 0,
                          STARPU_GCC_UNKNOWN_BYTES
                              + STARPU_GCC_ACTION_LIMIT * m_source.line,
                          m_source.file);
        m_waited = clock_time () - start;
      }

    std::exception_ptr thrown;
    {
      entry entered;
      user_loop loop (m_source, m_body, m_closure, first, m_count);
      size_team (loop);
      bool limits_blas = loop.may_lock && state.has_threaded_blas;
      if (limits_blas)
        state.blas.limit ();
      state.cores.parallel_for (loop);
      if (limits_blas && !own_thread.innermost)
        state.blas.restore ();
      if (loop.owners_iterations > 0)
        learn (loop.owners_time, loop.owners_iterations);
      thrown = loop.finish ();
    }
    if (thrown)
      std::rethrow_exception (thrown);
  }

  void
  learn (double time, int64_t iterations)
  {
    auto sample = std::max (static_cast<float> (time), 1.F)
                  / (m_work_each * static_cast<float> (iterations));
    /* One slow run may have been interrupted, or have touched fresh memory.  */
    float cost = m_cost == 0 ? sample
                 : sample < m_cost
                     ? (m_cost + sample) / 2
                     : m_cost + std::min (sample - m_cost, 3 * m_cost) / 4;
    if (std::fabs (cost - m_cost) > m_cost / 16)
      __atomic_store (&m_source.cost, &cost, __ATOMIC_RELAXED);
    m_cost = sample;
  }

  void
  note (double start) const
  {
    entry entered;
    notify (&observer::loop_ran, site{ m_source.file, m_source.line },
            clock_time () - start - m_waited, own_thread.innermost != nullptr);
  }

private:
  /* Run a loop on this thread because it was short last time.  Its iterations
     may have grown, so stop early if the first eighth takes longer than USUAL,
     the time expected for all.  Return the number of iterations run.  */
  int64_t
  run_watchfully (double start, float usual)
  {
    int64_t done = m_source.is_steady ? 0 : (m_count + 7) / 8;
    if (done > 0)
      {
        m_body (m_closure, 0, done);
        if (double time = clock_time () - start; time > usual)
          {
            learn (time, done);
            return done;
          }
      }
    m_body (m_closure, done, m_count);
    learn (clock_time () - start, m_count);
    return m_count;
  }

  /* There are no workers yet.  Run ever more iterations, until the rest are
     seen to be worth starting them.  The result is how many have run.  */
  int64_t
  run_before_start (double start)
  {
    site where{ m_source.file, m_source.line };
    float guess = expected (m_count);
    if (m_cost == 0)
      guess = m_count >= fewest_to_probe ? 0
              : m_source.is_steady       ? guess
                                         : INFINITY;
    if (start_workers_for (guess, where))
      return 0;

    int64_t done = 0;
    while (done < m_count)
      {
        int64_t first = std::exchange (
            done,
            std::min (done + std::clamp<int64_t> (3 * done, 1, m_count / 8 + 1),
                      m_count));
        m_body (m_closure, first, done);
        double time = clock_time () - start;
        learn (time, done);
        /* Ignore very short timings, which page faults and cold caches
           dominate.  */
        if (time > 100 * microsecond && done + 1 < m_count
            && start_workers_for (
                static_cast<float> (time) + expected (m_count - done), where))
          return done;
      }
    note_time_without_workers (clock_time () - start);
    return done;
  }

  void
  size_team (shared_loop &loop) const
  {
    thread_local float work_since_wake_up;
    float time = expected (loop.count);
    loop.width = state.cores.worker_count ();
    if (time == 0 || small_nest () != STARPU_GCC_SMALL_NEST)
      return;
    auto count = static_cast<float> (loop.count);
    loop.grain = static_cast<int64_t> (
                     std::min (count * least_bite_time / time, count / 2))
                 + 1;
    /* The time of a loop that is not steady may be that of a much shorter run,
       and its iterations may be uneven.  */
    if (m_source.is_steady)
      loop.width = static_cast<int> (std::clamp (
          time / least_bite_time, 2.F, static_cast<float> (loop.width)));
    else
      loop.grain = std::min (loop.grain / 2, loop.count / (2 * loop.width)) + 1;
    loop.wakes_workers = (work_since_wake_up += time) > work_per_wake_up
                         || !m_source.is_steady;
    if (loop.wakes_workers)
      work_since_wake_up = 0;
  }

  starpu_gcc_loop &m_source;
  starpu_gcc_loop_body *m_body;
  void *m_closure;
  int64_t m_count;
  float m_work_each;
  float m_cost;
  /* How long it waited for earlier calls, which is no part of its time.  */
  double m_waited = 0;
};

/* Run the tiles of BAND from FIRST up to LIMIT, none of which depends on
   another.  */
void
run_independent_tiles (void *band, int64_t first, int64_t limit)
{
  const band_run &run = *static_cast<band_run *> (band);
  const int64_t *size = run.sizes.shared;
  int64_t columns = (run.whole.extent (1) - 1) / size[1] + 1;
  for (int64_t i = first; i < limit; i++)
    {
      box tile = run.whole;
      for (int side = 0; side < 2; side++)
        {
          starpu_gcc_interval &range = tile.sides[side];
          range.first += (side == 0 ? i / columns : i % columns) * size[side];
          range.last = std::min (range.last, range.first + size[side] - 1);
        }
      run.run (tile);
    }
}

}

}

using namespace starpu_gcc;

void
starpu_gcc_parallel_for (starpu_gcc_loop *loop, starpu_gcc_loop_body *body,
                         void *closure, int64_t count, int64_t work)
{
  if (count > 1)
    loop_run (*loop, body, closure, count, std::max<int64_t> (work, 1)).run ();
  else if (count == 1)
    body (closure, 0, 1);
}

void
starpu_gcc_run_band (starpu_gcc_loop *loop, const starpu_gcc_band *band,
                     const int64_t *parameters,
                     starpu_gcc_box_body *const *bodies, void *closure,
                     int64_t work)
{
  band_run run (*band, parameters, bodies, closure);
  if (run.is_empty)
    return;
  calibrate_clock ();
  double start = clock_time ();
  int64_t least_work = small_nest ();
  float expected
      = static_cast<float> (work)
        * (band->body_count > 1 ? statement_time / 8 : statement_time / 2);
  bool is_shared
      = (work > 16 * least_work || least_work != STARPU_GCC_SMALL_NEST)
        && !state.is_forked && !is_halted ()
        && (state.hooks.are_installed
            || start_workers_for (expected, { loop->file, loop->line }));
  int cores = is_shared ? state.cores.worker_count () : 1;
  run.sizes = choose_tile_sizes (
      *band, run.whole, work,
      { cores, this_processor ().cache_bytes, least_work });

  /* Use a record with no measured cost, so that each thread takes one tile at a
     time.  */
  starpu_gcc_loop untimed = { loop->file, loop->line, 0, 0, 0 };
  int64_t tiles = 1;
  for (int side = 0; side < 2; side++)
    tiles *= (run.whole.extent (side) - 1) / run.sizes.shared[side] + 1;
  wavefront ordered (run);
  loop_run shared
      = band->independent & 1
            ? loop_run (untimed, run_independent_tiles, &run, tiles, work)
            : loop_run (
                untimed,
                [] (void *front, int64_t, int64_t) {
                  static_cast<wavefront *> (front)->take_part ();
                },
                &ordered, cores, work);
  if (cores > 1 && tiles > 1)
    shared.share (0);
  else
    run.run (run.whole);
  if (!state.hooks.are_installed)
    note_time_without_workers (clock_time () - start);
  if (subscriber.load (std::memory_order_relaxed))
    shared.note (start);
}

void
starpu_gcc_refuse_step (const char *file, int line)
{
  fatal ({ file, line },
         "the step of this parallel loop is 0, or leads away from its bound; "
         "check the values that it is computed from");
}

void
starpu_gcc_describe_host (starpu_gcc_host *host)
{
  *host = { state.hooks.are_installed ? state.cores.worker_count ()
                                      : this_processor ().threads,
            small_nest (),
            has_usual_modes () ? this_processor ().vector_bytes : 0 };
}
