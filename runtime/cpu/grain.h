/* Choosing whether a short call runs in its caller, or is shared.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A call runs in its caller if other cores could not win back what sharing it
   costs.  That is so for a tiny call, for a step between two waits that is too
   short, and for a long chain in which each call must follow the one before. */

#ifndef STARPU_GCC_RUNTIME_CPU_GRAIN_H
#define STARPU_GCC_RUNTIME_CPU_GRAIN_H

#include "base/byte-range.h"
#include "base/clock.h"

#include <utility>

namespace starpu_gcc
{

/* About what StarPU spends on a task of its own.  */
constexpr float cost_of_starpu_task = 8 * microsecond;

/* The duration from which a call counts as long.  StarPU's cost is negligible
   for such a call, and one thread can submit them quickly enough to keep all
   the WORKERS busy.  */
constexpr float
long_call (int workers)
{
  return cost_of_starpu_task * static_cast<float> (std::max (128, 2 * workers));
}

/* How many pending calls are enough to keep the WORKERS busy, as a rule.  */
constexpr size_t
usual_window (int workers)
{
  return size_t{ 512 } * std::max (workers, 2);
}

enum class grain_choice
{
  /* Run the call in its caller, unless it conflicts with a pending one.  */
  here,
  /* As `here', but first let the pending calls finish, so that the call is
     timed without interference.  */
  here_alone,
  shared
};

/* One thread's policy.  It reads no clock, but is told the time.  */
class grain_policy
{
public:
  /* True if a call that is EXPECTED to take so long, and is made at time NOW,
     should run in its caller at once and untimed.  Reading the clock is much of
     a tiny call's cost.  If the call turns out long, the gap before the next
     call shows it.  */
  bool
  is_plainly_tiny (float expected, double now)
  {
    if (expected >= m_tiny || m_untimed_calls < 0)
      return false;
    auto gap = static_cast<float> (now - std::exchange (m_last_tiny, now));
    if (!is_slow (gap, m_tiny))
      return m_untimed_calls-- > 0;
    m_doubt = gap;
    return false;
  }

  /* For a short call with ACCESSES, which is EXPECTED to take so long, and is
     made at time NOW with so many WORKERS.  */
  grain_choice choose (float expected, const access_list &accesses, double now,
                       int workers);

  /* The call should run in its caller, but depends on pending calls.  Return
     how long to wait for those before deferring this one too.  */
  float patience (float expected);

  /* The call was deferred, and deferring it took from START until END.  */
  void note_deferred (double start, double end);

  /* The call ran in its caller from START until END.  Return false if that time
     is an outlier, which should not update the EXPECTED duration.  */
  bool note_run (float expected, double start, double end);

  /* A long call is made, or one whose duration is not known.  */
  void note_long_call ();

  /* The thread begins to wait for RANGE, at time NOW.  */
  void note_wait (byte_range range, double now);

private:
  /* The initial guess for m_unit_cost, which is then measured.  Deferring a
     call costs one unit for each access, plus two.  */
  static constexpr float first_unit_cost = 50;
  static constexpr size_t first_trial_period = 2048;

  static bool
  is_slow (float taken, float expected)
  {
    return taken > 4 * expected + microsecond;
  }

  bool extends_chain (const access_list &accesses, double now, int workers);
  grain_choice share (float expected, int workers);

  float m_unit_cost = first_unit_cost;
  /* What deferring the current call is expected to cost.  */
  float m_cost = 3 * first_unit_cost;
  /* The latest threshold for tiny calls.  A shorter call costs more to share
     than other cores can win back.  */
  float m_tiny = 2 * first_unit_cost;
  /* The total by which recent calls have exceeded m_tiny, which estimates the
     gain from sharing them.  */
  float m_gain = 0;
  /* When the last call that was not tiny returned, and its first accesses.  */
  double m_last_return = 0;
  bool m_is_tiny = true;
  access_list m_previous;
  bool m_has_waited_for_previous = false;

  /* The expected time of the calls since the last wait, and of those between
     the two waits before that.  */
  float m_step_work = millisecond;
  float m_last_step_work = millisecond;

  /* The length of the current chain: the number of calls in a row that each
     depend on the one before.  */
  size_t m_chain = 0;
  /* The length from which a chain runs in its caller, instead of being deferred
     in the hope of finding an independent call.  */
  size_t m_long_chain = 0;

  /* Of the calls deferred since deferring last paid, the number that should
     have run in their caller but had to follow pending ones.  */
  size_t m_reluctant = 0;
  /* The expected time of all the calls deferred since deferring last paid.  */
  float m_backlog = 0;

  /* After a slow call, the time for which calls must run as expected before the
     slow one is dismissed as chance.  */
  float m_doubt = 0;
  /* When the last timed call in this thread ended.  */
  double m_last_end = 0;
  /* When the last untimed call began, or the last timed one ended.  */
  double m_last_tiny = 0;
  /* How many more tiny calls may run untimed.  It is negative if the next call
     must be timed.  */
  int m_untimed_calls = -1;

  /* A trial runs a few calls in their caller, to time them alone.  These are
     the number of shared calls between trials, the number shared since the last
     trial, and the calls left in the current trial.  */
  size_t m_trial_period = first_trial_period;
  size_t m_shared_since_trial = 0;
  int m_trial_calls = 0;
};

}

#endif
