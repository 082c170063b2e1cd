/* Code that all the work-items of a GPU's group run together.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/teams.h"

#include "kernels/dialects.h"
#include "kernels/driver-faults.h"
#include "kernels/work.h"
#include "kernels/skeletons/skeletons.h"
#include "kernels/skeletons/vectors.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A shorter row would leave most of a group idle.  */
constexpr int64_t shortest_team_row = 128;

bool
is_nest (const statement &each)
{
  return each.is (action::nest);
}

/* Leave one barrier of each run in LIST.  */
void
merge_barriers (statements &list)
{
  list.erase (std::unique (list.begin (), list.end (),
                           [] (const statement &a, const statement &b) {
                             return a.is (action::barrier)
                                    && b.is (action::barrier);
                           }),
              list.end ());
}

statements
by_one_item (statements code)
{
  return { barrier (),
           branch (equal (local_id (0), number (0)), std::move (code)),
           barrier () };
}

bool
share_nest (statement nest, const liveness &after, statements &code)
{
  const std::vector<reduction> &reductions = nest.nest->reductions;
  if (has_array_reduction (reductions))
    return false;
  std::vector<expr> parts;
  for (const reduction &each : reductions)
    {
      expr place = *each.places.begin ();
      parts.push_back (variable (root_of (place)->name + "_part", place->type));
      code.push_back (
          assign (parts.back (), identity (each.kind, place->type)));
      substitute (nest.body, { { place, parts.back () } });
    }
  effects changed (nest);
  for (expr each : changed.assigned)
    if (after.has (each))
      return false;

  statement &loop = band_loop (nest, by_coalescing (nest)[0].counter);
  interleave (loop, local_id (0), number (gpu_group_size));
  if (!contains_loop (loop.body))
    loop.unrolling = 4;
  if (!changed.stored.empty ())
    code.push_back (barrier ());
  append (code, nest.body);
  if (!changed.stored.empty ())
    code.push_back (barrier ());

  for (size_t i = 0; i < parts.size (); i++)
    {
      accumulation kind = reductions[i].kind;
      expr place = *reductions[i].places.begin ();
      expr total = total_in_group (kind, parts[i], local_id (0), code);
      statement merge = merge_part (kind, place, total);
      append (code, is_in_buffer (place)
                        ? by_one_item ({ merge })
                        : statements{ barrier (), merge, barrier () });
    }
  return true;
}

/* Append LIST to CODE, with all but its barriers run only if GUARD holds.  */
void
append_guarded (const statements &list, expr guard, statements &code)
{
  statements guarded;
  for (const statement &each : list)
    {
      if (each.is (action::barrier))
        guarded.push_back (each);
      else if (guarded.empty () || guarded.back ().is (action::barrier))
        guarded.push_back (branch (guard, { each }));
      else
        guarded.back ().body.push_back (each);
    }
  /* What one piece sets and the next reads has no value before them.  */
  expr_set given = exposed_variables ({ branch (guard, list) });
  for (expr each : exposed_variables (guarded))
    if (!given.count (each))
      code.push_back (declare (each));
  append (code, guarded);
}

/* What a group runs for LIST, which AFTER follows.  Its work-items share out
   the nests, and each does all the rest but for the stores.  There is nothing
   if they cannot, as when a nest sets a variable.

   No barrier of the result is inside a loop or a branch.  PoCL 3.1 miscompiles
   a loop that has such barriers, even with its optimiser off.  */
std::optional<statements>
work_as_team (const statements &list, const liveness &after)
{
  if (trips_jump_fault (list))
    return {};
  statements code;
  std::vector<liveness> points = after.after_each (list);
  for (size_t i = 0; i < list.size (); i++)
    {
      const statement &each = list[i];
      effects changed (each);
      bool is_sequential = !has_nest ({ each });
      bool is_contained = is_sequential && !find_escape ({ each });
      for (expr variable : changed.assigned)
        is_contained = is_contained && !points[i].has (variable);

      if (is_nest (each))
        {
          if (!share_nest (each, points[i], code))
            return {};
        }
      else if (changed.stored.empty () && is_sequential)
        code.push_back (each);
      else if (is_contained)
        append (code, by_one_item ({ each }));
      else if (!each.is (action::branch))
        return {};
      else
        {
          std::optional<statements> body = work_as_team (each.body, points[i]);
          std::optional<statements> otherwise
              = work_as_team (each.otherwise, points[i]);
          if (!body || !otherwise)
            return {};
          expr taken = variable ("taken", int32 ());
          code.push_back (assign (taken, each.value, each.where));
          append_guarded (*body, truth (taken), code);
          append_guarded (*otherwise, negation (truth (taken)), code);
        }
    }
  merge_barriers (code);
  return code;
}

