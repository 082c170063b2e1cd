/* Running a task's code, and keeping the exceptions that leave it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_FRAMES_H
#define STARPU_GCC_RUNTIME_TASKS_FRAMES_H

#include "base/error.h"
#include "tasks/arguments.h"
#include "process/entry.h"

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

/* The calls that a running task has made.  */
class task_children
{
public:
  /* The task's code has ended.  Wait for them all, and end this object's use.
     The result is the earliest failure that has not been rethrown.  */
  virtual failure close () = 0;

protected:
  ~task_children () = default;
};

/* A task that a thread is running.  */
struct frame
{
  const starpu_gcc_implementation &implementation;
  site where;
  /* The first exception from this task, or from a task that it called.  */
  failure first_failure;
  /* How the task's nested calls were set to run when it began.  */
  starpu_gcc_order order = STARPU_GCC_SHARED;
  /* The task's nested calls.  This is null until one of them reaches the
     runtime.  */
  task_children *children = nullptr;
};

/* Make ORDER this thread's, and return what that was.  Other threads may change
   it.  */
inline unsigned char
set_order (unsigned char order)
{
  unsigned char before
      = __atomic_load_n (&starpu_gcc_in_order, __ATOMIC_RELAXED);
  __atomic_store_n (&starpu_gcc_in_order, order, __ATOMIC_RELAXED);
  return before;
}

/* While this exists, the program's code runs on this thread as part of CHOSEN,
   but is not its body.  */
class side_frame
{
public:
  side_frame (const starpu_gcc_implementation &chosen, site where)
      : m_frame{ chosen, where, {} },
        m_outer (std::exchange (own_thread.innermost, &m_frame))
  {
  }
  side_frame (const side_frame &) = delete;
  side_frame &operator= (const side_frame &) = delete;

  /* Finish the calls that it has made so far.  The result is the earliest
     failure that has not been rethrown.  */
  failure
  join ()
  {
    return m_frame.children ? m_frame.children->close () : failure{};
  }

  ~side_frame ()
  {
    join ();
    own_thread.innermost = m_outer;
  }

private:
  frame m_frame;
  frame *m_outer;
};

/* The target whose pointers this thread's innermost task has.  */
int current_target ();

/* Call IMPLEMENTATION with PACKED arguments, for the call at WHERE.  Its native
   code is tried first if there are SIZES, which has each buffer's in bytes.
   The calls that it makes run in some ORDER.  A call that was deferred may have
   a RELAY to run through.  The result is what it has thrown.  */
failure run_implementation (const starpu_gcc_implementation &implementation,
                            void *packed, const int64_t *sizes, site where,
                            starpu_gcc_order order = STARPU_GCC_SHARED,
                            starpu_gcc_relay *relay = nullptr);

/* Destroy the OBJECTS of the call at WHERE, which has run with CHOSEN.  A
   destructor is the program's code, and counts as part of the task.  */
void destroy_objects (std::unique_ptr<kept_objects> &objects,
                      const starpu_gcc_implementation &chosen, site where);

/* Keeps the failure of the earliest of some calls.  Any thread may use it.  */
class earliest_failure
{
public:
  static constexpr uint64_t none = UINT64_MAX;

  void offer (failure failed, uint64_t order);
  failure take ();

  /* The order of the call whose failure is kept, or `none'.  */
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
