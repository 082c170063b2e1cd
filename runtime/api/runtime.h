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
  /* These need no lock.  The first is for calls that no thread made.  */
  earliest_failure unowned_failure;
  std::atomic<int64_t> time_without_workers{ 0 };
  blas_threads blas;

  /* What tasks' guards have in place of `guarded', and its own lock.  */
  guarded_code nested_code;
  std::mutex nested_code_mutex;

  /* The rest describes the StarPU that we use, if we are ATTACHED to one.  */
  bool is_attached = false;
  bool is_started_by_us = false;
  grain_setting grain = grain_setting::off;
  std::minstd_rand chance;
  /* Whether workers may submit tasks.  StarPU aborts if one that does so meets
     STARPU_LIMIT_MAX_SUBMITTED_TASKS.  */
  bool workers_may_submit = true;
  bool has_threaded_blas = false;
  /* Where we first needed it.  The name is a copy, as a library may be
     closed.  */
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

/* Start StarPU for the loop at WHERE, if that pays: if the loop is EXPECTED to
   take long, or others have taken some TIME already.  The result tells whether
   there are workers now.  */
bool start_workers_for (float expected, site where);
void note_time_without_workers (double time);
/* Whether it may still pay to do without them.  */
bool can_put_off_start (site where);

/* End the sharing of calls among ranks, or our use of StarPU, as WHAT at WHERE
   asks.  Values that have an owner stay there, unless WITH_OWNED.  */
void leave_ranks (runtime_lock &lock, bool with_owned, site where,
                  const char *what);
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

/* Wait for all that any thread has submitted so far, or for what is not behind
   an acquire, and put the value of unregistered memory in place.  */
void wait_for_all (runtime_lock &lock, site where, const char *what);
void wait_for_unblocked (runtime_lock &lock, site where, const char *what);

/* This thread is about to wait for the CALLS of RANGE; or has done so, and gets
   their side effects.  */
void begin_wait (byte_range range);
void note_wait (byte_range range, awaited calls, site where, const char *what);

/* This thread has waited: give it what its calls have changed of its state,
   errno only WITH_ERRNO, and give BLAS its threads if nothing runs any
   more.  */
void receive_side_effects (bool with_errno);

/* guards.cc */

/* Let this thread's guards stop calling us if they have nothing to find.  */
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

/* This thread has deferred CALL, whose result is expected.  Give that
   storage.  */
void expect_result (call &deferred);

/* Wait for the result of its call at WHERE, which is CALL if it has been
   deferred.  Call this outside an entry.  */
void await_result (completion call, bool can_throw, site where);

/* An exception comes between this thread's latest call and the delivery of its
   result.  */
void forget_result ();

/* Add this thread's variables that only pending results use to FOUND.  */
void find_private_results (std::vector<byte_range> &found);

/* footprints.cc */

/* Make FOUND the regions of a call of TASK with PACKED arguments, by its narrow
   lister unless it IS_WIDE.  Call this outside an entry, as it may wait.  */
void list_regions (region_list &found, const starpu_gcc_task &task,
                   void *packed, bool is_wide);

/* exceptions.cc; these need no lock.  */

/* Where the failure of the earliest call is that this thread may rethrow now,
   or if OF_ANY_THREAD that any has; or null.  */
earliest_failure *find_failure (bool of_any_thread);

/* Rethrow that one, for WHERE, if there is one.  Call this outside an
   entry.  */
void rethrow_task_exception (site where);

}

#endif
