/* What a thread knows while it runs a task, and tasks' exceptions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "task-context.h"

#include "distribution.h"
#include "entry.h"
#include "exits.h"
#include "surroundings.h"

#include <atomic>
#include <cxxabi.h>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <starpu.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

struct failure
{
  std::exception_ptr exception;
  const char *task = nullptr;
  site where{};
  uint64_t order = 0;
};

struct frame
{
  const starpu_gcc_implementation &implementation;
  site where;
  failure first_failure;
};

thread_local frame *innermost;

std::atomic<uint64_t> calls_so_far;
std::atomic<bool> all_run_in_order;

/* A thread is known by the order of its first call.  */
thread_local uint64_t own_thread_number;

struct host_state
{
  std::mutex mutex;
  std::set<uint64_t> live_threads;

  /* For each thread, that of its earliest call.  */
  std::map<uint64_t, failure> failures;
  std::atomic<bool> has_had_failure{ false };
};

host_state &host = *new host_state;

struct thread_life
{
  thread_life ()
  {
    std::lock_guard<std::mutex> guard (host.mutex);
    host.live_threads.insert (own_thread_number);
  }

  ~thread_life ()
  {
    /* A signal handler that exits may have interrupted a holder of the mutex.
     */
    if (is_halted () || own_entry.depth > 0)
      return;
    forget_side_effects (own_thread_number);
    std::lock_guard<std::mutex> guard (host.mutex);
    host.live_threads.erase (own_thread_number);
  }
};

void
keep_in (frame &task, const failure &failed)
{
  if (!task.first_failure.exception)
    task.first_failure = failed;
}

/* The exception that loses is destroyed once the mutex is free.  */
void
keep_for_host (failure failed, call_stamp stamp)
{
  failed.order = stamp.order ? stamp.order : calls_so_far + 1;
  std::lock_guard<std::mutex> guard (host.mutex);
  host.has_had_failure = true;
  failure &kept = host.failures[stamp.thread];
  if (!kept.exception || failed.order < kept.order)
    std::swap (kept, failed);
}

/* The earliest failure that is this thread's or no live one's, or with
   OF_ANY_THREAD the earliest of all.  The caller has the mutex.  */
auto
find_host_failure (bool of_any_thread)
{
  auto found = host.failures.end ();
  for (auto each = host.failures.begin (); each != host.failures.end (); ++each)
    if ((of_any_thread || each->first == own_thread_number
         || !host.live_threads.count (each->first))
        && (found == host.failures.end ()
            || each->second.order < found->second.order))
      found = each;
  return found;
}

/* The text lasts as long as THROWN does.  */
const char *
describe_exception (const std::exception_ptr &thrown)
{
  try
    {
      std::rethrow_exception (thrown);
    }
  catch (const std::exception &exception)
    {
      return exception.what ();
    }
  catch (...)
    {
      return "not a std::exception";
    }
}

failure
take (bool of_any_thread)
{
  if (innermost)
    return std::exchange (innermost->first_failure, {});
  if (!host.has_had_failure)
    return {};
  std::lock_guard<std::mutex> guard (host.mutex);
  auto found = find_host_failure (of_any_thread);
  if (found == host.failures.end ())
    return {};
  return std::move (host.failures.extract (found).mapped ());
}

}

bool
inside_task ()
{
  return innermost || is_halting_thread
         || all_run_in_order.load (std::memory_order_relaxed)
         || (starpu_is_initialized ()
             && (starpu_worker_get_id () >= 0 || starpu_task_get_current ()));
}

void
run_everything_in_order ()
{
  all_run_in_order = true;
}

bool
inside_our_task ()
{
  return innermost != nullptr;
}

starpu_gcc_target
current_target ()
{
  return innermost
             ? static_cast<starpu_gcc_target> (innermost->implementation.target)
             : STARPU_GCC_CPU;
}

void
refuse_exit_from_task ()
{
  if (innermost)
    fatal (innermost->where,
           "task '%s' calls exit (0), which the other ranks cannot follow; let "
           "it set a flag in a buffer, and exit after the 'wait'",
           innermost->implementation.task->name);
}

call_stamp
next_stamp ()
{
  uint64_t order = calls_so_far.load (std::memory_order_relaxed) + 1;
  calls_so_far.store (order, std::memory_order_relaxed);
  if (!own_thread_number)
    {
      own_thread_number = order;
      thread_local thread_life life;
      watch_for_exit ();
    }
  return { own_thread_number, order };
}

uint64_t
latest_order ()
{
  return calls_so_far;
}

uint64_t
this_thread_number ()
{
  return own_thread_number;
}

void
run_implementation (const starpu_gcc_implementation &implementation,
                    void *arguments, site where, call_stamp stamp)
{
  frame current{ implementation, where, {} };
  frame *outer = std::exchange (innermost, &current);
  try
    {
      program_scope outside_runtime;
      implementation.invoke (arguments);
    }
  catch (abi::__forced_unwind &)
    {
      fatal (where,
             "task '%s' ends the thread that it runs on; return from it "
             "instead",
             implementation.task->name);
    }
  catch (...)
    {
      keep_in (current,
               { std::current_exception (), implementation.task->name, where });
    }
  innermost = outer;
  if (!current.first_failure.exception)
    return;
  if (outer)
    keep_in (*outer, current.first_failure);
  else if (distributing)
    fatal (
        where,
        "task '%s' threw an exception (%s) on rank %d, and an exception cannot "
        "cross ranks; catch it in the task, and report it in a buffer",
        current.first_failure.task,
        describe_exception (current.first_failure.exception), this_rank ());
  else
    keep_for_host (std::move (current.first_failure), stamp);
}

bool
has_task_exception ()
{
  if (innermost)
    return innermost->first_failure.exception != nullptr;
  if (!host.has_had_failure)
    return false;
  std::lock_guard<std::mutex> guard (host.mutex);
  return find_host_failure (false) != host.failures.end ();
}

void
rethrow_task_exception ()
{
  if (std::exception_ptr exception = take (false).exception)
    std::rethrow_exception (exception);
}

void
refuse_pending_exception ()
{
  failure pending = take (true);
  if (!pending.exception)
    return;
  fatal (pending.where,
         "task '%s' threw an exception (%s) that is still pending at exit; "
         "catch it around a '#pragma starpu wait' in the calling thread",
         pending.task, describe_exception (pending.exception));
}

}
