/* The object that owns the runtime's state, and what its entry points share.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_API_RUNTIME_H
#define STARPU_GCC_RUNTIME_API_RUNTIME_H

#include "api/call.h"
#include "memory/reductions.h"
#include "observation/run-observer.h"
#include "process/guarded-code.h"
#include "ranks/distribution.h"
#include "nesting/family.h"

#include <random>

namespace starpu_gcc
{

/* What STARPU_GCC_GRAIN says.  */
enum class grain_setting
{
  off,
  on,
  random,
  late
};

/* Frees a heap block once the calls that use it have ended.  */
struct deferred_free final : node
{
  void *block = nullptr;

  bool
  start () override
  {
    free (block);
    return true;
  }
};

/* Unless a member says otherwise, it needs the lock, which is
   `graph.mutex'.  */
struct runtime
{
  runtime ();

  task_table tasks;
  registration_map registrations;
  guarded_code guarded;
  executor cores{ STARPU_MAXCPUS };
  starpu_hooks hooks{ cores };
  task_graph graph{ cores };
  starpu_bridge bridge{ graph };
  segment_map segments{ graph, bridge, registrations };
  reductions reduced{ graph, cores, bridge, segments };
  device_set devices;
  placement placer;
  distribution ranks{ graph, hooks, bridge, segments, registrations };
  observation::run_observer observing;

  node_pool<call> calls;
  node_pool<hold> holds;
  node_pool<node> grants;
  node_pool<result_node> results;
  node_pool<deferred_free> frees;
  /* These three need no lock.  UNOWNED_FAILURE is for exceptions from calls
     that have no `caller' record.  */
  earliest_failure unowned_failure;
  std::atomic<int64_t> time_without_workers{ 0 };
  blas_threads blas;

  /* The copy of `guarded' that guards inside tasks use, and its mutex.  */
  guarded_code nested_code;
  std::mutex nested_code_mutex;

  /* The next members describe the StarPU that the runtime uses, while
     IS_ATTACHED is set.  */
  bool is_attached = false;
  bool is_started_by_us = false;
  grain_setting grain = grain_setting::off;
  std::minstd_rand chance;
  /* True if workers may submit tasks.  They may not under
     STARPU_LIMIT_MAX_SUBMITTED_TASKS, as StarPU aborts if a worker reaches that
     limit.  */
  bool workers_may_submit = true;
  bool has_threaded_blas = false;
  /* The line that first needed StarPU.  FIRST_FILE is a copy of the file's
     name, since the library that holds the original may be closed.  */
  site first_use{};
  std::string first_file;
  /* How many `initialize' pragmas have had no `shutdown'.  */
  int nesting = 0;

  /* Once `initialize distributed' has been seen.  */
  network *joined_network = nullptr;
  job_place own_place;
  bool is_distributed = false;

  /* Whether our exit handler has begun, and has stopped StarPU for good.  */
  bool is_exiting = false;
  bool has_exited = false;
  /* Whether this process is a fork of one in which StarPU ran, whose workers it
     does not have.  This needs no lock.  */
  std::atomic<bool> is_forked{ false };
};

/* It is never destroyed: tasks may be called from other libraries'
   destructors.  */
extern runtime &state;

/* lifecycle.cc */

/* Take the lock for WHAT, at WHERE.  Call this inside an entry.  If the
   program has stopped StarPU, what we had in it is forgotten.  */
runtime_lock enter_runtime (site where, const char *what);

/* Start StarPU for WHERE unless it runs.  The result is false only if it cannot
   start, or has been stopped for good as the program exits.  */
bool need_starpu (site where);

/* Start StarPU for the loop at WHERE if that pays: that is, if the loop's
   EXPECTED time plus the time already spent without workers is long enough.
   Return true if there are now workers.  */
bool start_workers_for (float expected, site where);
/* Add TIME to the work that has been done before StarPU's start.  */
void note_time_without_workers (double time);
/* True if it may still pay to run the call at WHERE without starting
   StarPU.  */
bool can_put_off_start (site where);

/* Stop sharing calls among ranks, for WHAT at WHERE.  Values that have an owner
   stay on that rank, unless WITH_OWNED is set.  */
void leave_ranks (runtime_lock &lock, bool with_owned, site where,
                  const char *what);
/* Finish all calls and detach from StarPU.  Shut it down if we started it.  */
void stop_using_starpu (runtime_lock &lock, site where, const char *what);

