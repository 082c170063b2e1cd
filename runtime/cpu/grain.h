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

/* A call of this duration hardly notices that cost, and one thread can make
   such calls quickly enough for all the WORKERS.  */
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
  /* Run it here, if nothing pending is in its way.  */
  here,
  /* Likewise, but first let the pending calls end, to time it undisturbed.  */
  here_alone,
  shared
};

/* One thread's policy.  It reads no clock, but is told the time.  */
class grain_policy
{
public:
  /* Whether a call that is EXPECTED to take so long, and is made at time NOW,
     should run here with no more ado, and untimed.  Reading the clock is much
     of what a tiny call costs, and the next call's time shows if this one was
     long.
   */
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

  /* That call should run here, but must follow pending ones.  The result is how
     long to wait for those, rather than defer this one too.  */
  float patience (float expected);

  /* It was deferred, which took from START until END.  */
  void note_deferred (double start, double end);

  /* It ran here, from START until END.  The result is false if that time should
     not change what is EXPECTED of such calls.  */
  bool note_run (float expected, double start, double end);

  /* A long call is made, or one whose duration is not known.  */
  void note_long_call ();

  /* The thread begins to wait for RANGE, at time NOW.  */
  void note_wait (byte_range range, double now);

private:
  /* Deferring a call costs this for each access, and twice more for the call.
     It is a first guess, which is then measured.  */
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
  /* Calls below this were last found to be tiny.  */
  float m_tiny = 2 * first_unit_cost;
  /* By how much the recent calls have been longer than that, in all.  */
  float m_gain = 0;
  /* When the last call that was not tiny returned, and its first accesses.  */
  double m_last_return = 0;
  bool m_is_tiny = true;
  access_list m_previous;
  bool m_has_waited_for_previous = false;

  /* The work of the calls since the last wait, and between the two before.  */
  float m_step_work = millisecond;
  float m_last_step_work = millisecond;

  /* How many calls in a row could not have run beside the one before, and how
     many it takes to stop looking for one that could.  */
  size_t m_chain = 0;
  size_t m_long_chain = 0;

  /* The calls that were deferred since one last gained from that: how many of
     them should have run here, and how long all of them take.  */
  size_t m_reluctant = 0;
  float m_backlog = 0;

  /* How much longer calls must run as expected for a slow one to be chance.  */
  float m_doubt = 0;
  /* When the last call that was timed here ended, when the last that was not
     began, and how many more need no timing.  */
  double m_last_end = 0;
  double m_last_tiny = 0;
  int m_untimed_calls = -1;

  /* The calls that are to be shared between two trials, those that have been,
     and those that are left of a trial.  */
  size_t m_trial_period = first_trial_period;
  size_t m_shared_since_trial = 0;
  int m_trial_calls = 0;
};

}

#endif
