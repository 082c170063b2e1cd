/* Whether a call that a task makes is worth offering to other threads.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Offering costs far more than a plain call.  So a thread earns credit as time
   passes, and each offer spends some.  A thread with no credit, or with enough
   calls on offer, runs the task's sequential clone.  The calls that it offers
   first are those nearest to the root, and so no cut-off is needed.  */

#ifndef STARPU_GCC_RUNTIME_NESTING_POLICY_H
#define STARPU_GCC_RUNTIME_NESTING_POLICY_H

#include "base/clock.h"

#include <algorithm>
#include <cstddef>

namespace starpu_gcc
{

class spawn_policy
{
public:
  /* Whether to offer a call at time NOW, when so many are QUEUED already for so
     many WORKERS.  A task that IS_OFFERING its calls goes on, since any of them
     may be the large one.  */
  bool
  allows (double now, size_t queued, int workers, bool is_offering)
  {
    earn (now - m_last);
    m_last = now;
    return workers > 1
           && (queued < 2 || is_offering
                   ? m_credit > -most_credit
                   : m_credit > 0
                         && queued < 2 * static_cast<size_t> (workers) + 4);
  }

  /* Charge for one offer.  It costs little credit if another thread IS_IDLE,
     and less still if the call is ONE_OF_MANY siblings, since running it here
     would keep the rest from being offered.  */
  void
  spend (bool is_idle, bool one_of_many)
  {
    m_credit -= one_of_many ? cost / 8 : is_idle ? cost / 2 : unwanted_cost;
  }

  void
  earn (double nanoseconds)
  {
    m_credit = std::min (m_credit + nanoseconds, most_credit);
  }

  /* What an offer earns back, if a thief has run it for DURATION.  */
  static double
  refund (double duration)
  {
    return std::min (duration / 4, cost);
  }

  /* An idle thread has asked for work, so a call in a sequential clone has
     reached the runtime at time NOW.  As the recursion unwinds, each such call
     tends to be longer than the last.  Return true if the previous one was long
     enough to share, or if there is spare credit.  */
  bool
  is_worth_sharing (double now)
  {
    bool is_long = now - m_last_asked > cost || m_credit > 0;
    m_last_asked = now;
    m_short_calls = is_long ? 0 : m_short_calls + 1;
    return is_long;
  }

  /* True if so many calls in a row were too short to share that the request for
     work should be dropped.  */
  bool
  has_asked_in_vain () const
  {
    return m_short_calls > 64;
  }

private:
  /* The unit of credit.  With its guards and its retirement, an offer takes up
     to a fifth of this.  */
  static constexpr double cost = 10 * microsecond;
  /* Most offers that no thread has asked for are taken back, so they get only
     one or two hundredths of the time.  */
  static constexpr double unwanted_cost = 12 * cost;
  static constexpr double most_credit = 25 * millisecond;

  double m_credit = most_credit;
  double m_last = 0;
  double m_last_asked = 0;
  int m_short_calls = 0;
};

}

#endif
