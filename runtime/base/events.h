/* What the runtime tells whoever observes it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_BASE_EVENTS_H
#define STARPU_GCC_RUNTIME_BASE_EVENTS_H

#include "base/byte-range.h"
#include "base/error.h"

#include <atomic>
#include <string_view>

namespace starpu_gcc
{

struct footprint;

/* The observer's own record of a call or a message.  */
namespace observation
{
struct step;
}

enum class awaited
{
  writers,
  users,
  /* Whatever has the address next is another object.  */
  last_users
};

/* Why a thread waits at some line.  */
struct wait_reason
{
  site where;
  /* What the program does there; or null for a guard.  */
  const char *what;
  /* A guard's starpu_gcc_action, and the function that this concerns, if
     any.  */
  int action = 0;
  const char *callee = "";
};

class observer
{
public:
  using step = observation::step;

  /* A call is made, and is to run on this rank.  */
  virtual step *call_made (const footprint &call) = 0;

  /* Likewise one that a task makes, if IS_INNER; else one that is made during
     exit, or that the program gave StarPU itself.  */
  virtual step *unordered_call_made (const starpu_gcc_task &task, site where,
                                     bool is_inner)
      = 0;

  /* One that a task has made is about to run on this thread, which IS_IDLE
     otherwise, or not.  */
  virtual step *nested_call_made (const starpu_gcc_task &task, site where,
                                  bool is_idle)
      = 0;

  /* A task makes CALL while its previous one, of task EARLIER with some USES,
     is pending.  */
  virtual void sibling_made (const footprint &call,
                             const starpu_gcc_task &earlier,
                             const access_list &uses)
      = 0;

  /* This thread's task has waited so many NANOSECONDS for its nested calls,
     with none that it could run.  */
  virtual void task_idled (double nanoseconds) = 0;

  /* CALL cannot run on a device, for REASON.  */
  virtual void fell_back (step &call, std::string_view reason) = 0;

  /* These come from the thread that runs CALL.  On a device, it says which
     bytes the call has there, and the call ends with its kernels.  */
  virtual void used_on_device (step &call, const byte_access &used) = 0;
  virtual void started (step &call, int target) = 0;
  virtual void ended (step &call) = 0;

  /* What this worker has done so far for its call was to build a program.  */
  virtual void program_built () = 0;

  /* The wait at WHERE has lasted SECONDS.  After any such news, 0 means that
     the wait is over.  */
  virtual void still_waiting (site where, int seconds) = 0;

  /* This thread has waited for the CALLS of RANGE.  */
  virtual void waited (byte_range range, awaited calls, const wait_reason &why)
      = 0;

  /* A guard has waited for NANOSECONDS in all.  */
  virtual void guard_waited (const wait_reason &why, double nanoseconds) = 0;

  /* The result of this thread's latest call is to be stored at PLACE; or the
     thread has waited NANOSECONDS for that result, at WHERE.  */
  virtual void result_deferred (byte_range place) = 0;
  virtual void result_awaited (site where, double nanoseconds) = 0;

  /* The heap BLOCK is freed, so its next user follows none of its earlier
     ones.  */
  virtual void freed (byte_range block) = 0;

  /* The task that is called at WHERE was linked without its guards.  */
  virtual void guards_lost (site where) = 0;

  /* This thread has taken so many NANOSECONDS over the loop at WHERE, which may
     be IN_TASK: from its start to its end, or in helping another thread.  */
  virtual void loop_ran (site where, double nanoseconds, bool in_task) = 0;
  virtual void loop_helped (site where, double nanoseconds, bool in_task) = 0;

  /* All ranks see a call, which RUNNER is to run.  */
  virtual void call_shared (const footprint &call, int runner) = 0;

  /* Likewise a message, for TASK or for none.  The receiver gets a step, and
     says when it has ended.  */
  virtual step *message_shared (const starpu_gcc_task *task, byte_range range,
                                int from, int to)
      = 0;

protected:
  ~observer () = default;
};

inline std::atomic<observer *> subscriber;

/* Tell the observer of EVENT.  With no observer this costs one test, and any
   result is null.  */
template <typename Result, typename... Parameters, typename... Arguments>
Result
notify (Result (observer::*event) (Parameters...), Arguments &&...arguments)
{
  observer *listener = subscriber.load (std::memory_order_acquire);
  if (__builtin_expect (listener == nullptr, true))
    return Result ();
  return (listener->*event) (arguments...);
}

/* Tells of the start and the end of a call on a CPU, unless it is null.  */
class observed_run
{
public:
  explicit observed_run (observation::step *call) : m_call (call)
  {
    if (call)
      notify (&observer::started, *call, STARPU_GCC_CPU);
  }

  observed_run (const observed_run &) = delete;
  observed_run &operator= (const observed_run &) = delete;

  ~observed_run ()
  {
    if (m_call)
      notify (&observer::ended, *m_call);
  }

private:
  observation::step *m_call;
};

}

#endif
