/* A loop of the program's, as the threads that share it run it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_USER_LOOP_H
#define STARPU_GCC_RUNTIME_LOOPS_USER_LOOP_H

#include "cpu/team.h"
#include "process/surroundings.h"
#include "tasks/frames.h"

namespace starpu_gcc
{

/* Each iteration runs with the surroundings of the thread that reached the
   loop.  Its task calls are nested calls, which are finished at the end of each
   range of iterations.  */
class user_loop final : public shared_loop
{
public:
  /* For the iterations of BODY from FIRST up to LIMIT.  */
  user_loop (const starpu_gcc_loop &source, starpu_gcc_loop_body *body,
             void *closure, int64_t first, int64_t limit);

  void take_part (loop_share &share, bool is_owner) override;

  /* Once it has ended, give this thread the flags and the errno that others
     set.  The result is what the lowest iteration threw.  */
  std::exception_ptr finish ();

  /* The time that the owner's thread spent in the loop, and the iterations that
     it ran.  */
  float owners_time = 0;
  int64_t owners_iterations = 0;

private:
  int64_t run (loop_share &share);

  starpu_gcc_loop_body *m_body;
  int64_t m_first;
  site m_where;
  bool m_is_in_task;
  surroundings m_caller;
  side_effects m_effects;
  earliest_failure m_failed;
};

}

#endif
