/* Joining neighbouring loops, so that their data is read once.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/fusion.h"

#include "kernels/exposure.h"
#include "kernels/extremes.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A longer body would need too many registers.  */
constexpr size_t most_statements = 16;

/* FIRST with the body of SECOND after its own, if they count alike at each
   level.  */
std::optional<statement>
join (const statement &first, statement second)
{
  if (!first.is (action::count) || !second.is (action::count) || first.promised
      || second.promised || first.is_independent || second.is_independent
      || first.value != second.value || first.limit != second.limit
      || first.step != second.step || first.down != second.down
      || is_short (first))
    return {};
  substitute (second.body, { { second.target,
                               convert (second.target->type, first.target) } });
  statement joined = first;
  if (!contains_loop (first.body) && !contains_loop (second.body))
    append (joined.body, second.body);
  else if (std::optional<statement> inner
           = first.body.size () == 1 && second.body.size () == 1
                 ? join (first.body[0], second.body[0])
                 : std::nullopt)
    joined.body = { *inner };
  else
    return {};
  return joined.body.size () <= most_statements ? std::optional (joined)
                                                : std::nullopt;
}

/* Whether A and B share a buffer, and no variable that either sets.  */
bool
may_gain (const statement &a, const statement &b)
{
  effects first (a);
  effects second (b);
  for (auto [loop, other] : { std::pair (&a, &second), { &b, &first } })
    for (expr each : exposed_variables ({ *loop }))
      if (other->assigned.count (each))
        return false;
  return !first.changes (b.value) && !first.changes (b.limit)
         && std::any_of (
             first.used.begin (), first.used.end (), [&] (expr each) {
               return each->type->is_handle () && second.used.count (each);
             });
}

/* Whether each level of LOOP is parallel with no more checks.  If so, record
   their verdicts for the levels of ORIGINAL in ABSORBED.  */
bool
stays_parallel (const statement &loop, const surroundings &outside,
                const statement &original,
                std::map<uint64_t, verdict> &absorbed)
{
  verdict found = analyze (loop, outside);
  if (found.blocked || has_array_reduction (found.reductions)
      || find_ordered (found.reductions) || !found.last_privates.empty ()
      || !found.flags.empty () || !is_constant (found.assumed.at_loop, 1)
      || (contains_loop (loop.body)
          && !stays_parallel (loop.body[0], outside.inside (loop),
                              original.body[0], absorbed)))
    return false;
  absorbed.try_emplace (original.where.location, analyze (original, outside));
  return true;
}

/* Whether EACH only starts a variable, and could as well come before LOOP.  */
bool
can_precede (const statement &each, const statement &loop)
{
  effects changed (loop);
  return each.is (action::assign) && each.target.is (op::variable)
         && !changed.touches (each.target) && !changed.changes (each.value);
}

}

statements
fuse_loops (statements list, const surroundings &at_end,
            std::map<uint64_t, verdict> &absorbed)
{
  std::vector<surroundings> points = at_end.of_each (list);
  statements result;
  for (size_t i = 0; i < list.size (); i++)
    {
      statement loop = list[i];
      for (size_t next = i + 1; loop.is (action::count) && next < list.size ();
           next++)
        {
          if (can_precede (list[next], loop))
            continue;
          std::optional<statement> joined = join (loop, list[next]);
          std::map<uint64_t, verdict> verdicts;
          if (!joined || !may_gain (loop, list[next])
              || !stays_parallel (*joined, points[next], list[next], verdicts))
            break;
          stays_parallel (loop, points[i], loop, verdicts);
          absorbed.merge (verdicts);
          result.insert (result.end (), list.data () + i + 1,
                         list.data () + next);
          loop = *joined;
          i = next;
        }
      result.push_back (std::move (loop));
    }
  return result;
}

}
