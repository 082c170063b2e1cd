/* Flat nests of two or three dimensions on a GPU: stencils and transposes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/planes.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

constexpr int64_t rows_per_item = 4;
constexpr size_t most_statements = 16;
constexpr int64_t tile_side = 32;
constexpr size_t most_tiles = 2;

/* The loops of the band of NEST, if they are a box with nothing between them,
   around a short body with no loop.  */
std::vector<const statement *>
flat_box (const statement &nest)
{
  effects varying (nest);
  std::vector<const statement *> loops;
  const statement *loop = &nest;
  for (const dimension &each : nest.nest->band)
    {
      if (loop->body.size () != 1 || loop->body[0].target != each.counter)
        return {};
      loop = &loop->body[0];
      if (varying.changes (loop->value) || varying.changes (loop->limit))
        return {};
      loops.push_back (loop);
    }
  size_t size = count_statements (loop->body);
  if (loops.size () < 2 || contains_loop (loop->body) || size > most_statements)
    return {};
  return loops;
}

expr
counter_at (const statement &loop, expr iteration)
{
  return convert (loop.target->type, counter_after (loop, iteration));
}

}

void
take_several_rows (statement &nest)
{
  std::vector<const statement *> loops = flat_box (nest);
  if (loops.empty () || has_array_reduction (nest.nest->reductions))
    return;
  dimension chosen = by_coalescing (nest).back ();
  statement rows = with_body (band_loop (nest, chosen.counter), {});
  statements body = loops.back ()->body;

  expr group
      = counter (chosen.counter->name + "_rows", rows.target->type, true);
  expr first = wide (group) * number (rows_per_item);
  expr top = variable (chosen.counter->name + "_first", rows.target->type);
  statements whole = { assign (top, counter_at (rows, first)) };
  for (int64_t row = 0; row < rows_per_item; row++)
    {
      /* In this form, a compiler sees best what the rows have in common.  */
      expr value = !rows.down && is_constant (rows.step, 1)
                       ? top + constant (top->type, row)
                       : counter_at (rows, first + number (row));
      statements copy = body;
      substitute (copy, { { rows.target, value } });
      append (whole, copy);
    }
  statement rest = with_body (rows, body);
  rest.value = counter_after (rows, first);
  rest.unrolling = 1;
  band_loop (nest, loops.back ()->target).body
      = { branch (less (trip_count (rows), first + number (rows_per_item)),
                  { rest }, whole) };

  expr groups = divide_up (trip_count (rows), number (rows_per_item));
  statement &changed = band_loop (nest, chosen.counter);
  changed = count_up (group, number (0), groups, changed.body);
  changed.where = rows.where;
  parallel_nest shape = *nest.nest;
  for (dimension &each : shape.band)
    if (each.counter == chosen.counter)
      each = { group, groups, true };
  nest.nest = std::make_shared<parallel_nest> (shape);
}

std::optional<statement>
expand_transpose (const statement &nest)
{
  std::vector<const statement *> loops = flat_box (nest);
  if (loops.size () != 2 || !nest.nest->reductions.empty ())
    return {};
  statements body = loops[1]->body;
  bool inner_is_fastest = by_coalescing (nest)[0].counter == loops[1]->target;
  const statement &across = *loops[inner_is_fastest];
  const statement &down = *loops[!inner_is_fastest];

  effects varying (body);
  expr_set crossing;
  for (const access &each : find_handle_accesses (*loops[1]))
    if (is_in_buffer (each.place) && !varying.changes (each.place)
        && !each.conditional && each.path.size () == 1
        && each.place->type->size <= 8 && !each.place->type->is_aggregate ()
        && stride_of (each.place, down.target) == 1
        && !stride_of (each.place, across.target)
        && crossing.size () < most_tiles)
      crossing.insert (each.place);
  if (crossing.empty ())
    return {};

  /* A work-item has one position on the fast axis, and several on the other. */
  expr tile = counter ("tile", int64 (), true);
  expr fast = local_id (0);
  expr slow = counter ("slow", int64 (), true);
  expr tiles_across = divide_up (trip_count (across), number (tile_side));
  expr tiles = tiles_across * divide_up (trip_count (down), number (tile_side));
  expr left = variable ("left", int64 ());
  expr top = variable ("top", int64 ());
  auto sweep = [&] (expr row, expr column, statements code) {
    code.insert (
        code.begin (),
        { assign (down.target, counter_at (down, top + row)),
          assign (across.target, counter_at (across, left + column)) });
    expr turn = counter ("turn", int64 (), true);
    int64_t height = gpu_group_size / tile_side;
    statements guarded
        = { branch (both (less (top + row, trip_count (down)),
                          less (left + column, trip_count (across))),
                    code) };
    substitute (guarded, { { slow, turn * number (height) + local_id (1) } });
    statement loop
        = count_up (turn, number (0), number (tile_side / height), guarded);
    loop.unrolling = tile_side / height;
    return loop;
  };

  statements loads;
  for (expr place : crossing)
    {
      /* With an odd pitch, the elements of a column are in different banks of
         shared memory.  */
      expr pitch = number (tile_side + 1);
      expr staged = variable (
          root_of (place)->name + "_tile",
          array_of (place->type, tile_side * (tile_side + 1)), storage::shared);
      loads.push_back (assign (element (staged, slow * pitch + fast), place));
      substitute (body, { { place, element (staged, fast * pitch + slow) } });
    }
  statements round = { assign (left, tile % tiles_across * number (tile_side)),
                       assign (top, tile / tiles_across * number (tile_side)),
                       sweep (fast, slow, loads),
                       barrier (),
                       sweep (slow, fast, body),
                       barrier () };
  expr groups = smaller (tiles, number (most_groups_on_first_axis));
  return branch (
      less (number (0), tiles),
      { launch ({ { groups, number (1) },
                  { number (tile_side), number (gpu_group_size / tile_side) } },
                { count_up (tile, group_id (0), tiles, round, groups) },
                nest.where, "In tiles that are transposed") },
      {}, nest.where);
}

}
