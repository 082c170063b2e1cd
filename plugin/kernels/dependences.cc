/* Whether a loop's iterations may run side by side.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/dependences.h"

#include "kernels/extremes.h"
#include "kernels/printer.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* More pairs of accesses than this are over the budget.  */
constexpr size_t pair_limit = 200000;

std::string
describe (const access &each)
{
  return std::string (each.writes ? "the write of '" : "the read of '")
         + describe (each.place) + "' on line "
         + std::to_string (each.owner->where.line);
}

/* The accesses are named only if the user would recognize them.  */
obstacle
dependence (const statement &loop, const access &earlier, const access &later,
            collision found)
{
  auto is_recognizable = [&] (const access &each) {
    return as_written (each.place)
           && !(loop.where.library_function
                && each.owner->where.library_function);
  };
  bool proved = found == collision::certain;
  std::string verb = proved ? " depends on " : " may depend on ";
  if (!is_recognizable (earlier) || !is_recognizable (later))
    return { "an iteration" + verb + "an earlier one", proved };
  return { describe (later) + verb + describe (earlier)
               + " in an earlier iteration",
           proved };
}

class loop_analysis
{
public:
  loop_analysis (const statement &loop, const surroundings &outside)
      : m_loop (loop), m_outside (outside), m_tester (loop, outside.around),
        m_updates (find_updates (loop.body))
  {
  }

  verdict
  run ()
  {
    sort_variables ();
    find_shared_accesses ();
    test_pairs ();
    if (!m_result.blocked)
      gather_reductions ();
    m_result.assumed.add (m_tester.assumed);
    return m_result;
  }

private:
  void
  sort_variables ()
  {
    expr_set exposed = exposed_variables (m_loop.body);
    size_t bytes = 0;
    for (expr each : m_tester.varying ().assigned)
      {
        if (exposed.count (each) && each != m_loop.target)
          m_shared.insert (each);
        else if (!m_outside.after.has (each))
          m_result.privates.insert (each);
        else if (always_sets (m_loop.body, each))
          m_result.last_privates.insert (each);
        else
          m_shared.insert (each);

        if (!m_shared.count (each) && each->type->is_aggregate ()
            && (bytes += each->type->size) > private_bytes_limit)
          m_result.blocked
              = { "each iteration would need its own "
                      + (as_written (each) ? "'" + describe (each) + "'"
                                           : "temporary")
                      + ", and may have only "
                      + std::to_string (private_bytes_limit) + " bytes",
                  false };
      }
  }

  void
  find_shared_accesses ()
  {
    const expr_set &stored = m_tester.varying ().stored;
    std::vector<access> all = find_accesses (m_loop, [&] (expr root) {
      /* An iteration that allocates an array has its own.  */
      if (root->type->is_handle ()
          && (m_loop.is_independent
              || (root->where == storage::scratch
                  && m_result.privates.count (root))))
        return m_shared.count (root) != 0;
      return m_shared.count (root)
             || std::any_of (stored.begin (), stored.end (), [=] (expr each) {
                  return may_alias (each, root);
                });
    });
    /* Identical accesses in the same statement count once.  */
    std::set<std::tuple<expr, bool, const statement *>> seen;
    for (const access &each : all)
      if ((is_in_buffer (each.place) || m_shared.count (root_of (each.place)))
          && seen.emplace (each.place, each.writes, each.owner).second)
        m_accesses.push_back (each);
  }

  /* The kind of accumulation that EACH is part of, or nothing if the access is
     not to the place of an update.  */
  std::optional<accumulation>
  role (const access &each) const
  {
    auto found = m_updates.find (each.owner);
    if (found == m_updates.end () || found->second.place != each.place)
      return {};
    return found->second.kind;
  }

  /* Whether PLACE may be another one in another iteration.  */
  bool
  moves (expr place) const
  {
    for (; !place->operands.empty (); place = place[0])
      if (place.is (op::element)
          && (m_tester.varying ().changes (place[1])
              || (place[0]->type->is_handle ()
                  && m_tester.varying ().changes (place[0]))))
        return true;
    return false;
  }

