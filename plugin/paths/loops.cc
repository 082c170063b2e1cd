/* Tracing loops, by their first iteration and a summary.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr int most_summaries = 4;

}

/* Test the loop's condition, and add the path that leaves to EXITS.
   ENTERS_LOOP is as for a guard.  */
void
tracer::enter_iteration (const loop_parts &loop, path &exits, bool enters_loop)
{
  calls.back ().saved.clear ();
  formula goes_on = loop.test ? condition (loop.test) : 1;
  if (!here.reached)
    return;
  if (symbols.is_derived (goes_on))
    on_lost_track ();
  std::optional<bool> decided = decide (goes_on);
  if (decided == false)
    leave_for (&exits);
  else if (!decided)
    {
      merge (exits, here);
      assume (goes_on, enters_loop);
    }
}

void
tracer::run_iteration (const loop_parts &loop, path &exits)
{
  int departures = m_departures - m_endings;
  path breaks;
  path continues;
  jump_targets targets{ &breaks, &continues };
  std::vector<guard> guards = here.guards;
  jump_targets *outer = std::exchange (m_targets, &targets);
  calls.back ().saved.clear ();
  evaluate (loop.body);
  m_targets = outer;
  merge (here, std::move (continues));
  evaluate (loop.step);

  bool left = breaks.reached || m_departures - m_endings != departures;

  if (left)
    for (const path *each : { &here, &breaks })
      note_dropped_guards (*each, guards);
  restore_guards (guards, left);
  merge (exits, std::move (breaks));
}

/* Run the loop until the path at its top stands for all iterations.  */
void
tracer::run_summary (const loop_parts &loop, path &exits)
{

  symbol before_loop = symbols.newest ();
  for (int count = 1; here.reached; count++)
    {
      here.watched_changed = tick ();
      if (count == most_summaries)
        m_memory.clobber_all (here.values, calls.back ().is_unrelated);
      path top = here;
      std::vector<guard> guards = here.guards;
      enter_iteration (loop, exits, true);
      run_iteration (loop, exits);
      bool lost = merge (top, std::move (here), before_loop);
      here = std::move (top);
      here.guards = std::move (guards);
      if (!lost || !spend (1))
        break;
    }
}

void
tracer::run_loop (const loop_parts &loop)
{
  const std::vector<guard> guards = here.guards;
  int departures = m_departures;
  /* A macro's `do ... while (0)' is no loop.  */
  bool repeats = loop.tests_first || !integer_zerop (bare_value (loop.test));
  m_loops++;
  path exits;
  path before = here;
  if (loop.tests_first)
    enter_iteration (loop, exits, true);
  const std::vector<guard> entered = here.guards;
  run_iteration (loop, exits);
  if (here.reached && !repeats)
    {
      before = here;
      enter_iteration (loop, exits, false);
      run_iteration (loop, exits);
    }
  if (here.reached)
    {

      merge (here, std::move (before));
      here.guards = entered;

      run_summary (loop, exits);
    }
  m_loops--;
  here = std::move (exits);
  bool departed = m_departures != departures;
  here.guards = guards;
  if (here.reached && departed)
    assume (symbols.fresh ({ symbol_kind::truth }));
}

}
