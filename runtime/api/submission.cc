/* From a wrapper's call to one of three routes: here, the executor or StarPU.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"
#include "checking/scopes.h"
#include "process/stacks.h"

#include <climits>

namespace starpu_gcc
{

namespace
{

/* A call longer than this goes to StarPU if a device might run it faster.  The
   same limit applies on several ranks, where the caller should go on to post
   later calls' transfers.  */
constexpr float long_call_for_device = 3 * cost_of_starpu_task;

/* A call with a priority goes to StarPU if it is longer than this, since the
   executor ignores priorities.  */
constexpr float long_call_with_priority = 20 * cost_of_starpu_task;

thread_local call_options next_call;

/* True if this thread's calls cannot be deferred.  A thread that has a `caller'
   record is neither a worker nor started by one, so it skips the slower
   tests.  */
bool
must_run_at_once ()
{
  return own_thread.innermost || own_thread.depth > 0
         || ((!task_graph::own_caller || is_halted ()
              || all_run_in_order.load (std::memory_order_relaxed))
             && (inside_task ()
                 || (!task_graph::own_caller && has_worker_signal_mask ())));
}

/* Run a call now, on this thread and on the pointers that it has.  */
void
run_at_once (const starpu_gcc_task &definition, void *packed,
             const int64_t *sizes, site where)
{
  const linked_task &task = linked (definition);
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
           definition.name, state.has_exited ? "during exit" : "inside a task",
           target_name (target),
           state.has_exited ? "earlier" : "from the host");
  observed_run timer (notify (&observer::unordered_call_made, definition, where,
                              own_thread.innermost || !state.has_exited));
  failure failed = run_implementation (*implementation, packed, sizes, where);
  if (frame *outer = own_thread.innermost; !outer)
    keep_failure (failed, state.unowned_failure, earliest_failure::none - 1);
  else if (!outer->first_failure.exception)
    outer->first_failure = failed;
}

/* Fill in MADE, which is a call that runs at once, given its parameters' SIZES.
   It takes the lock if it IS_SUBJECT_TO_REGISTRATIONS.  Call this outside an
   entry.  */
void
decode_alone (footprint &made, const int64_t *sizes,
              bool is_subject_to_registrations)
{
  static const auto &none = *new registration_map;
  for (bool is_wide : { false, true })
    {
      if (made.task->narrow_footprint)
        list_regions (made.regions, *made.task, made.packed, is_wide);
      entry entered;
      runtime_lock lock = is_subject_to_registrations
                              ? runtime_lock (state.graph.mutex)
                              : runtime_lock ();
      if (made.decode (sizes, lock ? state.registrations : none))
        return;
    }
}

/* Run a call now that nothing orders, with its native code if it has any.  Call
   this outside an entry.  */
void
run_unordered (const starpu_gcc_task &definition, void *packed,
               const int64_t *sizes, site where)
{
  if (!definition.narrow_footprint || !linked (definition).is_native
      || current_target () != STARPU_GCC_CPU)
    {
      entry entered;
      check_extents (definition, sizes, where);
      return run_at_once (definition, packed,
                          definition.narrow_footprint ? nullptr : sizes, where);
    }
  footprint made;
  made.task = &definition;
  made.packed = packed;
  made.where = where;
  decode_alone (made, sizes, false);
  entry entered;
  run_at_once (definition, packed, made.sizes_for_native (), where);
}

/* Run MADE with private copies of its reductions, from access FIRST on.  */
failure
run_with_copies (const starpu_gcc_implementation &implementation,
                 const footprint &made, size_t first)
{
  for (; first < made.accesses.size (); first++)
    if (const starpu_gcc_parameter *parameter = made.accesses[first].parameter;
        made.accesses[first].mode == STARPU_GCC_REDUCE
        && reduction_rounds (*parameter))
      {
        byte_range range = made.accesses[first].range;
        void *copy = __builtin_alloca_with_align (range.size (),
                                                  private_alignment * CHAR_BIT);
        reduction_operator operation = find_operator (*parameter);
        size_t count = range.size () / parameter->element_size;
        operation.fill_identity (copy, count);
        redirect (made.packed, *parameter, reinterpret_cast<uintptr_t> (copy),
                  range.size ());
        failure failed = run_with_copies (implementation, made, first + 1);
        operation.combine (range.pointer (), copy, count);
        return failed;
      }
  return run_implementation (implementation, made.packed,
                             made.sizes_for_native (), made.where);
}

