/* Choosing whether a short call runs in its caller, or is shared.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/grain.h"

namespace starpu_gcc
{

namespace
{

/* Bringing other cores into a step, and seeing them end, costs about as much as
   deferring this many calls.  */
constexpr float calls_per_handover = 16;

/* Only so many accesses of two calls are compared.  */
constexpr size_t most_compared = 8;

/* Calls that share cache lines are slow side by side, and so wrongly seem worth
   sharing.  A trial therefore times calls_in_trial calls in their caller.
   Trials are at most longest_trial_period calls for each worker apart, and only
   cover calls that take up to trial_factor times the cost of deferring.  */
constexpr int calls_in_trial = 32;
constexpr size_t longest_trial_period = 16384;
constexpr float trial_factor = 32;

constexpr int calls_between_timings = 31;

/* The caller first waits for the workers to catch up after deferring this many
   calls that it would rather have run itself.  */
constexpr size_t first_catching_up = 64;

}

/* Whether the call with ACCESSES is the latest of a long chain.  */
bool
grain_policy::extends_chain (const access_list &accesses, double now,
                             int workers)
{
  auto end = accesses.begin () + std::min (accesses.size (), most_compared);
  bool follows
      = std::find_first_of (accesses.begin (), end, m_previous.begin (),
                            m_previous.end (),
                            [] (auto &a, auto &b) {
                              return a.conflicts_with (b)
                                     && (a.mode != STARPU_GCC_REDUCE
                                         || b.mode != STARPU_GCC_REDUCE);
                            })
        != end;
  m_previous.assign (accesses.begin (), end);
  m_long_chain = std::max (m_long_chain, usual_window (2));

  if (std::exchange (m_has_waited_for_previous, false))
    /* The caller waited for the previous call.  Deferring cannot find
       parallelism across a wait, so four such waits make a long chain.  */
    m_chain += m_long_chain / 4;
  else if (!follows)
    {
      /* This call is independent.  If the chain before it had been judged long,
         that was too soon, so raise the threshold.  */
      if (m_chain >= m_long_chain)
        m_long_chain = std::min (4 * m_chain, 32 * usual_window (workers));
      m_chain = m_reluctant = 0;
      m_backlog = 0;
    }
  /* Even a chain pays if it runs beside the caller's own work.  */
  else if (now - m_last_return > calls_per_handover * m_cost)
    m_chain /= 2;
  else
    m_chain++;
  return m_chain >= m_long_chain;
}

grain_choice
grain_policy::share (float expected, int workers)
{
  m_backlog += 1.5F * expected + m_cost;
  if (expected > trial_factor * m_cost
      || ++m_shared_since_trial < m_trial_period)
    return grain_choice::shared;
  m_shared_since_trial = 0;
  m_trial_period
      = std::min (4 * m_trial_period, longest_trial_period * workers);
  m_trial_calls = calls_in_trial;
  return grain_choice::here_alone;
}

grain_choice
grain_policy::choose (float expected, const access_list &accesses, double now,
                      int workers)
{
  m_cost = m_unit_cost * static_cast<float> (2 + accesses.size ());
  /* The caller pays the cost once.  The thread that runs the call pays about as
     much again, and fetches its data.  The other cores must make up for it all.
   */
  auto others = static_cast<float> (std::max (workers - 1, 1));
  float fetching = 2 * m_unit_cost * static_cast<float> (accesses.size ());
  m_tiny = m_cost + (m_cost + fetching) / others;
  /* A few calls that would barely gain are not worth waking another core.  */
  float handover = calls_per_handover * m_cost;
  m_gain = std::clamp (m_gain + expected - m_tiny, 0.F, 4 * handover);
  if (expected < m_tiny || m_gain < 2 * handover)
    {
      /* The cost is only measured while calls are deferred, and may have been
         high by chance.  */
      m_unit_cost += (std::min (first_unit_cost, m_unit_cost) - m_unit_cost)
                     * std::min (expected / millisecond, 1.F);
      return grain_choice::here;
    }

  m_is_tiny = false;
  m_step_work += expected;
  bool is_chain = extends_chain (accesses, now, workers);
  if (m_trial_calls > 0)
    m_trial_calls--;
  else if (!is_chain && std::max (m_step_work, m_last_step_work) > handover)
    return share (expected, workers);
  return grain_choice::here;
}

/* The thread waits only when m_reluctant reaches a power of two.  That keeps
   its total wait close to what deferring has cost it.  */
float
grain_policy::patience (float expected)
{
  m_backlog += 1.5F * expected + m_cost;
  m_reluctant++;
  bool is_due = m_reluctant >= first_catching_up
                && (m_reluctant & (m_reluctant - 1)) == 0;
  return is_due ? m_backlog : 0;
}

void
grain_policy::note_deferred (double start, double end)
{
  /* A system call or a page fault is no part of the usual cost.  */
  float ratio
      = std::clamp (static_cast<float> (end - start) / m_cost, 0.5F, 1.5F);
  m_unit_cost += m_unit_cost * (ratio - 1) / 64;
  if (!std::exchange (m_is_tiny, true))
    m_last_return = end;
}

bool
grain_policy::note_run (float expected, double start, double end)
{
  if (!std::exchange (m_is_tiny, true))
    m_last_return = end;
  else if (m_trial_calls > 0)
    {
      /* The trial has shown the calls to be tiny.  */
      m_trial_calls = 0;
      m_trial_period = first_trial_period;
    }

  auto taken = static_cast<float> (end - start);
  auto since_last = static_cast<float> (end - std::exchange (m_last_end, end));
  m_last_tiny = end;
  /* A single slow call was probably interrupted, and is ignored.  A second one
     counts, unless more time has passed between the two than the first
     took.  */
  if (is_slow (taken, expected))
    {
      m_untimed_calls = -1;
      return std::exchange (m_doubt, taken) > 0;
    }
  m_untimed_calls = calls_between_timings;
  m_doubt = std::max (m_doubt - since_last, 0.F);
  return taken > 0;
}

void
grain_policy::note_long_call ()
{
  m_step_work = millisecond;
  m_chain = m_reluctant = 0;
  m_backlog = 0;
}

void
grain_policy::note_wait (byte_range range, double now)
{
  m_reluctant = 0;
  m_backlog = 0;
  if (range != all_addresses
      && std::none_of (
          m_previous.begin (), m_previous.end (),
          [=] (auto &each) { return each.range.overlaps (range); }))
    return;
  /* The last call could have run beside what the caller did since.  */
  if (m_step_work > 0 && now - m_last_return > calls_per_handover * m_cost)
    m_chain = 0;
  m_has_waited_for_previous = true;
  if (m_step_work > 0)
    m_last_step_work = std::exchange (m_step_work, 0);
}

}
