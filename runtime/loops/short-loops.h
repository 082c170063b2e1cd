/* Whether short loops gain from being shared.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_SHORT_LOOPS_H
#define STARPU_GCC_RUNTIME_LOOPS_SHORT_LOOPS_H

#include <cstdint>

namespace starpu_gcc
{

/* A loop of a few microseconds may be slower on two cores than on one, if its
   data has to follow the iterations from core to core.  That depends on the
   loops around it, and only trying tells.  So a thread now and then runs a
   stretch of its short loops the other way, and keeps to the faster.  This
   reads no clock, but is told the times.  */
class short_loop_policy
{
public:
  bool
  should_share () const
  {
    return m_shares != m_is_trial;
  }

  /* Record that a short loop with so much WORK took TIME, when run as
     should_share advised.  */
  void note (float time, float work);

private:
  static constexpr int first_period = 2;

  bool m_shares = true;
  bool m_is_trial = false;
  /* How many stretches go by between two trials, and how many are left until
     the next.  */
  int m_period = first_period;
  int m_stretches_left = first_period;

  /* The present stretch so far.  */
  int m_loops = 0;
  float m_time = 0;
  float m_work = 0;
  /* The time for each unit of work in the stretch before.  */
  float m_last_cost = 0;
};

}

#endif
