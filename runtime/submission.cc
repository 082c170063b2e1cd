/* From a wrapper's call to what it gives starpu_task_insert.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"
#include "distribution.h"
#include "entry.h"
#include "execution.h"
#include "exits.h"
#include "batches.h"
#include "grain.h"
#include "host-step.h"
#include "idleness.h"
#include "in-caller.h"
#include "streaks.h"
#include "throttle.h"
#include "lifecycle.h"
#include "reduction.h"
#include "segments.h"
#include "targets.h"
#include "task-context.h"
#include "tasks.h"
#include "workers.h"

#include <utility>

namespace starpu_gcc
{

namespace
{

thread_local call_options next_call;

/* The call whose wrapper is inserting it.  That thread has the runtime's lock,
   so that the handles stay as they are.  */
struct insertion_state
{
  runtime_lock lock;
  call *current = nullptr;
  std::vector<private_reduction> reductions;
};

insertion_state &inserting = *new insertion_state;

/* Run a call now, on this thread and on the pointers that it has.  */
void
run_at_once (const starpu_gcc_task &definition, const linked_task &task,
             void *arguments, site where)
{
  int target = current_target ();
  const starpu_gcc_implementation *implementation = task.first[target];
  bool has_buffer = false;
  for (size_t i = 0; i < definition.parameter_count; i++)
    has_buffer |= definition.parameters[i]->kind == STARPU_GCC_BUFFER
                  || definition.parameters[i]->kind == STARPU_GCC_VECTOR;
  if (!implementation && !has_buffer)
    implementation = task.first[STARPU_GCC_CPU];
  if (!implementation)
    fatal (where,
           "task '%s' is called %s, where it runs at once, but it has no "
           "\"%s\" implementation; give it one, or call it %s",
           definition.name, exiting () ? "during exit" : "inside a task",
           target_name (target), exiting () ? "earlier" : "from the host");
  observation::cpu_timer timer (
      observation::on () ? observation::make_unordered_call (
          definition, where, inside_task () || !exiting ())
                         : nullptr);
  run_checked (*implementation, arguments, where);
}

/* The mode of a segment that one call uses in modes A and B.  */
starpu_data_access_mode
combine (starpu_data_access_mode a, starpu_data_access_mode b)
{
  return a == b ? a : STARPU_RW;
}

/* Wait until no other thread is itself running a call that one with BUFFERS
   must follow.  */
void
await_callers (runtime_lock &lock, const std::vector<buffer_argument> &buffers)
{
  auto conflicts = [] (const buffer_argument &buffer) {
    return conflicts_with_callers (buffer.range, buffer.mode != STARPU_R);
  };
  while (std::any_of (buffers.begin (), buffers.end (), conflicts))
    yield_to_callers (lock);
}

/* Cut and join segments to fit BUFFERS.  */
void
fit_segments (const std::vector<buffer_argument> &buffers)
{
  for (const buffer_argument &buffer : buffers)
    if (buffer.parameter->mode != STARPU_GCC_REDUCE)
      cover (buffer.range);
  /* Another buffer's boundary has just reset its count, so it stays.  */
  for (const buffer_argument &buffer : buffers)
    if (buffer.parameter->mode != STARPU_GCC_REDUCE)
      join_if_worthwhile (buffer.range,
                          buffer.mode == STARPU_W || buffer.mode == STARPU_RW);
}

/* List the handles of SUBMITTED, each once, and the pieces of its buffers.  */
void
bind_handles (call &submitted, bool may_use_device)
{
  static auto &used = *new std::vector<segment *>;
  used.clear ();
  bound_arguments &arguments = submitted.arguments;
  fit_segments (arguments.buffers);

  for (buffer_argument &buffer : arguments.buffers)
    {
      if (buffer.parameter->mode == STARPU_GCC_REDUCE)
        continue;

      buffer.first_piece = arguments.pieces.size ();
      segments.for_each_in (buffer.range, [&] (segment &part) {
        starpu_data_access_mode mode = buffer.mode;
        if (mode == STARPU_W && !buffer.range.contains (part.range))
          mode = STARPU_RW;
        unsigned &index = part.index_in_call;
        if (index < used.size () && used[index] == &part)
          submitted.handles[index].mode
              = combine (submitted.handles[index].mode, mode);
        else
          {
            index = used.size ();
            used.push_back (&part);
            submitted.handles.push_back ({ part.need_handle (), mode });
          }
        uintptr_t begin = std::max (buffer.range.begin, part.range.begin);
        uintptr_t end = std::min (buffer.range.end, part.range.end);
        arguments.pieces.push_back (
            { index, begin - part.range.begin, end - begin });
      });
      buffer.piece_count = arguments.pieces.size () - buffer.first_piece;
    }

  for (size_t i = 0; i < used.size (); i++)
    {
      starpu_data_access_mode mode = submitted.handles[i].mode;
      order_after_batches (used[i]->range, mode != STARPU_R);
      used[i]->add_use (submitted, mode, may_use_device);
    }
}

bool
has_parameter (const starpu_gcc_task &task, int starpu_gcc_parameter::*field,
               int value)
{
  return std::any_of (task.parameters, task.parameters + task.parameter_count,
                      [=] (auto *each) { return each->*field == value; });
}

/* Some schedulers index an array with it.  */
int
clamp_priority (int priority)
{
  if (priority == STARPU_DEFAULT_PRIO)
    return priority;
  int lowest = starpu_sched_get_min_priority ();
  int highest = starpu_sched_get_max_priority ();
  return lowest < highest ? std::clamp (priority, lowest, highest) : priority;
}

