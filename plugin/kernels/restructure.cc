/* Distributing and interchanging loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/restructure.h"

#include "kernels/intervals.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A longer body is not worth the pairs of accesses that it has.  */
constexpr size_t statement_limit = 64;

void
forbid (std::vector<cut> &cuts, size_t first_part, size_t last_part)
{
  for (size_t i = first_part + 1; i <= last_part; i++)
    cuts[i].legal = false;
}

void
follow_variables (const statement &loop, const surroundings &outside,
                  std::vector<cut> &cuts)
{
  std::vector<effects> parts (loop.body.begin (), loop.body.end ());
  std::vector<liveness> after = liveness ().after_each (loop.body);
  expr_set exposed = exposed_variables (loop.body);
  for (expr variable : effects (loop.body).assigned)
    {
      auto touches
          = [=] (const effects &part) { return part.touches (variable); };
      size_t first = std::find_if (parts.begin (), parts.end (), touches)
                     - parts.begin ();
      size_t last = parts.rend () - 1
                    - std::find_if (parts.rbegin (), parts.rend (), touches);
      if (exposed.count (variable) || outside.after.has (variable))
        forbid (cuts, first, last);
      for (size_t i = first + 1; i <= last; i++)
        if (after[i - 1].has (variable))
          {
            cuts[i].crossing.insert (variable);
            cuts[i].legal
                &= variable->type->is_integer () || variable->type->is_real ();
          }
    }
}

/* A later statement must not be needed by an earlier one's next iteration.  */
void
follow_buffers (const statement &loop, const surroundings &outside,
                std::vector<cut> &cuts, assumptions &assumed)
{
  collision_tester tester (loop, outside.around);
  std::vector<access> accesses = find_handle_accesses (loop);
  for (const access &write : accesses)
    if (write.writes && is_in_buffer (write.place))
      for (const access &other : accesses)
        {
          auto [early, late] = other.part < write.part
                                   ? std::pair (&other, &write)
                                   : std::pair (&write, &other);
          if (std::none_of (cuts.data () + early->part + 1,
                            cuts.data () + late->part + 1,
                            [] (const cut &each) { return each.legal; }))
            continue;
          tester.assumed = {};
          if (tester.across_iterations (*late, *early) == collision::none
              && is_constant (tester.assumed.at_loop, 1))
            assumed.add (tester.assumed);
          else
            forbid (cuts, early->part, late->part);
        }
}

/* Interchange OUTER with the loop at the end of its body, if that can be
   done.  */
std::optional<statement>
interchange (const statement &outer, const surroundings &outside)
{
  const statement &inner = outer.body.back ();
  statements body (outer.body.begin (), outer.body.end () - 1);
  for (expr variable : effects (outer.body).assigned)
    if (outside.after.has (variable) && !variable->type->is_aggregate ())
      return {};
  append (body, inner.body);

  effects varying (outer);
  statement result = with_body (inner, {});
  if (varying.changes (inner.step)
      || (varying.changes (inner.value) && !is_constant (inner.step, 1)))
    return {};
  if (varying.changes (inner.value) || varying.changes (inner.limit))
    {
      /* The inner loop's bounds vary.  Once outermost, it runs over the union
         of its ranges, and a test skips the iterations that it did not
         have.  */
      std::optional<interval> range
          = bounds (inner.target, { &outer, &inner }, varying);
      if (!range)
        return {};
      result.value = inner.down ? range->high : range->low;
      result.limit
          = inner.down ? range->low - number (1) : range->high + number (1);
      auto before = [&] (expr a, expr b) {
        return inner.down ? less (b, a) : less (a, b);
      };
      expr now = wide (inner.target);
      body = { branch (both (negation (before (now, inner.value)),
                             before (now, inner.limit)),
                       body, {}, inner.where) };
    }
  result.body = { with_body (outer, body) };
  result.promised = result.is_independent = false;
  return result;
}

}

std::vector<cut>
find_cuts (const statement &loop, const surroundings &outside,
           assumptions &assumed)
{
  std::vector<cut> cuts (loop.body.size ());
  try
    {
      if (cuts.size () > statement_limit)
        throw over_budget ();
      follow_variables (loop, outside, cuts);
      follow_buffers (loop, outside, cuts, assumed);
    }
  catch (over_budget)
    {
      forbid (cuts, 0, cuts.size () - 1);
    }
  return cuts;
}

statements
distribute (const statement &loop, const std::vector<cut> &cuts,
            const std::vector<size_t> &starts)
{
  statements result;
  expr_map kept;
  for (size_t start : starts)
    for (expr scalar : cuts[start].crossing)
      if (!kept.count (scalar))
        {
          expr array = variable (scalar->name + "_of_each",
                                 handle_to (scalar->type), storage::scratch);
          result.push_back (
              { action::allocate, loop.where, array, trip_count (loop) });
          kept[scalar] = element (array, iteration_number (loop));
        }

  for (size_t i = 0; i < starts.size (); i++)
    {
      size_t end = i + 1 < starts.size () ? starts[i + 1] : cuts.size ();
      statements body (loop.body.data () + starts[i], loop.body.data () + end);
      effects changed (body);
      if (end < cuts.size ())
        for (expr scalar : cuts[end].crossing)
          if (changed.assigned.count (scalar))
            body.push_back (assign (kept[scalar], scalar, loop.where));
      for (expr scalar : exposed_variables (body))
        if (cuts[starts[i]].crossing.count (scalar))
          body.insert (body.begin (),
                       assign (scalar, kept[scalar], loop.where));
      result.push_back (with_body (loop, body));
    }
  return result;
}

bool
ends_in_sole_loop (const statements &body)
{
  if (body.empty () || !body.back ().is (action::count))
    return false;
  statements before (body.begin (), body.end () - 1);
  effects repeated (body.back ());
  effects once (before);
  expr_set exposed = exposed_variables (before);
  return once.stored.empty () && !contains_loop (before) && !find_escape (body)
         && std::none_of (once.assigned.begin (), once.assigned.end (),
                          [&] (expr each) {
                            return exposed.count (each)
                                   || repeated.assigned.count (each);
                          })
         && !contains_statement (before, [&] (const statement &each) {
              return (each.value && repeated.changes (each.value))
                     || (each.target && repeated.changes (each.target));
            });
}

std::vector<statement>
interchanges (const statement &loop, const surroundings &outside)
{
  std::vector<statement> results;
  if (!ends_in_sole_loop (loop.body))
    return results;
  std::vector<statement> inner_loops
      = interchanges (loop.body.back (), outside.inside (loop));
  inner_loops.insert (inner_loops.begin (), loop.body.back ());
  statement outer = loop;
  for (const statement &inner : inner_loops)
    {
      outer.body.back () = inner;
      if (std::optional<statement> swapped = interchange (outer, outside))
        results.push_back (*swapped);
    }
  return results;
}

}
