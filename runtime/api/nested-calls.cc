/* Whether a call that a task makes is offered to other threads, or runs at
   once. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/stacks.h"

namespace starpu_gcc
{

namespace
{

/* A generous bound on the stack that one level of shared nested calls takes,
   including the runtime's frames.  */
constexpr size_t stack_for_each_family = size_t{ 8 } << 10;

constexpr uint64_t many_siblings = 32;

class nested_call
{
public:
  nested_call (const starpu_gcc_task &definition, void *packed,
               const int64_t *sizes, site where, const call_options &options)
      : m_definition (definition), m_task (linked (definition)),
        m_body (*m_task.first[STARPU_GCC_CPU]), m_packed (packed),
        m_sizes (sizes), m_where (where), m_options (options)
  {
  }

  /* Offer the call or run it at once.  MAY_DEFER says whether the calling code
     can cope with a deferred call.  Return false if the call has failed or been
     dropped.  */
  bool
  make (family &parent, bool may_defer)
  {
    m_may_defer = may_defer;
    std::unique_ptr<kept_objects> objects;
    starpu_gcc_order order = choose_order (parent);
    may_defer = may_defer && order == STARPU_GCC_SHARED;
    parent.is_offering = may_defer;
    /* Constructors are the program's code.  */
    if (may_defer && m_task.has_object)
      objects
          = std::make_unique<kept_objects> (m_definition, m_packed, m_where);

    bool is_decoded = may_defer || parent.has_pending () || m_task.is_native;
    if (is_decoded)
      decode (parent);

    entry entered;
    if (is_decoded)
      parent.observe_current ();
    const access_list &accesses = parent.current.accesses;
    if (may_defer
        && std::none_of (accesses.begin (), accesses.end (),
                         [] (const byte_access &use) {
                           return use.has_flag (STARPU_GCC_STAYS_WITH_CALLER)
                                  || (use.region && use.region->locate);
                         }))
      {
        if (state.has_threaded_blas)
          state.blas.limit ();
        parent.offer (m_body, std::move (objects), m_options.relay);
        return true;
      }

    if (!is_decoded)
      check_extents (m_definition, m_sizes, m_where);
    else if (parent.has_pending ())
      {
        parent.settle_for_call (accesses);
        /* Choose again: during the wait the thread may have earned credit, and
           its queue may have emptied.  */
        if (order == STARPU_GCC_SEQUENTIAL)
          order = choose_order (parent);
      }
    bool has_returned
        = (!m_definition.can_throw || !parent.can_rethrow ())
          && parent.run_here (m_body, m_packed,
                              is_decoded ? parent.current.sizes_for_native ()
                                         : nullptr,
                              m_where, order);
    destroy_objects (objects, m_body, m_where);
    return has_returned;
  }

private:
  starpu_gcc_order
  choose_order (family &parent)
  {
    nesting_thread &self = parent.thread ();
    int workers = state.hooks.are_installed && !state.is_forked && !is_halted ()
                      ? state.cores.worker_count ()
                      : 0;
    starpu_gcc_order around = own_thread.innermost->order;
    bool is_test = state.grain == grain_setting::late
                   || state.grain == grain_setting::random;
    if (around == STARPU_GCC_ALWAYS_SEQUENTIAL || workers < (is_test ? 1 : 2)
        || self.depth > own_stack_size () / stack_for_each_family)
      return STARPU_GCC_ALWAYS_SEQUENTIAL;
    if (is_test)
      return state.grain == grain_setting::late || read_ticks () / 64 % 4 != 0
                 ? STARPU_GCC_SHARED
                 : STARPU_GCC_SEQUENTIAL;

    double now = clock_time ();
    if (around == STARPU_GCC_SEQUENTIAL && !self.policy.is_worth_sharing (now))
      return STARPU_GCC_SEQUENTIAL;
    if (self.queue->earned.load (std::memory_order_relaxed) != 0)
      self.policy.earn (static_cast<double> (self.queue->earned.exchange (0)));
    if (!self.policy.allows (now, self.queue->size (), workers,
                             parent.is_offering && m_may_defer))
      return STARPU_GCC_SEQUENTIAL;
    self.policy.spend (state.cores.nested.is_wanted (now),
                       parent.last_call > many_siblings);
    return STARPU_GCC_SHARED;
  }

  /* Find the call's footprint.  Registrations belong to the program's threads,
     so they give no extents to a nested call.  */
  void
  decode (family &parent)
  {
    static const auto &none = *new registration_map;
    footprint &made = parent.current;
    made.task = &m_definition;
    made.packed = m_packed;
    made.where = m_where;
    made.locals.clear ();
    m_options.list_locals (made);
    for (bool is_wide : { false, true })
      {
        if (m_definition.narrow_footprint)
          list_regions (made.regions, m_definition, m_packed, is_wide);
        entry entered;
        if (made.decode (m_sizes, none))
          return;
      }
  }

  const starpu_gcc_task &m_definition;
  linked_task &m_task;
  const starpu_gcc_implementation &m_body;
  void *m_packed;
  const int64_t *m_sizes;
  site m_where;
  const call_options &m_options;
  bool m_may_defer = false;
};

}

void
call_options::list_locals (footprint &made) const
{
  for (const passed_local *each = passed_locals;
       each < passed_locals + local_count; each++)
    if (static_cast<size_t> (each->index) < made.task->parameter_count
        && !linked (*made.task).has_other_code)
      if (const starpu_gcc_parameter &given
          = *made.task->parameters[each->index];
          given.is_copyable
          && get_pointer (made.packed, given) == each->bytes.pointer ())
        made.locals.push_back (*each);
}

void
make_nested_call (const starpu_gcc_task &definition, void *packed,
                  const int64_t *sizes, site where, const call_options &options,
                  const void *wrapper, const void *caller)
{
  family *parent;
  bool is_in_clone = own_thread.innermost->order != STARPU_GCC_SHARED;
  bool may_defer
      = !is_in_clone
        && (!definition.result || options.expects_result (definition));
  {
    entry entered;
    parent = &family::open (state.cores);
    guard_cache &cache = parent->thread ().guards;
    may_defer = may_defer
                && has_guards (cache, byte_range::of (wrapper, 0).begin)
                && has_guards (cache, byte_range::of (caller, 0).begin);
    if (parent->has_pending ())
      parent->retire_finished ();
  }
  if (definition.can_throw)
    rethrow_task_exception (where);
  bool has_succeeded = nested_call (definition, packed, sizes, where, options)
                           .make (*parent, may_defer);
  if (is_in_clone && parent->thread ().policy.has_asked_in_vain ())
    set_order (own_thread.innermost->order);
  /* Rethrow only if this call failed.  After a success, an exception here would
     leak an object that the call has constructed.  */
  if (definition.can_throw && !has_succeeded)
    rethrow_task_exception (where);
}

}