/* process-hooks.cc */

/* What to do at exit, about StarPU and about MPI.  */
void stop_at_exit (int status, void *);
void leave_job_at_exit (int status, void *);

/* startup.cc */

/* Start StarPU with our defaults.  The result is false if it cannot start, for
   want of any room on disk, and the program can do without it.  */
bool start_starpu (site where);

/* registrations.cc */

/* The bytes of COUNT elements at POINTER, given to PRAGMA at WHERE.  */
byte_range checked_elements (site where, const char *pragma,
                             const void *pointer, int64_t count,
                             size_t element_size);

/* The registration that POINTER, given to PRAGMA at WHERE, lies in.  The result
   is null if that is an empty one.  */
registration *find_registration (site where, const char *pragma,
                                 const volatile void *pointer);

/* Release, wait for and forget the registrations inside RANGE, whose life ends
   as WHAT at WHERE says.  */
void end_registrations (runtime_lock &lock, byte_range range, site where,
                        const char *what);

/* holds.cc */

/* End every acquire of HELD.  */
void release_all (registration &held);

/* waits.cc */

/* Wait for all the work that any thread has submitted so far, and bring the
   values of unregistered memory home.  wait_for_unblocked skips the calls that
   an acquire blocks.  */
void wait_for_all (runtime_lock &lock, site where, const char *what);
void wait_for_unblocked (runtime_lock &lock, site where, const char *what);

/* Tell the grain policy that this thread is about to wait for RANGE.  */
void begin_wait (byte_range range);
/* This thread has waited for the CALLS of RANGE.  Give it their side effects,
   and tell the observer.  */
void note_wait (byte_range range, awaited calls, site where, const char *what);

/* After a wait, give this thread the floating-point flags that its calls
   raised, and if WITH_ERRNO their errno.  Restore BLAS's threads if no call is
   pending.  */
void receive_side_effects (bool with_errno);

/* guards.cc */

/* Recompute this thread's starpu_gcc_pending, so that its guards stop calling
   the runtime once nothing is pending.  */
void update_guard_flag ();

/* Whether this thread, which has made calls, could read RANGE without waiting.
   This needs no lock.  */
bool can_read_at_once (byte_range range);

/* A wrapper, which is at WRAPPER and returns to CALLER unless that is null, has
   made the call at WHERE.  If either lacks guards, finish the thread's calls.
   The result tells whether that was so.  This needs no lock.  */
bool finish_if_unguarded (const void *wrapper, const void *caller,
                          const char *task, site where);

/* nested-guards.cc */

/* Whether CODE is guarded, for a task whose thread has CACHE.  */
bool has_guards (guard_cache &cache, uintptr_t code);

/* nested-calls.cc */

/* Make a call from a task on a CPU.  The wrapper is at WRAPPER, and returns to
   CALLER.  */
void make_nested_call (const starpu_gcc_task &definition, void *packed,
                       const int64_t *sizes, site where,
                       const call_options &options, const void *wrapper,
                       const void *caller);

/* results.cc */

/* Allocate storage for the result of DEFERRED, this thread's latest call, which
   starpu_gcc_deliver will give a destination.  */
void expect_result (call &deferred);

/* Wait for the result of this thread's call at WHERE.  CALL is its handle if it
   was deferred, and otherwise empty.  Call this outside an entry.  */
void await_result (completion call, bool can_throw, site where);

/* Drop the result of this thread's latest call, because an exception is being
   thrown before its delivery.  */
void forget_result ();

/* Add this thread's variables that only pending results use to FOUND.  */
void find_private_results (std::vector<byte_range> &found);

/* footprints.cc */

/* Make FOUND the regions of a call of TASK with PACKED arguments, by its narrow
   lister unless it IS_WIDE.  Call this outside an entry, as it may wait.  */
void list_regions (region_list &found, const starpu_gcc_task &task,
                   void *packed, bool is_wide);

/* exceptions.cc; these need no lock.  */

/* Find the earliest failure that this thread may rethrow now, or if
   OF_ANY_THREAD the earliest of any thread.  Return its holder, or null.  */
earliest_failure *find_failure (bool of_any_thread);

/* Rethrow the earliest exception that this thread may rethrow at WHERE, if
   there is one.  Call this outside an entry.  */
void rethrow_task_exception (site where);

}

#endif
