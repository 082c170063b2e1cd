/* The time that the program spends in its own sequential code.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/host-time.h"

namespace starpu_gcc::observation
{

void
host_time::begin_work (text_id place, moment time)
{
  if (m_unfinished++ > 0)
    return;
  if (moment gap = time - m_last_end; gap > 0)
    {
      gaps[{ m_last_place, place }] += { 1, gap, 0 };
      sequential += gap;
    }
}

/* Of two threads that end work at once, either may leave its time.  */
void
host_time::end_work (text_id place, moment time)
{
  m_last_end.store (time, std::memory_order_relaxed);
  m_last_place.store (place, std::memory_order_relaxed);
  m_unfinished--;
}

void
host_time::add_overhead (text_id place, moment start)
{
  overhead_end = now ();
  overhead += overhead_end - start;
  begin_work (place, start);
  end_work (place, overhead_end);
}

void
host_time::finish ()
{
  moment end = now ();
  begin_work (0, end);
  elapsed = end - m_start;
}

}
