/* Deciding which reductions can have private copies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/reductions.h"

#include "checks/accumulation.h"
#include "paths/tracer.h"
#include "translation/bodies.h"

/* Merging gives the sequential answer if two things hold.  Nothing but the
   buffer depends on what the buffer holds, which this file checks.  And each
   element only gets values that are accumulated from its own, which
   `accumulation' checks.  */

namespace starpu_gcc::paths
{

namespace
{

/* A store in the buffer.  */
struct element_store
{
  formula value;
  std::vector<guard> guards;
  location_t location;
  int time;
};

/* Traces one implementation for what it does with one reduction.  */
class reduction_tracer : public tracer
{
public:
  reduction_tracer (const task &owner, const parameter &buffer,
                    merge_rule &rule)
      : tracer (m_no_tasks, true), m_task (owner), m_buffer (buffer),
        m_rule (rule)
  {
  }

  std::optional<reduction_obstacle> check (tree function);

  /* Whether code that is not seen may update the buffer.  */
  bool is_handed_on = false;

private:
  void on_entry (const std::vector<formula> &arguments) override;
  void on_access (const memory_access &access) override;
  void on_escape (const formula &value, bool writable) override;
  void on_unseen_call (tree function,
                       const std::vector<formula> &arguments) override;
  void on_branch (const formula &value) override;
  void on_cleanup () override;
  void on_lost_track () override;

  /* Tasks are followed like other functions, as they run in their caller.  */
  void
  on_task_call (const task &, const std::vector<formula> &) override
  {
  }

  bool is_stray (const formula &address);
  bool any_exposed (const std::set<symbol> &holders);
  bool may_lead_to_buffer (const formula &pointer);
  void access_buffer (const memory_access &access);
  void access_elsewhere (const memory_access &access);
  bool has_leaked ();
  void check_stores (const formula &element,
                     const std::vector<element_store> &stores);
  void note (const flaw &found, location_t where, int time);
  void note (const flaw &found, const formula &value = 0);

  static inline const task_index m_no_tasks;
  const task &m_task;
  const parameter &m_buffer;
  merge_rule &m_rule;
  accumulation m_accumulation{ symbols, m_buffer, m_rule };

  /* By the value that they replace.  Those that replace the same one are on
     different paths.  */
  std::map<formula, std::vector<element_store>> m_stores;

  /* The objects that code has reached in ways that are not followed.  */
  std::set<symbol> m_reached;
  /* What has been done through pointers that may point anywhere.  */
  bool m_strays_accessed = false;
  bool m_strays_followed = false;
  bool m_strays_handed_on = false;

