/* What a thread knows while it runs a task, and tasks' exceptions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "task-context.h"

#include <cxxabi.h>
#include <exception>
#include <mutex>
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
};

struct frame
{
  starpu_gcc_target target;
  failure first_failure;
};

thread_local frame *innermost;

std::mutex host_failure_mutex;
failure &host_failure = *new failure;

void
keep (const failure &failed)
{
  std::lock_guard<std::mutex> guard (host_failure_mutex);
  failure &first = innermost ? innermost->first_failure : host_failure;
  if (!first.exception)
    first = failed;
}

failure
take ()
{
  std::lock_guard<std::mutex> guard (host_failure_mutex);
  return std::exchange (innermost ? innermost->first_failure : host_failure,
                        {});
}

}

bool
inside_task ()
{
  return innermost
         || (starpu_is_initialized ()
             && (starpu_worker_get_id () >= 0 || starpu_task_get_current ()));
}

starpu_gcc_target
current_target ()
{
  return innermost ? innermost->target : STARPU_GCC_CPU;
}

void
run_implementation (const starpu_gcc_implementation &implementation,
                    void *arguments, site where)
{
  frame current{ static_cast<starpu_gcc_target> (implementation.target), {} };
  frame *outer = std::exchange (innermost, &current);
  try
    {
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
      keep ({ std::current_exception (), implementation.task->name, where });
    }
  innermost = outer;
  if (current.first_failure.exception)
    keep (current.first_failure);
}

void
rethrow_task_exception ()
{
  if (std::exception_ptr exception = take ().exception)
    std::rethrow_exception (exception);
}

void
refuse_pending_exception ()
{
  failure pending = take ();
  if (!pending.exception)
    return;
  const char *description = "not a std::exception";
  try
    {
      std::rethrow_exception (pending.exception);
    }
  catch (const std::exception &exception)
    {
      description = exception.what ();
    }
  catch (...)
    {
    }
  fatal (pending.where,
         "task '%s' threw an exception (%s) that is still pending at exit; "
         "catch it around a '#pragma starpu wait'",
         pending.task, description);
}

}
