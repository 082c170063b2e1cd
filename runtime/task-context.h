/* What a thread knows while it runs a task, and tasks' exceptions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASK_CONTEXT_H
#define STARPU_GCC_RUNTIME_TASK_CONTEXT_H

#include "error.h"

#include <cstdint>
#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* Whether this thread is running a task or a callback, ours or the program's
   own, and so must not ask StarPU to wait.  Calls run at once there, and the
   pragmas have nothing to do.  */
bool inside_task ();

/* From now on, let every thread count as being inside a task.  This is for a
   process that has no workers, and no pending call.  */
void run_everything_in_order ();

/* Whether it is running one of ours.  This is quicker to tell.  */
bool inside_our_task ();

/* The target whose pointers this thread's innermost task has.  */
starpu_gcc_target current_target ();

/* On one of several ranks, during a successful exit: if that is a task's, end
   the program with an error.  */
void refuse_exit_from_task ();

/* Which host thread made a call, and its place among all calls.  Both are 0
   for a call that StarPU or a task makes.  */
struct call_stamp
{
  uint64_t thread = 0;
  uint64_t order = 0;
};

/* That of a call which this thread is making.  This needs the runtime's lock.
 */
call_stamp next_stamp ();

/* The order of the latest call, and this thread's number or 0.  */
uint64_t latest_order ();
uint64_t this_thread_number ();

/* Call IMPLEMENTATION with packed ARGUMENTS, for the call at WHERE.  If it
   throws, the exception is kept for the next wait: the enclosing task's, or
   else that of STAMP's thread, or anyone's if there is no such thread.  */
void run_implementation (const starpu_gcc_implementation &implementation,
                         void *arguments, site where, call_stamp stamp);

/* Whether an exception is kept for this wait.  */
bool has_task_exception ();

/* Throw that of the earliest call, if there is one.  */
void rethrow_task_exception ();

/* At exit: end the program if no wait has taken an exception.  */
void refuse_pending_exception ();

}

#endif
