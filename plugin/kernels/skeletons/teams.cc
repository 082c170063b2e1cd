/* Code that the work-items of a GPU's group, or of a warp, run together.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/teams.h"

#include "kernels/dialects.h"
#include "kernels/driver-faults.h"
#include "kernels/work.h"
#include "kernels/skeletons/skeletons.h"
#include "kernels/skeletons/totals.h"
#include "kernels/skeletons/vectors.h"
#include "kernels/warps.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A shorter row would leave most of a group idle.  */
constexpr int64_t shortest_team_row = 128;
/* A sparse row's team has this many work-items at least.  */
constexpr int64_t smallest_team = 4;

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

/* Whether all the work-items of a group must run EACH.  */
bool
is_collective (const statement &each)
{
  return each.is (action::barrier) || is_if_shuffles (each);
}

statements
by_one_item (statements code, const team &workers)
{
  return { barrier (),
           branch (equal (workers.member (), number (0)), std::move (code)),
           barrier () };
}

bool
share_nest (statement nest, const liveness &after, const team &workers,
            statements &code)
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
  interleave (loop, workers.member (), workers.size);
  if (!contains_loop (loop.body) && workers.is_whole_group ())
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
      code.push_back (total_in_team (kind, parts[i], workers));
      statements merge = { merge_part (kind, place, parts[i]) };
      append (code,
              is_in_buffer (place) ? by_one_item (merge, workers) : merge);
    }
  return true;
}

/* Append LIST to CODE, with all that is not collective run only if GUARD holds.
 */
void
append_guarded (const statements &list, expr guard, statements &code)
{
  statements guarded;
  for (const statement &each : list)
    {
      if (is_collective (each))
        guarded.push_back (each);
      else if (guarded.empty () || is_collective (guarded.back ()))
        guarded.push_back (branch (guard, { each }));
      else
        guarded.back ().body.push_back (each);
    }
  /* A variable that one guarded piece sets and the next reads has no value
     where the guard is false.  A team's total may still read it, so numbers are
     set to 0 first.  */
  expr_set given = exposed_variables ({ branch (guard, list) });
  for (expr each : exposed_variables (guarded))
    if (!given.count (each))
      code.push_back (each->type->is_integer () || each->type->is_real ()
                          ? assign (each, constant (each->type, 0))
                          : declare (each));
  append (code, guarded);
}

/* What WORKERS run for LIST, which AFTER follows.  They share out
   the nests, and each does all the rest but for the stores.  There is nothing
   if they cannot, as when a nest sets a variable.

   No barrier of the result is inside a loop or a branch.  PoCL 3.1 miscompiles
   a loop that has such barriers, even with its optimiser off.  */
std::optional<statements>
work_as_team (const statements &list, const liveness &after,
              const team &workers)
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
          if (!share_nest (each, points[i], workers, code))
            return {};
        }
      else if (changed.stored.empty () && is_sequential)
        code.push_back (each);
      else if (is_contained)
        append (code, by_one_item ({ each }, workers));
      else if (!each.is (action::branch))
        return {};
      else
        {
          std::optional<statements> body
              = work_as_team (each.body, points[i], workers);
          std::optional<statements> otherwise
              = work_as_team (each.otherwise, points[i], workers);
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
    if ((private_bytes += each->type->size) > gpu_private_bytes_limit)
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
      = work_as_team (loop.body, after.inside (loop), {});
  if (!step)
    return {};
  statements steps = { with_body (loop, *step) };
  substitute (steps, own);
  append (before, steps);
  if (!results.empty ())
    append (before, by_one_item (results, {}));
  return launch ({ { number (1) }, { number (gpu_group_size) } }, before,
                 loop.where, "All steps in one group, for small sizes");
}

statements
expand_dense_rows (const statement &nest, statements fallback)
{
  const parallel_nest &shape = *nest.nest;
  std::optional<statements> row = work_as_team (shape.row_schedule, {}, {});
  if (!row)
    return fallback;
  statement rows = with_body (nest.body[0], *row);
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

/* A row gets a warp, or as much of one as the mean row can keep busy.  */
statements
expand_sparse_rows (const statement &nest, statements fallback)
{
  const parallel_nest &shape = *nest.nest;
  const statement &rows = nest.body[0];
  expr size = number (warp_size);
  for (int64_t fewer = warp_size / 2; fewer >= smallest_team; fewer /= 2)
    size = choose (less (number (fewer), shape.row_length), size,
                   number (fewer));
  statements host;
  team workers{ on_host ("team_size", size, host) };
  std::optional<statements> row
      = work_as_team (shape.row_schedule, {}, workers);
  if (!row)
    return fallback;

  expr count = trip_count (rows);
  expr teams = on_host ("teams", number (gpu_group_size) / workers.size, host);
  expr groups = on_host (
      "groups",
      smaller (divide_up (count, teams), number (most_groups_on_first_axis)),
      host);
  /* A team that is left with no row still comes to each barrier.  */
  expr first = counter ("first_row", int64 (), true);
  expr own = variable ("own_row", int64 ());
  statements body
      = { assign (own, first
                           + wide (convert (int32 (), local_id (0))
                                   / convert (int32 (), workers.size))),
          assign (rows.target, counter_after (rows, own)) };
  append_guarded (*row, less (own, count), body);
  statement all
      = count_up (first, group_id (0) * teams, count, body, groups * teams);
  all.where = rows.where;
  host.push_back (
      launch ({ { groups }, { number (gpu_group_size) } }, { all }, nest.where,
              "A warp or less for each " + legal_name (rows.target->name)));
  return { branch (both (less (number (0), count),
                         less (number (smallest_team - 1), shape.row_length)),
                   host, std::move (fallback), nest.where) };
}

}

statements
expand_with_teams (const statement &nest, statements fallback)
{
  if (nest.nest->row_schedule.empty ())
    return fallback;
  return nest.nest->has_sparse_rows
             ? expand_sparse_rows (nest, std::move (fallback))
             : expand_dense_rows (nest, std::move (fallback));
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
  else if (std::optional<statement> one = launch_one_team (loop, after))
    small = { *one };
  else
    return { launching };
  return { branch (less (work, device.small_nest * number (launches)), small,
                   { launching }, loop.where) };
}

}
