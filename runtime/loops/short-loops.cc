/* Whether short loops gain from being shared.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/short-loops.h"

#include <algorithm>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* The first loops of a stretch move the data and wake the helpers, and do not
   count.  */
constexpr int settling_loops = 24;
constexpr int loops_per_stretch = 72;
/* The most stretches between two trials.  At this period, trials that lose cost
   under 1% of the time.  */
constexpr int longest_period = 128;

}

void
short_loop_policy::note (float time, float work)
{
  if (++m_loops > settling_loops)
    {
      m_time += time;
      m_work += work;
    }
  if (m_loops < loops_per_stretch)
    return;

  float cost = std::exchange (m_time, 0) / std::exchange (m_work, 0);
  m_loops = 0;
  if (std::exchange (m_is_trial, false))
    {
      bool wins = cost < m_last_cost;
      m_shares ^= wins;
      m_stretches_left = m_period
          = wins ? first_period : std::min (4 * m_period, longest_period);
    }
  else
    m_is_trial = --m_stretches_left == 0;
  m_last_cost = cost;
}

}
