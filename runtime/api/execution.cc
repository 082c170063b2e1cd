/* Running a deferred call, as a job of the executor or a task of StarPU.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

caller &
caller_of (const call &made)
{
  return *static_cast<caller *> (const_cast<void *> (made.owner));
}

/* Whether MADE may start threads of its own.  */
bool
may_use_threads (const call &made)
{
  return made.of_caller.openmp_threads > 1 || state.has_threaded_blas;
}

/* The share of the cores for each of so many BUSY threads.  */
int
free_cores (int busy)
{
  return state.cores.has_backlog ()
             ? 1
             : state.cores.worker_count () / std::max (busy, 1);
}

/* While this exists, the calling thread's instances of some thread-locals have
   the values of another thread's.  */
class lent_thread_locals
{
public:
  explicit lent_thread_locals (const access_list &originals)
  {
    for (const byte_access &each : originals)
      {
        void *own;
        each.region->locate (&own);
        if (own == each.range.pointer ())
          continue;
        m_kept.emplace_back (
            own, std::string (static_cast<char *> (own), each.range.size ()));
        memcpy (own, each.range.pointer (), each.range.size ());
      }
  }

  lent_thread_locals (const lent_thread_locals &) = delete;
  lent_thread_locals &operator= (const lent_thread_locals &) = delete;

  ~lent_thread_locals ()
  {
    for (auto each = m_kept.rbegin (); each != m_kept.rend (); ++each)
      memcpy (each->first, each->second.data (), each->second.size ());
  }

private:
  std::vector<std::pair<void *, std::string>> m_kept;
};

/* StarPU's callback.  */
void
end_task (void *argument)
{
  entry entered;
  auto &placed = static_cast<starpu_call &> (*placed_call::from (argument));
  call &ended = *placed.owner;
  if (ended.observed)
    notify (&observer::ended, *ended.observed);
  note_placed_end (placed);
  free_scratch (placed.scratch);
  ended.in_starpu.reset ();
  --state.bridge.own_tasks;
  ended.is_inserted_early ? ended.signal () : ended.finish ();
}

void
run_task (const starpu_gcc_implementation &implementation, starpu_call &placed,
          void *interfaces[])
{
  call &current = *placed.owner;
  if (implementation.target != STARPU_GCC_CPU)
    {
      note_placed_start (placed, implementation,
                         &state.devices.own_worker ().driver);
      placed.queued.emplace (current.definition->name, current.origin);
      current.run_on_device (implementation, interfaces);
      return note_placed_queued (placed);
    }

  note_placed_start (placed, implementation, nullptr);
  if (state.devices.has_several_rams)
    copy_replicas (placed.binding.handles, interfaces, false);

  float duration = current.run_on_cpu (
      implementation,
      may_use_threads (current) ? free_cores (starpu_task_nready ()) : 1);
  if (fastest_cpu_implementation (placed) == &implementation)
    current.estimate->add (duration, &implementation);
  if (state.devices.has_several_rams)
    copy_replicas (placed.binding.handles, interfaces, true);
}

}

void
keep_failure (failure failed, earliest_failure &box, uint64_t order)
{
  if (!failed.exception)
    return;
  if (state.ranks.is_active)
    fatal (
        failed.where,
        "task '%s' threw an exception (%s) on rank %d, and an exception cannot "
        "cross ranks; catch it in the task, and report it in a buffer",
        failed.task, failed.describe (), state.ranks.rank.load ());
  box.offer (std::move (failed), order);
}

starpu_call &
call::give_to_starpu ()
{
  in_starpu = std::make_unique<starpu_call> ();
  in_starpu->owner = this;
  in_starpu->task = &linked (*definition);
  return *in_starpu;
}

void
call::insert (starpu_task *gate)
{
  if (!in_starpu)
    give_to_starpu ();
  handle_list &handles = in_starpu->binding.handles;
  starpu_gcc_insertion insertion
      = { handles.data (),
          static_cast<int> (handles.size ()),
          in_starpu->priority,
          in_starpu->places.targets,
          static_cast<placed_call *> (in_starpu.get ()),
          sizeof (placed_call),
          end_task,
          gate ? &gate : nullptr,
          gate != nullptr,
          0 };
  ++state.bridge.own_tasks;
  definition->insert (&insertion);
  if (insertion.status != 0)
    fatal (origin,
           "no worker can run task '%s': StarPU refused it (%s); check its "
           "scheduler and worker settings",
           definition->name, strerror (-insertion.status));
}

/* True if the call is known to be short, and so is for the executor.  Similar
   calls may have been timed since this one was made, so look at the estimate
   again.  */