/* Limit PRIORITY to the scheduler's range.  Some schedulers use it as an array
   index.  */
int
clamp_priority (int priority)
{
  if (priority == STARPU_DEFAULT_PRIO)
    return priority;
  int lowest = starpu_sched_get_min_priority ();
  int highest = starpu_sched_get_max_priority ();
  return lowest < highest ? std::clamp (priority, lowest, highest) : priority;
}

/* One call, while its thread chooses a route for it.  */
class submission
{
public:
  submission (runtime_lock &lock, caller &self, const call_options &options)
      : m_lock (lock), m_self (self), m_made (self.current),
        m_options (options), m_task (linked (*m_made.task)),
        m_estimate (m_task.estimate_for (m_made.packed, m_made.bytes)),
        m_expected (m_estimate.nanoseconds ())
  {
  }

  /* Run the call or defer it, with its OBJECTS.  This may release the lock.  */
  void
  submit (std::unique_ptr<kept_objects> &objects)
  {
    if (m_made.has_reduction)
      state.reduced.limit_memory (m_lock, m_made.where);
    if (m_made.has_regions && stays_with_caller ())
      return run_in_caller ();
    m_short = short_implementation ();
    bool is_free = m_short && is_undisturbed ();
    m_start = clock_time ();
    if (is_free && m_self.grain.is_plainly_tiny (m_expected, m_start))
      run_here (false);
    else
      submit_slowly (objects);
  }

private:
  __attribute__ ((noinline)) void
  submit_slowly (std::unique_ptr<kept_objects> &objects)
  {
    if (!m_short)
      m_self.grain.note_long_call ();
    else if (state.grain != grain_setting::late && suits_caller ()
             && (is_undisturbed () || can_run_here (m_may_wait)))
      return run_here (true);
    /* StarPU may run a callback on this thread.  */
    if (starpu_task_get_current () || m_is_inside_other_call
        || !await_other_threads ())
      {
        m_lock.unlock ();
        return run_at_once (*m_made.task, m_made.packed, nullptr, m_made.where);
      }

    state.cores.note_host (m_start);

    defer (objects);
    if (m_short)
      m_self.grain.note_deferred (m_start, clock_time ());
    state.graph.throttle (m_lock);
  }

  bool
  stays_with_caller () const
  {
    const access_list &accesses = m_made.accesses;
    for (const byte_access &use : accesses)
      if (use.has_flag (STARPU_GCC_STAYS_WITH_CALLER))
        return true;
      /* A copy of a thread-local would miss a change through a pointer.  */
      else if (use.region && use.region->locate
               && std::any_of (
                   accesses.begin (), accesses.end (),
                   [&] (auto &other) { return other.conflicts_with (use); }))
        return true;
    return false;
  }

  /* Wait for what is in the call's way, and run it on this thread, whose
     thread-locals it needs.  */
  __attribute__ ((noinline)) void
  run_in_caller ()
  {
    for (const byte_access &use : m_made.accesses)
      {
        std::vector<byte_range> needed = state.segments.away_in (use);
        needed.push_back (use.range);
        for (byte_range each : needed)
          state.graph.await (
              m_lock, state.graph.users_of ({ each, use.mode }, true),
              m_made.where, "this call, which uses a thread-local,");
        state.segments.give_to_host (use);
      }
    m_short = m_task.first[STARPU_GCC_CPU];
    /* Reduce in place.  run_here would put the private copies on the stack, and
       they may be large.  */
    m_made.has_reduction = false;
    m_start = clock_time ();
    if (!has_failure ())
      run_here (false);
  }

  bool
  await_other_threads ()
  {
    m_is_inside_other_call
        = state.graph.callers ()->next
          && !state.graph.await_running_calls (m_lock, m_made.accesses);
    return !m_is_inside_other_call;
  }

  /* For STARPU_GCC_GRAIN=random: true with a probability of EIGHTHS / 8.  */
  static bool
  by_chance (unsigned eighths)
  {
    return state.grain == grain_setting::random
           && state.chance () % 8 < eighths;
  }