  /* Whether A and B, and all else that touches their place, only set a
     flag.  */
  bool
  store_the_same (const access &a, const access &b)
  {
    if (!a.writes || !b.writes || a.place != b.place
        || a.owner->value != b.owner->value || a.place->type->is_handle ()
        || m_tester.varying ().changes (a.owner->value) || moves (a.place))
      return false;
    return std::all_of (
        m_accesses.begin (), m_accesses.end (), [&] (const access &other) {
          return other.place == a.place
                     ? other.writes && other.owner->value == a.owner->value
                     : m_tester.at_all (a, other) == collision::none;
        });
  }

  void
  test_pairs ()
  {
    size_t pairs = 0;
    /* A read of what was written before is the easiest to understand.  */
    for (auto [first_writes, second_writes] :
         { std::pair (true, false), { false, true }, { true, true } })
      for (const access &first : m_accesses)
        for (const access &second : m_accesses)
          if (m_result.blocked)
            return;
          else if (first.writes != first_writes)
            break;
          else if (++pairs > pair_limit)
            throw over_budget ();
          else if (second.writes == second_writes)
            test_pair (first, second);
  }

  void
  test_pair (const access &first, const access &second)
  {
    if (store_the_same (first, second))
      {
        m_result.flags[first.place] = first.owner->value;
        return;
      }
    collision found = m_tester.across_iterations (first, second);
    if (found == collision::none)
      return;
    if (role (first) && role (first) == role (second)
        && root_of (first.place) == root_of (second.place))
      m_reduced.try_emplace ({ shape_of (first.place), *role (first) },
                             dependence (m_loop, first, second, found));
    else if (m_loop.promised && found == collision::possible)
      trust (first);
    else
      m_result.blocked = dependence (m_loop, first, second, found);
  }

  void
  trust (const access &first)
  {
    m_result.on_trust = true;
    /* Iterations that share a scalar could not be independent.  */
    if (first.place.is (op::variable) && !first.place->type->is_aggregate ()
        && !m_outside.after.has (first.place))
      m_result.privates.insert (first.place);
  }

  void
  gather_reductions ()
  {
    expr_set arrays;
    for (const auto &[key, reason] : m_reduced)
      {
        auto [shape, kind] = key;
        reduction found{ kind, {}, false, reason.reason };
        if (!is_isolated (shape, found) || !can_merge (shape, found)
            || (found.is_array && !arrays.insert (shape).second))
          {
            m_result.on_trust |= m_loop.promised && !reason.proved;
            if (!m_loop.promised || reason.proved)
              m_result.blocked = reason;
          }
        else if (found.is_array)
          m_result.reductions.push_back (found);
        else
          for (expr place : found.places)
            m_result.reductions.push_back (
                { kind, { place }, false, reason.reason, found.needs_order });
      }
  }

  /* Fill in FOUND from the updates of SHAPE, and tell whether nothing else
     touches their places.  */
  bool
  is_isolated (expr shape, reduction &found)
  {
    auto belongs = [&] (const access &each) {
      return role (each) == found.kind && shape_of (each.place) == shape;
    };
    for (const access &each : m_accesses)
      if (each.writes && belongs (each))
        {
          found.places.insert (each.place);
          found.is_array |= moves (each.place);
          found.needs_order
              |= depends_on_order (m_updates.at (each.owner), m_loop.body);
          for (const access &other : m_accesses)
            if (!belongs (other)
                && (other.place == each.place
                    || m_tester.at_all (each, other) != collision::none))
              return false;
        }
    return true;
  }

