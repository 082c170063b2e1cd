/* Running a call on a worker.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "execution.h"

#include "batches.h"
#include "call.h"
#include "clock.h"
#include "grain.h"
#include "devices.h"
#include "direct-calls.h"
#include "generated.h"
#include "idleness.h"
#include "staging.h"
#include "task-context.h"
#include "workers.h"

#include <utility>

namespace starpu_gcc
{

namespace
{

void
free_scratch (bound_arguments &arguments)
{
  for (const scratch_memory &memory : arguments.scratch)
    if (memory.allocator)
      memory.allocator->deallocate (memory.address);
    else
      starpu_free_on_node (memory.node, memory.address, memory.size);
  arguments.scratch.clear ();
}

void
run_on_device (const starpu_gcc_implementation &implementation,
               bound_arguments &arguments, void *interfaces[], site where,
               call_stamp stamp = {})
{
  device &worker = device_for (implementation.target);
  staging staged (worker, arguments, interfaces, where);
  if (implementation.generated)
    run_generated (implementation, arguments, where);
  else
    run_checked (implementation, arguments.packed, where, stamp);
  worker.check_errors (arguments.task->name, where);
  staged.scatter ();
}

void
run_our_call (const starpu_gcc_implementation &implementation, call &current,
              void *interfaces[])
{
  bound_arguments &arguments = current.arguments;
  note_placed_start (current, implementation);
  if (implementation.target != STARPU_GCC_CPU)
    {
      if (current.observed)
        observation::start_on_device (*current.observed, implementation.target,
                                      arguments);
      run_on_device (implementation, arguments, interfaces, current.origin,
                     current.stamp);
    }
  else
    {
      observation::cpu_timer timer (std::exchange (current.observed, nullptr));
      bool on_copies = has_several_rams ();
      if (on_copies)
        copy_replicas_home (current, interfaces);
      ticks start = read_ticks ();
      run_deferred (implementation, arguments.packed, current.origin,
                    current.stamp, current.caller);
      note_duration (current, implementation, nanoseconds_since (start));
      if (on_copies)
        update_replicas (current, interfaces);
    }
  arguments.destroy_objects ();
}

void
run_direct_call (const starpu_gcc_implementation &implementation,
                 void *interfaces[], const void *values)
{
  const starpu_gcc_task &task = *implementation.task;
  site where{ task.file, task.line };
  bound_arguments arguments;
  bind_direct_call (arguments, task, interfaces, values);
  observation::step *observed
      = observation::on ()
            ? observation::make_unordered_call (task, where, false)
            : nullptr;
  if (observed)
    observation::start_call (*observed, implementation.target);
  if (implementation.target == STARPU_GCC_CPU)
    run_checked (implementation, arguments.packed, where);
  else
    {
      run_on_device (implementation, arguments, interfaces, where);
      /* The task's callback is the program's, so there is no later chance.  */
      if (!arguments.scratch.empty () || observed)
        device_for (implementation.target).synchronize ();
      free_scratch (arguments);
    }
  if (observed)
    observation::end_call (*observed);
}

}

void
run_checked (const starpu_gcc_implementation &implementation, void *packed,
             site where, call_stamp stamp)
{
  struct vector_bounds
  {
    const starpu_gcc_parameter *parameter;
    const char *begin;
    const char *end;
  };
  const starpu_gcc_task &task = *implementation.task;
  std::vector<vector_bounds> vectors;
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter *each = task.parameters[i];
        each->kind == STARPU_GCC_VECTOR)
      vectors.push_back ({ each, get_pointer (packed, *each, 0),
                           get_pointer (packed, *each, 1) });

  run_implementation (implementation, packed, where, stamp);

  for (const vector_bounds &before : vectors)
    if (get_pointer (packed, *before.parameter, 0) != before.begin
        || get_pointer (packed, *before.parameter, 1) != before.end)
      fatal (where,
             "task '%s' resized or replaced its vector parameter '%s'; size "
             "the vector before the call, and only change its elements",
             task.name, before.parameter->name);
}

void
end_call (void *link)
{
  call &ended = *static_cast<call_link *> (link)->target;
  if (ended.observed)
    observation::end_call (*ended.observed);
  note_placed_end (ended);
  free_scratch (ended.arguments);
  ended.finish ();
  resume_batches ();
  wake_other_workers ();
}

}

using namespace starpu_gcc;

void
starpu_gcc_execute (const starpu_gcc_implementation *implementation,
                    void *buffers[], void *argument)
{
  note_work ();
  if (argument && *static_cast<int *> (argument) == call_link::our_mark)
    run_our_call (*implementation, *static_cast<call_link *> (argument)->target,
                  buffers);
  else
    run_direct_call (*implementation, buffers, argument);
}

void
starpu_gcc_launch (const starpu_gcc_kernel *kernel, int dimensions,
                   const int64_t *global, const int64_t *local,
                   int argument_count, void **arguments,
                   const size_t *argument_sizes)
{
  site where{ kernel->file, kernel->line };
  int target = kernel->program->target;
  if (!kernel->program->generated && current_target () != target)
    fatal (where,
           "kernel '%s' is launched outside a \"%s\" worker; call the task, "
           "not its implementation",
           kernel->name, target_name (target));

  launch_shape shape{ dimensions, { 1, 1, 1 }, { 1, 1, 1 }, local != nullptr };
  bool empty = false;
  for (int i = 0; i < dimensions; i++)
    {
      if (global[i] < 0 || (local && local[i] <= 0))
        fatal (where,
               "kernel '%s' is launched with a %s; check the values that it "
               "is computed from",
               kernel->name,
               global[i] < 0 ? "negative 'global' size"
                             : "'local' size that is not positive");
      shape.local[i] = local ? local[i] : 1;
      shape.global[i]
          = (global[i] + shape.local[i] - 1) / shape.local[i] * shape.local[i];
      empty |= global[i] == 0;
    }
  if (!empty)
    device_for (target).launch (*kernel, shape,
                                { argument_count, arguments, argument_sizes });
}