  /* Whether the executor could have the call, were it short.  */
  bool
  may_skip_starpu () const
  {
    return state.grain != grain_setting::off && !m_task.needs_worker
           && (m_options.target == STARPU_GCC_ANY_TARGET
                   ? !(m_task.targets & state.devices.preferred & ~STARPU_CPU)
                   : m_options.target == STARPU_GCC_CPU);
  }

  /* What to run the call with if it is known to be short, or else null.  */
  const starpu_gcc_implementation *
  short_implementation () const
  {
    if (!may_skip_starpu ())
      return nullptr;
    if (state.grain == grain_setting::late)
      return m_task.first[STARPU_GCC_CPU];
    if (state.grain == grain_setting::random)
      return by_chance (2) ? nullptr : m_task.first[STARPU_GCC_CPU].load ();
    float limit = (m_task.targets & state.devices.available & ~STARPU_CPU)
                          || state.ranks.is_active
                      ? long_call_for_device
                  : m_options.priority != STARPU_DEFAULT_PRIO
                      ? long_call_with_priority
                      : long_call (state.cores.worker_count ());
    return m_expected < limit ? m_estimate.implementation () : nullptr;
  }

  bool
  suits_caller ()
  {
    grain_choice choice = m_self.grain.choose (
        m_expected, m_made.accesses, m_start, state.cores.worker_count ());
    if (state.grain == grain_setting::random)
      return by_chance (4);
    if (choice == grain_choice::here_alone)
      {
        state.graph.await_own_briefly (
            m_lock, static_cast<float> (usual_window (2)) * m_expected);
        m_start = clock_time ();
      }
    if (choice != grain_choice::shared)
      return true;
    m_may_wait = false;
    if (!state.cores.is_saturated ())
      return false;
    state.cores.note_host (m_start + 2 * m_expected);
    return true;
  }

  /* Whether the user's memory will have the values that the call needs.  */
  bool
  is_at_home () const
  {
    for (const byte_access &each : m_made.accesses)
      if (!state.segments.is_at_home (each, m_short != nullptr))
        return false;
    return true;
  }

  /* True if an earlier call has thrown.  The new call must then be deferred, as
     only deferred calls are checked for being dropped.  */
  bool
  has_failure () const
  {
    return m_self.failed.order () != earliest_failure::none;
  }

  /* Whether there is plainly nothing that could be in the call's way.  */
  bool
  is_undisturbed () const
  {
    return !state.graph.callers ()->next && m_self.work.pending ().empty ()
           && !has_failure () && state.segments.empty ()
           && !m_made.has_reduction && state.grain == grain_setting::on;
  }

  /* Whether nothing is in the call's way, perhaps after a short wait.  */
  bool
  can_run_here (bool may_wait)
  {
    const access_list &accesses = m_made.accesses;
    if (m_made.has_reduction)
      for (const byte_access &each : accesses)
        if (each.mode == STARPU_GCC_REDUCE && reduction_rounds (*each.parameter)
            && each.range.size () > largest_small_reduction)
          return false;

    if (!await_other_threads ())
      return false;
    if (state.graph.is_idle ()
        || std::none_of (accesses.begin (), accesses.end (),
                         [] (const byte_access &each) {
                           return state.graph.conflicts_with (each);
                         }))
      return !has_failure () && is_at_home ();

    float patience = may_wait ? m_self.grain.patience (m_expected) : 0;
    if (patience == 0)
      return false;
    completion_list earlier;
    for (const byte_access &each : accesses)
      for (completion user : state.graph.users_of (each, true))
        if (!user.subject->is_open && !user.subject->is_blocked ())
          earlier.push_back (user);
    state.graph.await_briefly (m_lock, earlier, patience);
    m_start = clock_time ();
    return can_run_here (false);
  }

