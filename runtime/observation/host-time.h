/* The time that the program spends in its own sequential code.
   SPDX-License-Identifier: LGPL-2.1-or-later

   That is the time when no call is pending, no parallel loop is running, and
   StarPU is neither starting nor stopping.  Those three are called work here,
   and the gaps between them are added up by the lines at their two ends.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_HOST_TIME_H
#define STARPU_GCC_RUNTIME_OBSERVATION_HOST_TIME_H

#include "observation/totals.h"

#include <atomic>

namespace starpu_gcc::observation
{

class host_time
{
public:
  /* Work at some PLACE begins or ends at TIME.  The second needs no mutex.  */
  void begin_work (text_id place, moment time);
  void end_work (text_id place, moment time);

  /* StarPU has been starting or stopping for PLACE, from START until now.  */
  void add_overhead (text_id place, moment start);

  /* The program ends.  */
  void finish ();

  /* The gaps, by the places before and after them.  The empty place is the
     program's start or end.  */
  std::map<std::pair<text_id, text_id>, tally> gaps;
  /* The total time of the gaps, of StarPU's starts and stops, and of the whole
     run.  */
  moment sequential = 0;
  moment overhead = 0;
  moment elapsed = 0;
  /* When StarPU last finished starting or stopping.  */
  moment overhead_end = 0;

private:
  /* The runtime is loaded as the program starts.  */
  const moment m_start = now ();
  std::atomic<int64_t> m_unfinished{ 0 };
  std::atomic<moment> m_last_end{ m_start };
  std::atomic<text_id> m_last_place{ 0 };
};

}

#endif
