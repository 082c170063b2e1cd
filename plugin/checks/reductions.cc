/* Deciding which reductions can have private copies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/reductions.h"

#include "checks/accumulation.h"
#include "footprints/interpreter.h"
#include "library/blas.h"

/* Merging private copies gives the sequential answer if two things hold.
   Nothing but the buffer depends on what the buffer holds, which this file
   checks.  And each element only gets values that are accumulated from its own,
   which `accumulation' checks.  Both read the list of accesses that the
   footprint interpreter makes while it watches the buffer.  */

namespace starpu_gcc::footprints
{

namespace
{

constexpr flaw passed_to_function{ "may be used by a function here", false };

/* Whether FUNCTION, which may be null, is trusted to accumulate into a buffer
   that it is given.  A BLAS routine is, and so is a function from another of
   the program's files.  A library's other functions, such as qsort, are not.
   One of this file has been followed if it could be.  */
bool
is_trusted (tree function)
{
  return function && !find_body (written_as (function))
         && !fndecl_built_in_p (function) && !has_attribute (function, "leaf")
         && !known_entry (function)
         && (!is_from_library (function) || find_blas_routine (function));
}

/* Checks what one implementation does with one reduction's buffer.  */
class reduction_checker
{
public:
  reduction_checker (const parameter &buffer, merge_rule &rule)
      : m_buffer (buffer), m_rule (rule), m_accumulation (m_atoms, buffer, rule)
  {
  }

  std::optional<reduction_obstacle> check (const task &owner, tree function);

private:
  bool is_optional (const access &use);
  bool leads_to_watched (const formula &pointer);
  void note (const flaw &found, const access &use);
  void check_use (const access &use);
  void check_argument (const access &use);
  void check_buffer_access (const access &use);
  void check_other_access (const access &use);
  void check_stores (const std::vector<const access *> &stores,
                     bool is_certain);

  const parameter &m_buffer;
  merge_rule &m_rule;
  findings m_found;
  atom_table &m_atoms = m_found.atoms;
  accumulation m_accumulation;
  /* The atoms that the task's extents are made of.  */
  std::set<symbol> m_sizes;
  /* The stores in the buffer, by the value that they replace.  Those that
     replace the same one are on different paths.  */
  std::map<formula, std::vector<const access *>> m_stores;