/* A bound on how many statements the nests in LIST run, each once, inside
   LOOPS.  */
expr
work_of_nests (const statements &list, std::vector<const statement *> loops,
               const effects &varying)
{
  expr total = number (0);
  for (const statement &each : list)
    {
      if (each.is (action::count))
        loops.push_back (&each);
      total = total
              + (is_nest (each)
                     ? work_of (each.body, loops, varying)
                     : work_of_nests (each.body, loops, varying)
                           + work_of_nests (each.otherwise, loops, varying));
      if (each.is (action::count))
        loops.pop_back ();
    }
  return total;
}

/* How many launches the nests in LIST take, each once.  A reduction has a
   second, for its total.  */
int64_t
count_launches (const statements &list)
{
  int64_t count = 0;
  for_each_statement (list, [&] (const statement &each) {
    if (is_nest (each))
      count += 1 + !each.nest->reductions.empty ();
  });
  return count;
}

void
dissolve_nests (statements &list, const machine &device)
{
  for_each_statement (list, [&] (statement &each) {
    if (!is_nest (each))
      return;
    statement &innermost = band_loop (each, each.nest->band.back ().counter);
    if (each.nest->reductions.empty () && !each.nest->has_results)
      {
        unroll_short_loops (innermost.body);
        innermost = block (new_label (), vectorize (innermost, device));
      }
    each = statement (each.body[0]);
  });
}

/* The launch of one group for LOOP, if there can be one.  */
std::optional<statement>
launch_one_team (const statement &loop, const liveness &after)
{
  /* Each work-item needs variables of its own.  */
  statements before;
  statements results;
  expr_map own;
  expr_set exposed = exposed_variables ({ loop });
  size_t private_bytes = 0;
  for (expr each : effects (loop).assigned)
    if ((private_bytes += each->type->size) > private_bytes_limit)
      return {};
    else if (exposed.count (each) || after.has (each))
      {
        if (each->type->is_aggregate ()
            || (each->type->is_handle () && after.has (each)))
          return {};
        own[each] = twin (each);
        before.push_back (assign (own[each], each));
        if (after.has (each))
          results.push_back (assign (each, own[each]));
      }
  std::optional<statements> step
      = work_as_team (loop.body, after.inside (loop));
  if (!step)
    return {};
  statements team = { with_body (loop, *step) };
  substitute (team, own);
  append (before, team);
  if (!results.empty ())
    append (before, by_one_item (results));
  return launch ({ { number (1) }, { number (gpu_group_size) } }, before,
                 loop.where, "All steps in one group, for small sizes");
}

}

statements
expand_with_teams (const statement &nest, statements fallback)
{
  const parallel_nest &shape = *nest.nest;
  std::optional<statements> team = work_as_team (shape.row_schedule, {});
  if (shape.row_schedule.empty () || !team)
    return fallback;
  statement rows = with_body (nest.body[0], *team);
  expr count = trip_count (rows);
  expr groups = smaller (count, number (most_groups_on_first_axis));
  interleave (rows, group_id (0), groups);
  return { branch (
      both (less (number (0), count),
            less (number (shortest_team_row), shape.row_length)),
      { launch (
          { { groups }, { number (gpu_group_size) } }, { rows }, nest.where,
          "A group for each " + legal_name (shape.band[0].counter->name)) },
      std::move (fallback), nest.where) };
}

statements
avoid_small_launches (const statement &loop, const liveness &after,
                      const machine &device, const statement &launching)
{
  statements small = { loop };

  if (has_allocation (small) || find_escape (small))
    return { launching };
  expr work = work_of_nests (small, {}, effects (loop));
  int64_t launches = 1;
  if (device.kind == device_kind::cpu)
    {
      launches = count_launches (loop.body);
      dissolve_nests (small, device);
    }
  else if (std::optional<statement> team = launch_one_team (loop, after))
    small = { *team };
  else
    return { launching };
  return { branch (less (work, device.small_nest * number (launches)), small,
                   { launching }, loop.where) };
}

}