  bool m_is_followed = true;
  std::optional<reduction_obstacle> m_obstacle;
  int m_obstacle_time = 0;
};

/* Keep FOUND if it is the first mistake, or there is no better obstacle.  */
void
reduction_tracer::note (const flaw &found, location_t where, int time)
{
  if (m_obstacle
      && std::pair (!m_obstacle->is_mistake, m_obstacle_time)
             <= std::pair (!found.is_mistake, time))
    return;
  m_obstacle = { where, found.problem, found.is_mistake };
  m_obstacle_time = time;
}

/* Likewise for what is being done now, with VALUE.  */
void
reduction_tracer::note (const flaw &found, const formula &value)
{
  note (m_accumulation.may_cancel (value) ? not_followed : found,
        user_location (), tick ());
}

void
reduction_tracer::on_entry (const std::vector<formula> &arguments)
{
  if (arguments.size () == m_task.parameters.size ())
    for (const buffer_argument &each : buffers (m_task, arguments))
      if (each.declared == &m_buffer)
        watch (each, arguments[&m_buffer - m_task.parameters.data ()]);
}

void
reduction_tracer::on_lost_track ()
{
  m_is_followed = false;
  note (not_followed);
}

void
reduction_tracer::on_branch (const formula &value)
{
  /* Other operators can be spelled with a test, as a maximum often is.  */
  if (m_buffer.reduction == STARPU_GCC_ADD && symbols.is_derived (value)
      && TREE_CODE (m_buffer.element) != BOOLEAN_TYPE)
    note ({ "is tested here", true }, value);
}

/* Whether ADDRESS may be in any object whose address has been taken.  */
bool
reduction_tracer::is_stray (const formula &address)
{
  symbol base = symbols.base (address);
  return base ? symbols[base].kind == symbol_kind::pointer
                    && symbols[base].alternatives.empty ()
              : !address.as_constant ();
}

bool
reduction_tracer::any_exposed (const std::set<symbol> &holders)
{
  return std::any_of (holders.begin (), holders.end (),
                      [&] (symbol each) { return symbols[each].exposed; });
}

bool
reduction_tracer::may_lead_to_buffer (const formula &pointer)
{
  symbol base = symbols.base (pointer);
  const symbol_facts &object = symbols[base];
  const std::set<symbol> &holders = symbols.watched.pointer_holders;
  return base == symbols.watched.base || holders.count (base)
         || ((object.kind == symbol_kind::pointer
              || (object.kind == symbol_kind::local && object.holds_pointers))
             && any_exposed (holders));
}

void
reduction_tracer::on_escape (const formula &value, bool writable)
{
  symbol base = symbols.base (value);
  if (symbols.is_derived (value))
    note (base ? not_followed : flaw{ "is passed on here", true }, value);
  else if (base == symbols.watched.base && !writable)
    note ({ "may be read here", false });
  else if (base == symbols.watched.base
           || symbols.watched.pointer_holders.count (base))
    is_handed_on = true;
  m_reached.insert (base);
  m_reached.insert (symbols[base].alternatives.begin (),
                    symbols[base].alternatives.end ());
  m_strays_handed_on |= base && symbols[base].kind == symbol_kind::pointer;
}

void
reduction_tracer::on_unseen_call (tree function,
                                  const std::vector<formula> &arguments)
{
  /* A function of another file is trusted to accumulate.  One of the C library
     does not, and one of this file would have been followed if it could be.  */
  bool is_trusted
      = !function || !(fndecl_built_in_p (function) || find_body (function));
  for (const formula &each : arguments)
    if (symbols.is_derived (each) || (!is_trusted && may_lead_to_buffer (each)))
      note ({ "is passed to a function here", false });
  if (any_derived (here.guards))
    note ({ "decides whether a function is called here", false });
}

/* A destructor is not followed, and may use whatever its object points to.  */
void
reduction_tracer::on_cleanup ()
{
  m_strays_accessed = m_strays_followed = true;
}

void
reduction_tracer::on_access (const memory_access &access)
{
  const formula &address = access.bytes.address;
  if (symbols.is_derived (address)
      || symbols.is_derived (access.bytes.size.value_or (0)))
    note (is_stray (address) ? not_followed
                             : flaw{ "is used as an index here", true },
          address);
  else if (symbols.is_watched (address))
    access_buffer (access);
  else
    access_elsewhere (access);
}

void
reduction_tracer::access_buffer (const memory_access &access)
{
  if (access.kind == memory_access::read)
    {
      if (!access.type)
        note ({ "is copied here", false });
    }
  else if (access.type)
    m_stores[watched_element (access.bytes.address, access.type)].push_back (
        { *access.stored, here.guards, user_location (), tick () });
  else if (access.stored != 0 || !m_accumulation.absorbs (0)
           || any_derived (here.guards))
    note ({ overwritten.problem, !m_obstacle });
}

void
reduction_tracer::access_elsewhere (const memory_access &access)
{
  const formula &address = access.bytes.address;
  symbol base = symbols.base (address);
  const symbol_facts &object = symbols[base];
  m_reached.insert (object.alternatives.begin (), object.alternatives.end ());
  if (access.may_be_empty)
    m_reached.insert (base);
  if (is_stray (address) || !object.alternatives.empty () || access.may_be_empty)
    {
      bool is_number = access.type && !POINTER_TYPE_P (access.type);
      m_strays_accessed |= is_stray (address);
      if (access.kind == memory_access::read && !is_number && base
          && may_lead_to_buffer (address))
        note (not_followed);
    }
  if (access.kind == memory_access::read)
    return;

  bool is_local = object.kind == symbol_kind::local;
  if (is_local && !access.may_be_empty
      && (address - formula::of (base)).as_constant ())
    return;
  /* The tracer has no cell for what is stored there.  */
  bool is_own = is_local || object.kind == symbol_kind::allocation
                || is_stray (address);
  if (access.stored && symbols.is_derived (*access.stored))
    note ({ "is stored elsewhere here", !is_own }, *access.stored);
  else if (any_derived (here.guards))
    note ({ "is tested to decide another store here", !is_own });
}

/* Whether a derived value, or a pointer into the buffer, may have been used
   without being recognized.  */
bool
reduction_tracer::has_leaked ()
{
  const watched_buffer &watched = symbols.watched;
  auto meet = [] (const std::set<symbol> &a, const std::set<symbol> &b) {
    return std::any_of (a.begin (), a.end (),
                        [&] (symbol each) { return b.count (each); });
  };
  return meet (watched.forgotten, watched.guessed)
         || meet (watched.forgotten, m_reached)
         || meet (watched.value_holders, m_reached)
         || (m_strays_accessed && is_handed_on)
         || ((m_strays_accessed || m_strays_handed_on)
             && any_exposed (watched.value_holders))
         || (m_strays_followed && any_exposed (watched.pointer_holders));
}

/* Check the STORES, one of which may replace the value ELEMENT.  */
void
reduction_tracer::check_stores (const formula &element,
                                const std::vector<element_store> &stores)
{
  auto is_irrelevant = [&] (const formula &holds) {
    return !symbols.is_derived (holds) && !symbols.tests_for_nan (holds)
           && std::all_of (stores.begin (), stores.end (),
                           [&] (const element_store &each) {
                             return has_guard (each.guards, holds);
                           });
  };
  formula outcome = element;
  bool is_conditional = false;
  for (const element_store &each : stores)
    {
      formula reached = 1;
      for (const guard &one : each.guards)
        {
          is_conditional |= !one.enters_loop;
          if (!is_irrelevant (one.holds))
            reached = symbols.both (reached, one.holds);
        }
      outcome = reached == 1 && stores.size () == 1
                    ? each.value
                    : symbols.choice (reached, each.value, outcome);
    }
  if (std::optional<flaw> found
      = m_accumulation.check (outcome, element, is_conditional))
    note ({ found->problem, found->is_mistake && m_is_followed },
          stores.front ().location, stores.front ().time);
}

/* What keeps FUNCTION from working on a private copy, if anything does.  */
std::optional<reduction_obstacle>
reduction_tracer::check (tree function)
{
  trace (function);
  if (!symbols.watched.base || has_leaked ())
    {
      m_is_followed = false;
      note (not_followed, m_buffer.location, tick ());
    }
  for (const auto &[element, stores] : m_stores)
    check_stores (element, stores);
  is_handed_on
      |= m_strays_handed_on && any_exposed (symbols.watched.pointer_holders);
  return m_obstacle;
}

}

}

namespace starpu_gcc
{

namespace
{

void
plan_reduction (const task &owner, parameter &buffer)
{
  auto add = [&] (const std::optional<reduction_obstacle> &found) {
    if (found
        && (!buffer.obstacle || found->is_mistake > buffer.obstacle->is_mistake))
      buffer.obstacle = found;
  };
  paths::merge_rule rule;
  for (const implementation &each : owner.implementations)
    if (each.target == STARPU_GCC_CPU && find_body (each.function))
      {
        paths::reduction_tracer traced (owner, buffer, rule);
        add (traced.check (each.function));
        rule.has_unseen_updates |= traced.is_handed_on;
      }
    else
      rule.has_unseen_updates = true;

  if (const char *problem = rule.problem (buffer))
    add (reduction_obstacle{ buffer.location, problem, false });
  if (!buffer.obstacle)
    buffer.replacements = rule.replacements ();
}

}

void
plan_reductions (std::vector<task> &tasks)
{
  for (task &owner : tasks)
    for (parameter &each : owner.parameters)
      if (each.mode == STARPU_GCC_REDUCE)
        plan_reduction (owner, each);
}

}