  /* The lock is released first, as the call may prove long.  */
  __attribute__ ((always_inline)) void
  run_here (bool is_timed)
  {
    observation::step *observed = notify (&observer::call_made, m_made);
    uint64_t order = state.graph.next_serial ();
    m_self.is_running_current.store (true, std::memory_order_relaxed);
    m_self.running.store (order, std::memory_order_relaxed);
    m_lock.unlock ();

    observed_run timer (observed);
    if (observed)
      m_start = clock_time ();
    failure failed
        = m_made.has_reduction
              ? run_with_copies (*m_short, m_made, 0)
              : run_implementation (*m_short, m_made.packed,
                                    m_made.sizes_for_native (), m_made.where);
    m_self.running.store (0, std::memory_order_release);
    m_self.is_running_current.store (false, std::memory_order_release);
    if (double end = is_timed ? clock_time () : 0;
        is_timed && m_self.grain.note_run (m_expected, m_start, end))
      m_estimate.add (static_cast<float> (end - m_start));
    if (!failed.exception)
      return;
    keep_failure (failed, m_self.failed, order);
    m_self.arm_guards ();
  }

  /* True if the call must be submitted to StarPU now, with handles, even though
     it runs on a CPU.  Only StarPU lets calls commute, and it knows the
     scheduling context only on the caller's thread.  */
  bool
  wants_handles () const
  {
    return state.ranks.is_active
           || std::any_of (
               m_made.accesses.begin (), m_made.accesses.end (),
               [] (auto &each) { return each.mode == STARPU_GCC_COMMUTE; })
           || starpu_sched_ctx_get_context () % STARPU_NMAX_SCHED_CTXS != 0
           || by_chance (4);
  }

  void
  defer (std::unique_ptr<kept_objects> &objects)
  {
    call &deferred = state.graph.create (state.calls, m_made.where);
    m_self.arm_guards ();
    m_self.last_call = deferred.handle ().serial;
    deferred.can_throw = m_made.task->can_throw;
    deferred.is_cancelled.store (false, std::memory_order_relaxed);
    deferred.owner = &m_self;
    deferred.definition = m_made.task;
    deferred.relay = m_options.relay;
    deferred.estimate = &m_estimate;
    deferred.observed = notify (&observer::call_made, m_made);
    deferred.objects = std::move (objects);
    deferred.of_caller = surroundings::of_this_thread ();
    /* A recursion's frames are larger while it shares its calls.  */
    if (const starpu_gcc_implementation *body = m_task.first[STARPU_GCC_CPU];
        !m_short && body && body->invoke_clone)
      deferred.of_caller.stack_size
          = stack_for_recursion (deferred.of_caller.stack_size);
    if (size_t bytes = deferred.arguments.take (m_made))
      m_self.work.charge (bytes);
    deferred.native_sizes = m_made.native_sizes;
    deferred.thread_locals.clear ();
    if (m_made.has_regions)
      for (const byte_access &each : m_made.accesses)
        if (each.region && each.region->locate)
          deferred.thread_locals.push_back (each);
    /* Copy the inputs that are already up to date.  An input that a pending
       call writes must be read in place, when this call runs.  */
    if (m_task.has_constant || !m_made.locals.empty ())
      if (size_t bytes = deferred.arguments.keep_inputs (
              m_made, [] (const byte_access &use) {
                return state.segments.is_at_home (use)
                       && state.graph.users_of (use, false).empty ();
              }))
        m_self.work.charge (bytes);
    if (m_options.expects_result (*m_made.task) && !state.ranks.is_active)
      expect_result (deferred);
    m_self.latest = deferred.handle ();

    bool has_handles = !state.workers_may_submit || !is_at_home ();
    call_places places;
    /* A short call with little data stays on a CPU and brings the data home,
       where the calls after it will find it.  */
    if (!m_short || (has_handles && m_made.bytes > most_bytes_fetched))
      places = state.devices.choose_places (m_made, m_options.target,
                                            deferred.observed);
    uint32_t targets = places.targets;
    has_handles = has_handles
                  || (targets != STARPU_CPU
                      && (m_made.has_reduction || m_made.has_parts
                          || !state.devices.works_in_place (m_task, targets)))
                  || (!m_short && wants_handles ());
    deferred.is_inserted_early = has_handles;
    deferred.implementation
        = has_handles || targets != STARPU_CPU ? nullptr : m_short;
    if (!deferred.implementation)
      prepare_for_starpu (deferred, places);

    bool shares_copies
        = m_made.has_reduction
          && state.reduced.privatize (
              m_made,
              m_estimate.implementation () && state.grain != grain_setting::off
                  ? m_expected
                  : INFINITY,
              (m_task.targets & state.devices.available) == STARPU_CPU
                  && state.workers_may_submit && !state.ranks.is_active);
    completion handle = deferred.handle ();
    if (has_handles)
      insert_with_handles (deferred, shares_copies);
    else
      {
        for (completion each : state.graph.record (deferred, m_made.accesses))
          deferred.follow (each);
        if (state.grain == grain_setting::late)
          deferred.put_off ();
        deferred.seal ();
      }
    m_self.has_held_calls |= state.registrations.holds_in_force > 0;
    if (m_made.has_reduction)
      state.reduced.submit_merges (handle);
  }