bool
call::is_known_short ()
{
  if (!implementation && !in_starpu
      && estimate->nanoseconds () < long_call (state.cores.worker_count ()))
    implementation = estimate->implementation ();
  return implementation != nullptr;
}

bool
call::start ()
{
  if (is_inserted_early)
    return true;
  /* Many calls may be ready before the first has been timed.  Once each worker
     has two, the choice for the rest is left until their turn comes.  */
  if (is_known_short ()
      || (!in_starpu && !estimate->implementation ()
          && ++estimate->untimed_calls > 2U * state.cores.worker_count ()))
    state.cores.submit (*this);
  else
    insert (nullptr);
  return false;
}

void
call::run ()
{
  if (!is_known_short ())
    return insert (nullptr);
  estimate->add (run_on_cpu (*implementation,
                             may_use_threads (*this)
                                 ? free_cores (state.cores.active_threads ())
                                 : 1));
  finish ();
}

/* Whether an earlier call has thrown, so that the sequential program would not
   have made this one.  */
bool
call::is_dropped ()
{
  return caller_of (*this).failed.order () < handle ().serial || is_cancelled;
}

float
call::run_on_cpu (const starpu_gcc_implementation &chosen, int threads)
{
  uint64_t order = handle ().serial;
  running_call_mark mark (order);
  float duration = estimate->nanoseconds ();
  if (!mark.may_run ())
    return duration;
  if (state.has_threaded_blas)
    threads > 1 && threads == state.cores.worker_count ()
        ? state.blas.restore ()
        : state.blas.limit ();

  auto work = [&] {
    observed_run timer (std::exchange (observed, nullptr));
    if (is_dropped ())
      return;
    lent_thread_locals lent (thread_locals);
    double start = clock_time ();
    failure failed = run_implementation (
        chosen, arguments.packed,
        native_sizes.empty () ? nullptr : native_sizes.data (), origin,
        STARPU_GCC_SHARED, relay);
    duration = std::max (static_cast<float> (clock_time () - start), 1.F);
    if (failed.exception)
      keep_failure (failed, caller_of (*this).failed, order);
  };
  caller *helping = task_graph::own_caller;
  if (helping)
    helping->running.store (order, std::memory_order_release);
  caller_of (*this).effects.run (of_caller, order, origin,
                                 std::max (threads, 1), std::ref (work));
  if (helping)
    helping->running.store (0, std::memory_order_release);
  destroy_objects (objects, chosen, origin);
  return duration;
}

failure
run_staged (const starpu_gcc_implementation &implementation, void *packed,
            const handle_binding &binding, void *interfaces[],
            std::vector<scratch_memory> &scratch, site where,
            starpu_gcc_relay *relay)
{
  device_worker &worker = state.devices.own_worker ();
  const starpu_gcc_task &task = *implementation.task;
  staging staged (worker, implementation, packed, binding, interfaces, scratch,
                  where);
  failure failed;
  if (implementation.generated)
    worker.run_generated (implementation, packed,
                          { binding.buffers.begin (), binding.buffers.end () },
                          where);
  else
    failed = run_implementation (implementation, packed, nullptr, where,
                                 STARPU_GCC_SHARED, relay);
  worker.driver.check_errors (task.name, where);
  staged.scatter ();
  return failed;
}

void
call::run_on_device (const starpu_gcc_implementation &chosen,
                     void *interfaces[])
{
  const handle_binding &binding = in_starpu->binding;
  if (observed)
    {
      for (bound_buffer used : binding.buffers)
        if (used.piece_count > 0)
          {
            /* Its first handle may begin before it.  */
            used.range.begin -= binding.pieces[used.first_piece].offset;
            notify (&observer::used_on_device, *observed, used);
          }
      notify (&observer::started, *observed, chosen.target);
    }
  if (!is_dropped ())
    keep_failure (run_staged (chosen, arguments.packed, binding, interfaces,
                              in_starpu->scratch, origin, relay),
                  caller_of (*this).failed, handle ().serial);
  destroy_objects (objects, chosen, origin);
}

}

using namespace starpu_gcc;

void
starpu_gcc_execute (const starpu_gcc_implementation *implementation,
                    void *buffers[], void *argument)
{
  entry entered;
  if (placed_call *placed = placed_call::from (argument))
    run_task (*implementation, static_cast<starpu_call &> (*placed), buffers);
  else
    run_direct_call (*implementation, buffers, argument);
}

void
starpu_gcc_note_threads ()
{
  if (caller *self = task_graph::own_caller)
    self->threads_started_by = self->running.load ();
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
    state.devices.own_worker ().driver.launch (
        *kernel, shape, { argument_count, arguments, argument_sizes });
}
