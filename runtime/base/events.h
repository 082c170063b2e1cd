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
  /* As `users', but the object's life ends, so later uses of its address are
     unrelated.  */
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

  /* A call is made outside the dependency graph.  If IS_INNER, a task made it.
     Otherwise it is made during exit, or the program gave it to StarPU
     directly.  */
  virtual step *unordered_call_made (const starpu_gcc_task &task, site where,
                                     bool is_inner)
      = 0;

  /* A nested call is about to run on this thread.  IS_IDLE says that the thread
     had nothing else to do.  */
  virtual step *nested_call_made (const starpu_gcc_task &task, site where,
                                  bool is_idle)
      = 0;

  /* A task makes CALL while its previous nested call is pending.  That call is
     of task EARLIER, and has the accesses USES.  */
  virtual void sibling_made (const footprint &call,
                             const starpu_gcc_task &earlier,
                             const access_list &uses)
      = 0;

  /* This thread's task has waited so many NANOSECONDS for its nested calls,
     with none that it could run.  */
  virtual void task_idled (double nanoseconds) = 0;

  /* CALL cannot run on a device, for REASON.  */
  virtual void fell_back (step &call, std::string_view reason) = 0;

  /* The thread that runs CALL sends these three events.  On a device,
     used_on_device names the bytes that the call has there, and the call ends
     when its kernels do.  */
  virtual void used_on_device (step &call, const byte_access &used) = 0;
  virtual void started (step &call, int target) = 0;
  virtual void ended (step &call) = 0;

  /* The time that this worker has spent on its call so far went into building a
     device program.  */
  virtual void program_built () = 0;

  /* The wait at WHERE has lasted SECONDS so far.  A later event with 0 seconds
     means that the wait is over.  */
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

  /* All ranks see a message, which is sent for TASK unless that is null.  The
     receiving rank gets a step, and reports when the message has arrived.  */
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

/* Reports the start and the end of a call on a CPU.  It does nothing if the
   call's step is null.  */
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
