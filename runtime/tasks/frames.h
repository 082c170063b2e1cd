/* Running a task's code, and keeping the exceptions that leave it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_FRAMES_H
#define STARPU_GCC_RUNTIME_TASKS_FRAMES_H

#include "base/error.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* An exception that has left TASK, which was called at WHERE.  */
struct failure
{
  std::exception_ptr exception;
  const char *task = nullptr;
  site where{};

  /* The text lasts as long as the exception does.  */
  const char *describe () const;
};

/* A task that a thread is running.  */
struct frame
{
  const starpu_gcc_implementation &implementation;
  site where;
  /* Its own, or that of a task which it called.  */
  failure first_failure;
};

/* The target whose pointers this thread's innermost task has.  */
int current_target ();

/* Call IMPLEMENTATION with PACKED arguments, for the call at WHERE.  Its native
   code is tried first if there are SIZES, which has each buffer's in bytes.  An
   exception is kept for the enclosing task's next wait, if there is such a
   task.  Otherwise it is the result.  */
failure run_implementation (const starpu_gcc_implementation &implementation,
                            void *packed, const int64_t *sizes, site where);

/* Keeps the failure of the earliest of some calls.  Any thread may use it.  */
class earliest_failure
{
public:
  static constexpr uint64_t none = UINT64_MAX;

  void offer (failure failed, uint64_t order);
  failure take ();

  /* That of the call which failed, or `none'.  */
  uint64_t
  order () const
  {
    return m_order;
  }

private:
  std::mutex m_mutex;
  failure m_kept;
  std::atomic<uint64_t> m_order{ none };
};

}

#endif