/* Deal with a call on this machine, or prepare it for starpu_task_insert.  */
starpu_gcc_insertion *
begin_local_call (starpu_gcc_task *definition, linked_task &task,
                  void *arguments, const int64_t *sizes,
                  const call_options &options)
{
  site where = options.where;
  if (take_short_call (*definition, task, arguments, sizes, options))
    return nullptr;

  if (in_forked_child ())
    enter_runtime (
        where,
        ("a call of task '" + std::string (definition->name) + "'").c_str ());

  /* A constructor is the user's code: it may call tasks, or throw.  */
  bound_arguments with_objects;
  bool has_objects = has_parameter (*definition, &starpu_gcc_parameter::kind,
                                    STARPU_GCC_OBJECT);
  if (has_objects)
    {
      with_objects.reset (*definition);
      memcpy (with_objects.packed, arguments, definition->arguments_size);
      with_objects.keep_objects ();
    }

  runtime_lock lock = enter_runtime (where, "a task call");
  if (!need_starpu (where))
    {
      lock.unlock ();
      run_at_once (*definition, task,
                   has_objects ? with_objects.packed : arguments, where);
      with_objects.destroy_objects ();
      return nullptr;
    }
  if (has_parameter (*definition, &starpu_gcc_parameter::mode,
                     STARPU_GCC_REDUCE))
    limit_private_memory (lock, where);

  limit_pending_memory (lock);
  sweep_segments ();

  call &submitted = call::create (where);
  charge (task_bytes + definition->arguments_size);
  submitted.task = &task;
  submitted.stamp = next_stamp ();
  submitted.caller = surroundings::of_this_thread ();
  if (has_objects)
    submitted.arguments = std::move (with_objects);
  else
    {
      submitted.arguments.reset (*definition);
      memcpy (submitted.arguments.packed, arguments,
              definition->arguments_size);
    }
  find_buffers (submitted.arguments, sizes, where);
  await_callers (lock, submitted.arguments.buffers);
  submitted.observed = observation::on ()
                           ? observation::make_call (submitted.arguments, where)
                           : nullptr;
  close_batch ();
  uint32_t targets
      = note_single_call (submitted, choose_targets (submitted, options));
  targets = place_call (submitted, task, targets);
  submitted.handles.clear ();
  bind_handles (submitted, targets != STARPU_CPU || has_several_rams ());
  privatize_reductions (submitted, inserting.reductions);

  submitted.link.target = &submitted;
  submitted.insertion = { submitted.handles.data (),
                          static_cast<int> (submitted.handles.size ()),
                          clamp_priority (options.priority),
                          targets,
                          &submitted.link,
                          sizeof submitted.link,
                          end_call };
  inserting.current = &submitted;
  inserting.lock = std::move (lock);
  /* It lasts until starpu_gcc_call_end.  */
  begin_entry ();
  return &submitted.insertion;
}

/* What starpu_gcc_call_begin does for a call that is not in a streak.  */
__attribute__ ((noinline)) starpu_gcc_insertion *
begin_call (starpu_gcc_task *definition, void *arguments, const int64_t *sizes,
            const call_options &options)
{
  stop_if_halted ();
  publish_to_sanitizer ();
  entry entered;
  site where = options.where;
  linked_task &task = linked (*definition);
  check_extents (*definition, sizes, where);
  if (options.in_task || inside_task ())
    {
      run_at_once (*definition, task, arguments, where);
      return nullptr;
    }
  if (!distributing || in_forked_child ())
    return begin_local_call (definition, task, arguments, sizes, options);

  runtime_lock lock = enter_runtime (where, "a task call");
  if (distribute_call (*definition, arguments, sizes, where))
    {
      lock.unlock ();
      if (auto *insertion
          = begin_local_call (definition, task, arguments, sizes, options))
        return insertion;
      lock.lock ();
    }
  finish_distributed_call (lock);
  return nullptr;
}

}

}

using namespace starpu_gcc;

void
starpu_gcc_call_site (const char *file, int line, int in_task)
{
  next_call = { { file, line }, in_task != 0 };
}

void
starpu_gcc_call_options (int priority, int target)
{
  next_call.priority = priority;
  next_call.target = target;
}

starpu_gcc_insertion *
starpu_gcc_call_begin (starpu_gcc_task *definition, void *arguments,
                       const int64_t *sizes)
{
  /* Field by field, as they have only just been stored so.  */
  site where
      = { std::exchange (next_call.where.file, nullptr), next_call.where.line };
  if (!where.file)
    where = { definition->file, definition->line };
  int priority = std::exchange (next_call.priority, STARPU_DEFAULT_PRIO);
  int target = std::exchange (next_call.target, STARPU_GCC_ANY_TARGET);
  bool in_task = std::exchange (next_call.in_task, false);

  if (!in_task && target == STARPU_GCC_ANY_TARGET && !inside_our_task ()
      && !is_halted ())
    {
      own_entry.is_on_fast_path = true;
      bool has_run = run_in_streak (*definition, arguments, sizes, where);
      own_entry.is_on_fast_path = false;
      if (has_run)
        return nullptr;
    }
  return begin_call (definition, arguments, sizes,
                     { where, in_task, priority, target });
}

void
starpu_gcc_call_end (starpu_gcc_insertion *, int status)
{
  entry entered;
  end_entry ();
  runtime_lock lock = std::move (inserting.lock);
  call &submitted = *inserting.current;
  if (status != 0)
    fatal (submitted.origin,
           "no worker can run task '%s': StarPU refused it (%s); check its "
           "scheduler and worker settings",
           submitted.arguments.task->name, strerror (-status));
  if (!inserting.reductions.empty ())
    submit_merges (submitted, inserting.reductions);
  wake_workers ();
  if (distributing)
    finish_distributed_call (lock);
}
