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

constexpr flaw passed_to_function{ "may be used by a function here", false };

/* A store in the buffer.  */
struct element_store
{
  formula value;
  std::vector<guard> guards;
  location_t location;
  int time;
  /* Whether an argument can turn it off.  */
  bool is_optional;
};

/* Traces one implementation for what it does with one reduction.  */
class reduction_tracer : public tracer
{
public:
  reduction_tracer (const task &owner, const parameter &buffer,
                    merge_rule &rule)
      : m_task (owner), m_buffer (buffer),
        m_accumulation (symbols, buffer, rule)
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
  void on_lost_track () override;

  void access_buffer (const memory_access &access);
  void access_elsewhere (const memory_access &access);
  void check_leaks ();
  void check_stores (const formula &element,
                     const std::vector<element_store> &stores, bool is_certain);
  void note (const flaw &found, location_t where, int time);
  void note (const flaw &found, const formula &value = 0);

  const task &m_task;
  const parameter &m_buffer;
  accumulation m_accumulation;
  facts m_extents;

  /* By the value that they replace.  Those that replace the same one are on
     different paths.  */
  std::map<formula, std::vector<element_store>> m_stores;

  /* The bases that have gone out of sight; and those that have gone to code
     that is not trusted to accumulate, with the first place.  */
  std::set<symbol> m_escaped;
  std::map<symbol, location_t> m_untrusted;
  /* The pointers that have been used, though they may point anywhere.  */
  std::set<symbol> m_strays;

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
  note ({ found.problem, found.is_mistake && !is_optional (m_extents)
                             && !m_accumulation.may_cancel (value) },
        user_location (), tick ());
}

void
reduction_tracer::on_entry (const std::vector<formula> &arguments)
{
  if (arguments.size () == m_task.parameters.size ())
    for (const buffer_argument &each : buffers (m_task, arguments))
      {
        m_extents.insert (m_extents.end (), each.factors.begin (),
                          each.factors.end ());
        if (each.declared == &m_buffer)
          watch (each, arguments[&m_buffer - m_task.parameters.data ()]);
      }
}

void
reduction_tracer::on_lost_track ()
{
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

void
reduction_tracer::on_escape (const formula &value, bool writable)
{
  symbol base = symbols.base (value);
  if (symbols.is_derived (value))
    note (base ? not_followed : flaw{ "is passed on here", true }, value);
  m_escaped.insert (base);
  /* The elements of a constant span can still be written.  */
  if (!writable
      && (base == symbols.watched.base || m_buffer.kind == STARPU_GCC_VECTOR))
    m_untrusted.try_emplace (base, user_location ());
}

void
reduction_tracer::on_unseen_call (tree function,
                                  const std::vector<formula> &arguments)
{
  /* A function of another file is trusted to accumulate.  One of the C library
     does not, and one of this file would have been followed if it could be.  */
  bool is_trusted = function && !find_body (function)
                    && !fndecl_built_in_p (function)
                    && !has_attribute (function, "leaf");
  for (const formula &each : arguments)
    if (symbols.is_derived (each))
      note (passed_to_function);
    else if (!is_trusted)
      m_untrusted.try_emplace (symbols.base (each), user_location ());
  if (any_derived (here.guards))
    note ({ "decides whether a function is called here", false });
}

void
reduction_tracer::on_access (const memory_access &access)
{
  const formula &address = access.bytes.address;
  if (symbols.is_derived (address)
      || symbols.is_derived (access.bytes.size.value_or (0)))
    note (symbols.is_stray (address) ? not_followed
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
        { *access.stored, here.guards, user_location (), tick (),
          is_optional (m_extents) });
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
  if (symbols.is_stray (address))
    m_strays.insert (base ? base
                          : symbols.anything (ptr_type_node).as_symbol ());
  /* The library copies bytes, whatever they hold.  */
  if (access.may_be_empty)
    m_untrusted.try_emplace (base, user_location ());
  if (access.kind == memory_access::read)
    return;

  bool is_local = object.kind == symbol_kind::local;
  if (is_local && !access.may_be_empty
      && (address - formula::of (base)).as_constant ())
    return;
  /* The tracer has no cell for what is stored there.  */
  bool is_own = is_local || object.kind == symbol_kind::allocation
                || symbols.is_stray (address);
  if (access.stored && symbols.is_derived (*access.stored))
    note ({ "is stored elsewhere here", !is_own }, *access.stored);
  else if (any_derived (here.guards))
    note ({ "is tested to decide another store here", !is_own });
}

/* See whether a derived value, or a pointer into the buffer, may have been used
   without being recognized.  */
void
reduction_tracer::check_leaks ()
{
  const watched_buffer &watched = symbols.watched;
  auto meet = [] (const std::set<symbol> &a, const std::set<symbol> &b) {
    return std::any_of (a.begin (), a.end (),
                        [&] (symbol each) { return b.count (each); });
  };
  std::set<symbol> escaped = symbols.reachable (m_escaped);
  std::set<symbol> used = symbols.reachable (m_strays);
  is_handed_on = escaped.count (watched.base);
  if (!watched.base || meet (watched.forgotten, watched.guessed)
      || meet (watched.forgotten, escaped) || meet (watched.forgotten, used)
      || meet (watched.holders, escaped) || symbols.lead_to_watched (m_strays)
      || (is_handed_on && !m_strays.empty ())
      || symbols.lead_to_watched (watched.destroyed))
    note (not_followed, m_buffer.location, tick ());
  for (auto [base, where] : m_untrusted)
    if (!m_obstacle && symbols.lead_to_watched ({ base }))
      note (passed_to_function, where, tick ());
}

/* Check the STORES, one of which may replace the value ELEMENT.  A flaw in them
   is a mistake only if it IS_CERTAIN that their values have been followed.  */
void
reduction_tracer::check_stores (const formula &element,
                                const std::vector<element_store> &stores,
                                bool is_certain)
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
      is_certain &= !each.is_optional;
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
    note ({ found->problem, found->is_mistake && is_certain },
          stores.front ().location, stores.front ().time);
}

/* What keeps FUNCTION from working on a private copy, if anything does.  */
std::optional<reduction_obstacle>
reduction_tracer::check (tree function)
{
  trace (function);
  check_leaks ();
  bool is_followed = !m_obstacle || m_obstacle->is_mistake;
  for (const auto &[element, stores] : m_stores)
    check_stores (element, stores, is_followed);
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
        && (!buffer.obstacle
            || found->is_mistake > buffer.obstacle->is_mistake))
      buffer.obstacle = found;
  };
  if (owner.result ())
    add (reduction_obstacle{ buffer.location,
                             "may decide what the task returns", false });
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