  /* Prepare DEFERRED to be a task of StarPU's.  It may turn out to be short by
     the time it is ready, so the choice is put off until then unless the call
     has handles, devices, a history or a priority.  */
  void
  prepare_for_starpu (call &deferred, const call_places &places)
  {
    uint32_t targets = places.targets;
    bool has_history = state.placer.uses_history (m_task);
    if (!deferred.is_inserted_early && targets == STARPU_CPU && !has_history
        && may_skip_starpu () && m_options.priority == STARPU_DEFAULT_PRIO
        && state.grain == grain_setting::on)
      return m_self.work.charge (m_estimate.implementation () ? task_bytes
                                                              : task_bytes / 4);
    starpu_call &placed = deferred.give_to_starpu ();
    placed.places = places;
    if (!deferred.is_inserted_early && targets != STARPU_CPU)
      for (const byte_access &each : m_made.accesses)
        if (!each.is_in_place ())
          placed.binding.buffers.push_back ({ each, 0, 0 });
    placed.priority = clamp_priority (m_options.priority);
    if (has_history)
      {
        state.placer.find_history (placed, m_made);
        placed.least_cpu_time
            = state.devices.least_time_on_cpus (m_made, targets);
      }
    m_self.work.charge (task_bytes);
  }

  /* Submit DEFERRED to StarPU now, with handles for its buffers.  SHARES_COPIES
     says that it shares a reduction's private copies with other calls; those
     copies have no handles.  */
  void
  insert_with_handles (call &deferred, bool shares_copies)
  {
    /* Do not commute if an earlier user has no handles.  A later call that
       overtook this one would also overtake that user, which StarPU does not
       know of.  */
    for (byte_access &each : m_made.accesses)
      if (each.mode == STARPU_GCC_COMMUTE)
        for (completion user : state.graph.users_of (each, true))
          if (!user.subject->has_handles)
            each.mode = STARPU_GCC_READ_WRITE;

    /* Handles cannot leave out the gaps between rows.  */
    for (byte_access &each : m_made.accesses)
      if (each.is_in_place () && !state.segments.is_at_home (each))
        each.width = each.pitch = 0;
    starpu_call &placed = *deferred.in_starpu;
    uint32_t &targets = placed.places.targets;
    placed.binding = state.segments.bind (
        m_made.accesses,
        targets != STARPU_CPU || state.devices.has_several_rams);
    if (targets != STARPU_CPU && (targets & STARPU_CPU)
        && !state.devices.can_gather (placed.binding, targets))
      {
        targets = STARPU_CPU;
        if (deferred.observed)
          notify (&observer::fell_back, *deferred.observed,
                  "earlier calls have cut its buffers into pieces, and the "
                  "device has no room to join them; use smaller slices");
      }
    state.reduced.bind_copies (placed.binding);
    starpu_bridge::ordering ordered (
        state.bridge, deferred, state.graph.record (deferred, m_made.accesses),
        !shares_copies && !m_made.has_regions);

    deferred.insert (ordered.gate);
  }

  runtime_lock &m_lock;
  caller &m_self;
  footprint &m_made;
  const call_options &m_options;
  linked_task &m_task;
  duration_estimate &m_estimate;
  float m_expected;
  const starpu_gcc_implementation *m_short = nullptr;
  double m_start = 0;
  /* Whether running it here is worth a wait.  */
  bool m_may_wait = true;
  /* Whether a call that another thread is running has started this thread.  */
  bool m_is_inside_other_call = false;
};

/* Run a call of native code at once, without starting StarPU.  Its loops do
   that if they prove long enough.  */
