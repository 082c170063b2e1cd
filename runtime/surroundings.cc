/* What a task has of its caller's thread, wherever it runs.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "surroundings.h"

#include "entry.h"
#include "execution.h"
#include "exits.h"
#include "stacks.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <starpu.h>
#include <utility>

/* These are null in a program with no OpenMP.  */
extern "C" __attribute__ ((weak, visibility ("default"))) int
omp_get_max_threads ();
extern "C" __attribute__ ((weak, visibility ("default"))) void
omp_set_num_threads (int);

namespace starpu_gcc
{

namespace
{

/* What one thread's deferred calls have done to the state of a thread.  */
struct side_effects
{
  int flags = 0;
  /* The errno of the latest call that set one, and that call's order.  */
  int error = 0;
  uint64_t error_order = 0;
};

struct kept_side_effects
{
  std::mutex mutex;
  std::map<uint64_t, side_effects> by_thread;
  /* For a look without the mutex.  */
  std::atomic<bool> has_any{ false };
};

kept_side_effects &kept_effects = *new kept_side_effects;

void
keep_side_effects (call_stamp stamp, int flags, int error)
{
  std::lock_guard<std::mutex> guard (kept_effects.mutex);
  side_effects &kept = kept_effects.by_thread[stamp.thread];
  kept.flags |= flags;
  if (error != 0 && stamp.order >= kept.error_order)
    kept = { kept.flags, error, stamp.order };
  kept_effects.has_any = true;
}

side_effects
take_side_effects (uint64_t thread)
{
  if (!kept_effects.has_any)
    return {};
  std::lock_guard<std::mutex> guard (kept_effects.mutex);
  auto found = kept_effects.by_thread.extract (thread);
  kept_effects.has_any = !kept_effects.by_thread.empty ();
  return found ? found.mapped () : side_effects ();
}

/* The workers that have no task are shared among those that have.  */
int
openmp_share (int wanted)
{
  int workers = static_cast<int> (starpu_cpu_worker_get_count ());
  return std::clamp (workers / std::max (starpu_task_nready (), 1), 1, wanted);
}

/* Gives this thread the surroundings of another, for as long as it lives.  Its
   own may matter afterwards, since a host thread helps with others' calls.  */
class adoption
{
public:
  explicit adoption (const surroundings &caller)
      : m_own (surroundings::of_this_thread ()), m_caller (caller)
  {
    if (m_own.flags & ~caller.flags)
      feclearexcept (FE_ALL_EXCEPT);
    if (memcmp (&m_own.modes, &caller.modes, sizeof caller.modes) != 0)
      fesetmode (&caller.modes);
    uselocale (caller.locale);
    if (caller.openmp_threads > 0)
      omp_set_num_threads (openmp_share (caller.openmp_threads));
  }

  adoption (const adoption &) = delete;
  adoption &operator= (const adoption &) = delete;

  ~adoption ()
  {
    surroundings now = surroundings::of_this_thread ();
    if (now.flags != m_own.flags)
      {
        feclearexcept (FE_ALL_EXCEPT);
        fesetexcept (m_own.flags);
      }
    if (memcmp (&now.modes, &m_own.modes, sizeof now.modes) != 0)
      fesetmode (&m_own.modes);
    uselocale (m_own.locale);
    if (m_caller.openmp_threads > 0)
      omp_set_num_threads (m_own.openmp_threads);
  }

private:
  surroundings m_own;
  const surroundings &m_caller;
};

}

surroundings
surroundings::of_this_thread ()
{
  surroundings result{ {},
                       uselocale (nullptr),
                       own_stack_size (),
                       fetestexcept (FE_ALL_EXCEPT),
                       omp_get_max_threads ? omp_get_max_threads () : 0 };
  fegetmode (&result.modes);
  return result;
}

void
run_deferred (const starpu_gcc_implementation &implementation, void *packed,
              site where, call_stamp stamp, const surroundings &caller)
{
  running_call_mark mark (stamp.order);
  if (!mark.may_run ())
    return;
  int flags;
  int error;
  auto run = [&] {
    adoption adopted (caller);
    int own_error = exchange_program_errno (0);
    run_checked (implementation, packed, where, stamp);
    error = exchange_program_errno (own_error);
    flags = fetestexcept (FE_ALL_EXCEPT) & ~caller.flags;
  };
  if (caller.stack_size <= own_stack_size ())
    run ();
  else
    run_with_stack (caller.stack_size, where, run);
  if (flags != 0 || error != 0)
    keep_side_effects (stamp, flags, error);
}

void
receive_side_effects ()
{
  side_effects kept = take_side_effects (this_thread_number ());
  if (kept.flags != 0)
    fesetexcept (kept.flags);
  if (kept.error != 0)
    exchange_program_errno (kept.error);
}

void
forget_side_effects (uint64_t thread)
{
  take_side_effects (thread);
}

}