  std::optional<reduction_obstacle> m_obstacle;
  const access *m_obstacle_use = nullptr;
};

/* Whether USE depends on an argument that is in no extent, and not on data.  A
   caller may then never let it happen.  */
bool
reduction_checker::is_optional (const access &use)
{
  return std::any_of (
      use.guards.begin (), use.guards.end (), [&] (const formula &guard) {
        bool is_option = false;
        bool is_data = false;
        m_atoms.visit (guard, [&] (symbol name) {
          const atom &part = m_atoms[name];
          is_option |= part.code == op::argument && !m_sizes.count (name);
          is_data |= part.operation == MEM_REF || part.is_derived;
          return true;
        });
        return is_option && !is_data;
      });
}

/* Whether POINTER may lead to the buffer, or to a derived value.  */
bool
reduction_checker::leads_to_watched (const formula &pointer)
{
  std::set<symbol> bases = reachable_bases (m_found, pointer);
  return std::any_of (bases.begin (), bases.end (), [&] (symbol each) {
    return each == m_found.buffer || m_found.objects[each].holds_derived;
  });
}

/* USE has the flaw FOUND.  Keep the first sure mistake, or with none the first
   flaw.  */
void
reduction_checker::note (const flaw &found, const access &use)
{
  bool is_mistake = found.is_mistake && !is_optional (use)
                    && !m_accumulation.may_cancel (use.value);
  if (m_obstacle
      && std::pair (!m_obstacle->is_mistake, m_obstacle_use)
             <= std::pair (!is_mistake, &use))
    return;
  m_obstacle = { use.location, found.problem, is_mistake };
  m_obstacle_use = &use;
}

void
reduction_checker::check_use (const access &use)
{
  switch (use.kind)
    {
    case use_kind::test:
      /* Other operators can be spelled with a test, as a maximum often is.  */
      if (m_buffer.reduction == STARPU_GCC_ADD
          && TREE_CODE (m_buffer.element) != BOOLEAN_TYPE)
        note ({ "is tested here", true }, use);
      return;
    case use_kind::output:
      if (m_atoms.is_derived (use.value))
        note ({ "is passed on here", true }, use);
      return;
    case use_kind::argument:
      return check_argument (use);
    case use_kind::call:
      if (any_derived (m_atoms, use.guards))
        note ({ "decides whether a function is called here", false }, use);
      return;
    case use_kind::loss:
      return note (not_followed, use);
    case use_kind::bytes:
    case use_kind::value:
      break;
    }
  if (symbol base = m_atoms.base (use.address);
      m_atoms.is_derived (use.address))
    note (base && !m_atoms[base].is_derived
              ? flaw{ "is used as an index here", true }
              : not_followed,
          use);
  else if (m_atoms.root (use.address) == m_found.buffer)
    check_buffer_access (use);
  else
    check_other_access (use);
}

void
reduction_checker::check_argument (const access &use)
{
  if (m_atoms.is_derived (use.value))
    return note (passed_to_function, use);
  std::set<symbol> bases = reachable_bases (m_found, use.value);
  bool reaches_copy
      = std::any_of (bases.begin (), bases.end (), [&] (symbol each) {
          return m_found.objects[each].holds_derived;
        });
  if (!reaches_copy && !bases.count (m_found.buffer))
    return;
  /* The elements of a constant span can still be written.  */
  bool only_reads = !use.writes
                    && (m_atoms.root (use.value) == m_found.buffer
                        || m_buffer.kind == STARPU_GCC_VECTOR);
  if (reaches_copy || only_reads || !is_trusted (use.callee))
    note (passed_to_function, use);
  m_rule.has_unseen_updates = true;
}

void
reduction_checker::check_buffer_access (const access &use)
{
  if (use.kind == use_kind::value)
    {
      if (use.writes)
        m_stores[use.replaced_value].push_back (&use);
    }
  else if (!use.writes)
    note ({ "is copied here", false }, use);
  else if (!use.is_zeroing || !m_accumulation.absorbs (0)
           || any_derived (m_atoms, use.guards))
    note ({ overwritten.problem, !m_obstacle }, use);
}

void
reduction_checker::check_other_access (const access &use)
{
  const atom &root = m_atoms[m_atoms.root (use.address)];
  /* The interpreter itself marks the private objects that are written.  */
  if (use.writes && root.code == op::object)
    return;
  bool is_shared = root.code == op::argument || root.code == op::global
                   || root.code == op::load;
  if (m_atoms.is_derived (use.value))
    note ({ "is stored elsewhere here", is_shared }, use);
  else if (use.writes && any_derived (m_atoms, use.guards))
    note ({ "is tested to decide another store here", is_shared }, use);
  else if (leads_to_watched (use.address)
           || (m_atoms.base (use.value) && leads_to_watched (use.value)))
    note (not_followed, use);
}

/* Check the STORES, one of which may replace an element's value.  A flaw in
   them is a mistake only if it IS_CERTAIN that their values have been followed.
 */
void
reduction_checker::check_stores (const std::vector<const access *> &stores,
                                 bool is_certain)
{
  auto is_irrelevant = [&] (const formula &guard) {
    return !m_atoms.is_derived (guard) && !tests_for_nan (m_atoms, guard)
           && std::all_of (stores.begin (), stores.end (),
                           [&] (const access *each) {
                             return std::count (each->guards.begin (),
                                                each->guards.end (), guard);
                           });
  };
  const formula &element = stores.front ()->replaced_value;
  formula outcome = element;
  bool is_conditional = false;
  for (const access *each : stores)
    {
      is_certain &= !is_optional (*each);
      formula reached = 1;
      for (const formula &guard : each->guards)
        {
          /* A drift stands for a loop's test.  */
          is_conditional |= m_atoms[guard.as_symbol ()].code != op::drift;
          if (!is_irrelevant (guard))
            reached = m_atoms.make (op::both, { reached, guard });
        }
      /* Stores that no guard tells apart may each be the one that is made.  */
      if (reached == 1 && stores.size () > 1)
        reached = m_atoms.unknown_truth ();
      outcome = m_atoms.make (op::select, { reached, each->value, outcome });
    }
  if (std::optional<flaw> found
      = m_accumulation.check (outcome, element, is_conditional))
    note ({ found->problem, found->is_mistake && is_certain },
          *stores.front ());
}

/* What keeps FUNCTION, which implements OWNER, from working on a private copy,
   if anything does.  */
std::optional<reduction_obstacle>
reduction_checker::check (const task &owner, tree function)
{
  std::set<size_t> changed_vectors;
  for (const std::optional<formula> &size :
       interpreter (m_found, &m_buffer)
           .run_task (owner, function, changed_vectors))
    m_atoms.visit (size.value_or (0), [this] (symbol name) {
      return m_sizes.insert (name).second;
    });

  bool has_leaked = std::any_of (
      m_found.objects.begin (), m_found.objects.end (), [] (const auto &each) {
        return each.second.holds_derived && each.second.is_read_blindly;
      });
  if (has_leaked || !m_found.buffer)
    {
      access &leak = m_found.accesses.emplace_back (access{ 0, 0, false });
      leak.kind = use_kind::loss;
      leak.location = m_buffer.location;
    }
  for (const access &each : m_found.accesses)
    check_use (each);
  bool is_followed = !m_obstacle || m_obstacle->is_mistake;
  for (const auto &[element, stores] : m_stores)
    check_stores (stores, is_followed);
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
  footprints::merge_rule rule;
  auto check_rule = [&] {
    if (const char *problem = rule.problem (buffer))
      add (reduction_obstacle{ buffer.location, problem, false });
  };
  /* A problem with the rule itself applies to every implementation, so it is
     checked first and becomes the reason that is reported.  */
  check_rule ();
  for (const implementation &each : owner.implementations)
    if (each.target == STARPU_GCC_CPU && find_body (each.function))
      add (footprints::reduction_checker (buffer, rule)
               .check (owner, each.function));
    else
      rule.has_unseen_updates = true;

  check_rule ();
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