void
run_before_start (const starpu_gcc_task &definition, void *packed,
                  const int64_t *sizes, site where)
{
  calibrate_clock ();
  double start = clock_time ();
  int64_t counted = state.time_without_workers;
  run_unordered (definition, packed, sizes, where);
  /* Deciding to do this costs about as much as a short call.  */
  state.time_without_workers
      = counted
        + static_cast<int64_t> (clock_time () - start + 20 * microsecond);
}

/* Run a call of the checking build at once, with its accesses checked.  */
void
run_checked (const starpu_gcc_task &definition, void *packed,
             const int64_t *sizes, site where)
{
  /* Files that are not checked may have left calls pending.  */
  if (starpu_gcc_pending)
    starpu_gcc_guard (
        0, 0, STARPU_GCC_UNKNOWN_BYTES + STARPU_GCC_ACTION_LIMIT * where.line,
        (where.file + std::string (1, '\0')).c_str ());
  footprint made;
  made.task = &definition;
  made.packed = packed;
  made.where = where;
  decode_alone (made, sizes, true);
  entry entered;
  checked_scope scope (made);
  run_at_once (definition, packed, nullptr, where);
}

/* The call of DEFINITION with PACKED arguments has been made, after this
   thread's deferred call number EARLIER.  See that it has returned, unless its
   result is expected later.  */
void
return_result (const starpu_gcc_task &definition, const void *packed,
               site where, const call_options &options, uint64_t earlier)
{
  caller *self = task_graph::own_caller;
  if (state.ranks.is_active)
    for (int action : { STARPU_GCC_LOAD, STARPU_GCC_END_LIFE })
      starpu_gcc_guard (
          byte_range::of (get_pointer (packed, *definition.result), 0).begin,
          definition.result->element_size,
          action + STARPU_GCC_ACTION_LIMIT * where.line,
          (where.file + std::string (1, '\0')).c_str ());
  else if (self
           && (self->last_call == earlier
               || !options.expects_result (definition)))
    await_result (self->last_call == earlier ? completion{} : self->latest,
                  definition.can_throw, where);
}

/* Make a call from one of the program's threads.  */
void
make_call (const starpu_gcc_task &definition, void *packed,
           const int64_t *sizes, site where, const call_options &options)
{
  stop_if_halted ();
  /* Constructors are the program's code: they may call tasks, or throw.  */
  std::unique_ptr<kept_objects> objects;
  if (linked (definition).has_object)
    objects = std::make_unique<kept_objects> (definition, packed, where);
  region_list first_regions;
  caller *known = task_graph::own_caller;
  if (definition.narrow_footprint)
    list_regions (known ? known->current.regions : first_regions, definition,
                  packed, false);
  publish_to_sanitizer ();
  std::optional<entry> entered (std::in_place);
  if (state.is_forked || !state.hooks.are_installed)
    enter_runtime (
        where,
        ("a call of task '" + std::string (definition.name) + "'").c_str ());
  runtime_lock lock (state.graph.mutex);
  if (!state.is_attached && linked (definition).is_native
      && options.target <= STARPU_GCC_CPU && can_put_off_start (where))
    {
      lock.unlock ();
      entered.reset ();
      return run_before_start (definition, packed, sizes, where);
    }
  if (!state.is_attached && !need_starpu (where))
    {
      lock.unlock ();
      entered.reset ();
      return run_unordered (definition, packed, sizes, where);
    }

  caller &self = state.graph.this_caller ();
  footprint &made = self.current;
  made.task = &definition;
  made.packed = packed;
  made.where = where;
  if (!known)
    {
      made.regions = std::move (first_regions);
      made.find_private = find_private_results;
    }
  made.regions.keeps_objects_apart = state.ranks.is_active;
  made.locals.clear ();
  if (options.local_count > 0 && state.registrations.size () == 0
      && !state.ranks.is_active)
    options.list_locals (made);
  made.may_leave_host = options.target != STARPU_GCC_CPU
                        && (linked (definition).targets
                            & state.devices.available & ~STARPU_CPU);
  while (!made.decode (sizes, state.registrations))
    {
      lock.unlock ();
      entered.reset ();
      list_regions (made.regions, definition, packed, true);
      entered.emplace ();
      lock.lock ();
    }
  bool is_shared = state.ranks.is_active;
  if (!is_shared || state.ranks.begin_call (lock, made))
    submission (lock, self, options).submit (objects);
  if (!is_shared)
    return;
  if (!lock)
    lock.lock ();
  self.arm_guards ();
  state.ranks.end_call (lock);
}

}

}