  /* Whether the skeletons can merge FOUND into SHAPE.  */
  bool
  can_merge (expr shape, const reduction &found)
  {
    /* The skeletons need the size of the whole array, which is known for a
       buffer only if its handle is a parameter.  */
    expr root = root_of (shape);
    if (found.is_array && root->type->is_handle ()
        && root->where != storage::parameter)
      return false;
    if (shape->type->is_boolean
        || (found.kind != accumulation::all && found.kind != accumulation::any))
      return true;
    for (expr place : found.places)
      if (!found.is_array)
        m_result.assumed.add (
            either (equal (place, constant (place->type, 0)),
                    equal (place, constant (place->type, 1))));
    return !found.is_array;
  }

  const statement &m_loop;
  const surroundings &m_outside;
  collision_tester m_tester;
  std::map<const statement *, update> m_updates;
  expr_set m_shared;
  std::vector<access> m_accesses;
  /* The updates that collide, with what to say if they are no reduction.  */
  std::map<std::pair<expr, accumulation>, obstacle> m_reduced;
  verdict m_result;
};

verdict
blocked_by (const std::string &reason, bool proved)
{
  verdict result;
  result.blocked = { reason, proved };
  return result;
}

/* Whether each iteration of LOOP sets what it reads of VARIABLE.  */
bool
sets_what_it_reads (const statement &loop, expr variable)
{
  std::vector<access> accesses
      = find_accesses (loop, [=] (expr root) { return root == variable; });
  std::vector<const access *> writes;
  for (const access &each : accesses)
    if (each.writes)
      writes.push_back (&each);
  frames nothing;
  collision_tester tester (loop, nothing);
  try
    {
      return !writes.empty ()
             && std::all_of (
                 accesses.begin (), accesses.end (), [&] (auto &each) {
                   return each.writes || tester.is_covered (each, writes);
                 });
    }
  catch (over_budget)
    {
      return false;
    }
}

/* Declare VARIABLE in loops of LIST, if all its uses there are in such
   loops.  */
bool
sink_declaration (statements &list, expr variable)
{
  for (statement &each : list)
    {
      if (each.is (action::declare) || !effects (each).touches (variable))
        continue;
      expr_set own;
      add_own_uses (each, own);
      if (own.count (variable) || each.is (action::assign))
        return false;
      statement changed = each;
      if (sink_declaration (changed.body, variable)
          && sink_declaration (changed.otherwise, variable))
        each = std::move (changed);
      else if (each.is (action::count) && sets_what_it_reads (each, variable))
        each.body.insert (each.body.begin (), declare (variable, each.where));
      else
        return false;
    }
  return true;
}

}

surroundings
surroundings::inside (const statement &owner, bool otherwise) const
{
  surroundings result{ around, after.inside (owner) };
  if (owner.is (action::count)
      || (owner.is (action::branch) && !effects (owner).changes (owner.value)))
    result.around.push_back ({ &owner, otherwise });
  return result;
}

std::vector<surroundings>
surroundings::of_each (const statements &list) const
{
  std::vector<surroundings> result;
  for (liveness &each : after.after_each (list))
    result.push_back ({ around, std::move (each) });
  return result;
}

bool
has_array_reduction (const std::vector<reduction> &reductions)
{
  return std::any_of (reductions.begin (), reductions.end (),
                      [] (const reduction &each) { return each.is_array; });
}

verdict
analyze (const statement &loop, const surroundings &outside)
{
  if (const statement *escape = find_escape (loop.body))
    return blocked_by (loop.where.library_function
                           ? "the loop may be left early"
                           : "it may be left early, on line "
                                 + std::to_string (escape->where.line),
                       true);
  if (!loop.is (action::count))
    return blocked_by (
        loop.where.library_function
            ? "the loop's iterations cannot be counted when it starts"
            : "its iterations cannot be counted when it starts",
        true);
  try
    {
      return loop_analysis (loop, outside).run ();
    }
  catch (over_budget)
    {
      return blocked_by ("analysing it is over the budget", false);
    }
}

void
privatize_aggregates (statements &body)
{
  for (expr variable : effects (body).assigned)
    if (variable->type->is_aggregate ()
        && variable->type->size <= private_bytes_limit)
      if (statements changed = body; sink_declaration (changed, variable))
        body = std::move (changed);
}

}
