/* Running a task's code, and keeping the exceptions that leave it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/frames.h"

#include "process/entry.h"
#include "tasks/arguments.h"
#include "tasks/table.h"

#include <cxxabi.h>

namespace starpu_gcc
{

namespace
{

/* Call the native code of IMPLEMENTATION, through RELAY unless that is null.
   The result is whether it has run.  */
bool
try_native (const starpu_gcc_implementation &implementation, void *packed,
            const int64_t *sizes, starpu_gcc_relay *relay)
{
  int has_run = 0;
  auto run = [&] { implementation.native (packed, sizes, &has_run); };
  if (relay)
    relay ([] (void *work) { (*static_cast<decltype (run) *> (work)) (); },
           &run);
  else
    run ();
  return has_run;
}

/* Call INVOKE, and check that it leaves the vectors of TASK where they are.  */
void
invoke_with_vectors (const starpu_gcc_task &task, void (*invoke) (void *),
                     void *packed, site where, starpu_gcc_relay *relay)
{
  void *before
      = memcpy (alloca (task.arguments_size), packed, task.arguments_size);
  auto check = [&] {
    for (size_t i = 0; i < task.parameter_count; i++)
      if (const starpu_gcc_parameter &each = *task.parameters[i];
          each.kind == STARPU_GCC_VECTOR
          && (get_pointer (packed, each, 0) != get_pointer (before, each, 0)
              || get_pointer (packed, each, 1)
                     != get_pointer (before, each, 1)))
        fatal (where,
               "task '%s' resized or replaced its vector parameter '%s'; size "
               "the vector before the call, and only change its elements",
               task.name, each.name);
  };
  try
    {
      relay ? relay (invoke, packed) : invoke (packed);
    }
  catch (...)
    {
      check ();
      throw;
    }
  check ();
}

}

const char *
failure::describe () const
{
  try
    {
      std::rethrow_exception (exception);
    }
  catch (const std::exception &thrown)
    {
      return thrown.what ();
    }
  catch (...)
    {
      return "not a std::exception";
    }
}

int
current_target ()
{
  frame *running = own_thread.innermost;
  return running ? running->implementation.target : STARPU_GCC_CPU;
}

failure
run_implementation (const starpu_gcc_implementation &implementation,
                    void *packed, const int64_t *sizes, site where,
                    starpu_gcc_order order, starpu_gcc_relay *relay)
{
  const starpu_gcc_task &task = *implementation.task;
  frame current{ implementation, where, {}, order };
  unsigned char outer_order = set_order (order);
  auto *invoke = order != STARPU_GCC_SHARED && implementation.invoke_clone
                     ? implementation.invoke_clone
                     : implementation.invoke;
  frame *outer = std::exchange (own_thread.innermost, &current);
  try
    {
      program_scope outside_runtime;
      bool has_run = implementation.native && sizes
                     && try_native (implementation, packed, sizes, relay);
      if (!has_run && linked (task).has_vector)
        invoke_with_vectors (task, invoke, packed, where, relay);
      else if (!has_run)
        relay ? relay (invoke, packed) : invoke (packed);
    }
  catch (abi::__forced_unwind &)
    {
      fatal (where,
             "task '%s' ends the thread that it runs on; return from it "
             "instead",
             task.name);
    }
  catch (...)
    {
      if (!current.first_failure.exception)
        current.first_failure = { std::current_exception (), task.name, where };
    }
  if (current.children)
    if (failure earlier = current.children->close (); earlier.exception)
      current.first_failure = std::move (earlier);
  own_thread.innermost = outer;
  set_order (outer_order);
  return std::move (current.first_failure);
}

void
destroy_objects (std::unique_ptr<kept_objects> &objects,
                 const starpu_gcc_implementation &chosen, site where)
{
  if (!objects)
    return;
  side_frame current (chosen, where);
  program_scope outside_runtime;
  objects.reset ();
}

/* The discarded exception is left in FAILED, so that its destructor runs after
   the mutex is unlocked.  */
void
earliest_failure::offer (failure failed, uint64_t order)
{
  std::lock_guard<std::mutex> guard (m_mutex);
  if (order >= m_order)
    return;
  std::swap (m_kept, failed);
  m_order = order;
}

failure
earliest_failure::take ()
{
  std::lock_guard<std::mutex> guard (m_mutex);
  m_order = none;
  return std::exchange (m_kept, {});
}

}