using namespace starpu_gcc;

void
starpu_gcc_call_site (const char *file, int line, int in_task,
                      starpu_gcc_relay *relay)
{
  /* In a sequential clone, do not record the site.  The wrapper will probably
     run the body directly, and leave the record for an unrelated call to
     find.  */
  if (__atomic_load_n (&starpu_gcc_in_order, __ATOMIC_RELAXED)
      == STARPU_GCC_SHARED)
    next_call = { file, line, in_task != 0, relay };
}

void
starpu_gcc_call_local (int index, const void *local, size_t size)
{
  if (next_call.file
      && next_call.local_count < static_cast<int> (std::size (passed_locals)))
    passed_locals[next_call.local_count++]
        = { index, byte_range::of (local, size) };
}

void
starpu_gcc_expect_result (void (*wrapper) ())
{
  next_call.expected = next_call.file ? wrapper : nullptr;
}

void
starpu_gcc_call_options (int priority, int target)
{
  if (!next_call.file)
    return;
  next_call.priority = priority;
  next_call.target = target;
}

void
starpu_gcc_call (starpu_gcc_task *definition, void *arguments,
                 const int64_t *sizes, const void *return_address)
{
  /* Copy field by field.  The fields have just been stored separately, and a
     wider load would stall on those stores.  */
  call_options options
      = { std::exchange (next_call.file, nullptr),
          next_call.line,
          std::exchange (next_call.in_task, false),
          std::exchange (next_call.relay, nullptr),
          std::exchange (next_call.priority, STARPU_DEFAULT_PRIO),
          std::exchange (next_call.target, STARPU_GCC_ANY_TARGET),
          std::exchange (next_call.expected, nullptr),
          std::exchange (next_call.local_count, 0) };
  site where = { options.file ? options.file : definition->file,
                 options.file ? options.line : definition->line };
  /* Another library's constructor may call the task before the constructor of
     the task's own unit has run.  */
  if (!definition->state)
    starpu_gcc_add_unit (definition->unit);

  bool is_checked = definition->is_checked
                    && linked (*definition).first[STARPU_GCC_CPU]
                    && current_target () == STARPU_GCC_CPU;
  if (!is_checked && own_thread.innermost && own_thread.depth == 0
      && current_target () == STARPU_GCC_CPU
      && linked (*definition).first[STARPU_GCC_CPU])
    return make_nested_call (*definition, arguments, sizes, where, options,
                             __builtin_return_address (0), return_address);
  if (is_checked || options.in_task || must_run_at_once ())
    {
      /* A task's earlier calls may be pending.  */
      if (family *parent = family::own (); parent && own_thread.depth == 0)
        {
          entry entered;
          parent->settle_all ();
        }
      if (is_checked)
        run_checked (*definition, arguments, sizes, where);
      else
        run_unordered (*definition, arguments, sizes, where);
      if (definition->can_throw)
        rethrow_task_exception (where);
      return;
    }

  uint64_t earlier
      = task_graph::own_caller ? task_graph::own_caller->last_call : 0;
  /* Rethrow an earlier call's exception now.  Doing so after this call would
     leak an object that it has constructed.  */
  if (definition->result && definition->can_throw && options.file
      && (starpu_gcc_pending & STARPU_GCC_PENDING_CALLS))
    rethrow_task_exception (where);
  make_call (*definition, arguments, sizes, where, options);
  if (definition->result)
    return_result (*definition, arguments, where, options, earlier);
  if (!(starpu_gcc_pending & STARPU_GCC_PENDING_CALLS))
    return;
  /* Only guarded code says where a call is.  Other code may have entered a
     `try' block without telling us.  */
  bool has_finished = finish_if_unguarded (
      __builtin_return_address (0), options.file ? nullptr : return_address,
      definition->name, where);
  uint64_t failed = task_graph::own_caller->failed.order ();
  if (failed != earliest_failure::none && definition->can_throw
      && !definition->result && (!has_finished || failed > earlier))
    rethrow_task_exception (where);
}
