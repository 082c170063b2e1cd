/* Matrix products on a GPU: tiles in shared memory, and totals in registers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/products.h"

#include "kernels/plan.h"

namespace starpu_gcc::ir
{

namespace
{

/* A group is a square of work-items.  */
constexpr int64_t group_side = 16;
/* Each takes runs of this many rows and columns, which it can load at once.  */
constexpr int64_t run_length = 4;
/* Shared memory holds the tiles that are in use, and the next ones.  */
constexpr int64_t stages = 2;
/* The kernels count rows, columns and steps in ints, which saves registers.  */
constexpr int64_t most_trips = int64_t{ 1 } << 30;

expr
small (int64_t value)
{
  return constant (int32 (), value);
}

/* COUNT bits of the int VALUE, from bit number FIRST up.  */
expr
bits (expr value, int first, int count)
{
  return binary (op::bit_and,
                 first ? binary (op::shift_right, value, small (first)) : value,
                 small ((1 << count) - 1));
}

statement
unrolled (expr index, int64_t count, statements body)
{
  statement loop
      = count_up (index, number (0), number (count), std::move (body));
  loop.unrolling = static_cast<int> (count);
  return loop;
}

/* One operand, on its way from its buffer to a work-item's registers.  */
struct staged_operand
{
  expr source;
  const statement *loop;
  /* The grid's axis for LOOP.  */
  int axis;
  /* Which of the group's rows or columns of work-items this is.  */
  expr side;

  expr next;
  expr tile;
  expr own;
};

class gpu_product
{
public:
  /* IS_LARGE chooses tiles of twice the side, which the product must have at
     least.  */
  gpu_product (const product &found, bool is_large)
      : m_found (found), m_type (found.total->type), m_is_large (is_large),
        m_share (is_large ? 2 * run_length : run_length),
        m_tile_side (m_share * group_side), m_pitch (m_tile_side + run_length),
        m_item (variable ("item", int32 ())),
        m_stage (variable ("stage", int32 ())),
        m_totals (variable ("totals", array_of (m_type, m_share * m_share)))
  {
    size_t count = found.row_operands.size () + found.column_operands.size ();
    while (count * tile_elements () * stages * m_type->size
           > shared_bytes_limit)
      m_tile_depth /= 2;
    /* A warp has 4 rows and 8 columns of work-items, and neighbours share a row
       or a column.  Shared memory then serves its wide loads fastest.  */
    expr row = bits (m_item, 0, 1) + bits (m_item, 4, 1) * small (2)
               + bits (m_item, 6, 2) * small (4);
    expr column = bits (m_item, 1, 3) + bits (m_item, 5, 1) * small (8);
    for (expr each : found.row_operands)
      stage (each, found.rows, 1, row);
    for (expr each : found.column_operands)
      stage (each, found.columns, 0, column);
  }

  expr
  fills_a_tile (const statement &loop) const
  {
    return less (number (m_tile_side - 1), trip_count (loop));
  }

  expr
  tiles (const statement &loop) const
  {
    return divide_up (trip_count (loop), number (m_tile_side));
  }

  statement
  expand () const
  {
    expr depth = convert (int32 (), trip_count (m_found.depth));
    expr start = counter ("start", int32 (), true);
    expr level = counter ("level", int32 (), true);
    expr step = small (m_tile_depth);

    /* The next tiles are on their way while these are used.  They go to the
       other stage, which all were done with at the last barrier.  The last ones
       overlap those before them, rather than pass the end.  */
    statements round = fetch (smaller (start, depth - step));
    append (round, { unrolled (level, m_tile_depth, multiply (level)),
                     assign (m_stage, small (tile_elements ()) - m_stage),
                     publish (), barrier () });

    statements body = { assign (m_item, local_id (0)),
                        assign (m_stage, small (0)), declare (m_totals) };
    for (const staged_operand &each : m_operands)
      append (body, { declare (each.next), declare (each.own) });
    auto begin = [&] (expr total) {
      statements code = m_found.before;
      code.push_back (assign (total, m_found.total));
      return code;
    };
    auto end = [&] (expr total) {
      statements code = m_found.after;
      code.insert (code.begin (), assign (m_found.total, total));
      return code;
    };

    /* The group's place goes through shared memory.  Otherwise a compiler would
       see that the end has the same addresses as the beginning, and keep them
       in registers all the while.  */
    expr kept = variable ("place", array_of (int32 (), 2), storage::shared);
    expr across = element (kept, number (0));
    expr down = element (kept, number (1));
    expr index = counter ("index", int32 (), true);
    append (body, { branch (equal (m_item, small (0)),
                            { assign (across, own_start (0)),
                              assign (down, own_start (1)) }),
                    unrolled (index, m_share * m_share,
                              { assign (element (m_totals, index),
                                        constant (m_type, 0)) }),
                    for_each_element (own_start (1), own_start (0), begin) });
    append (body, fetch (small (0)));
    append (body, { publish (), barrier (),
                    count_up (start, wide (step), wide (depth), round,
                              wide (step)) });
    body.back ().where = m_found.depth.where;
    body.push_back (
        count_up (level, wide (step - small (1) - (depth - small (1)) % step),
                  wide (step), multiply (level)));
    body.back ().unrolling = 1;
    expr top = variable ("top", int32 ());
    expr left = variable ("left", int32 ());
    append (body, { assign (top, down), assign (left, across),
                    for_each_element (top, left, end) });

    kernel described{ "A product, in tiles of "
                      + std::to_string (m_tile_side) };
    /* One group computes while the other waits.  More operands would spill.  */
    described.resident_groups = m_operands.size () == 2 ? 2 : 0;
    return launch ({ { tiles (m_found.columns), tiles (m_found.rows) },
                     { number (gpu_group_size), number (1) } },
                   body, m_found.rows.where, described);
  }

private:
  int64_t
  tile_elements () const
  {
    return m_tile_depth * m_pitch;
  }

  /* The number of the group's first iteration on AXIS.  */
  expr
  own_start (int axis) const
  {
    return convert (int32 (), group_id (axis)) * small (m_tile_side);
  }

  /* That of its tile's first iteration of LOOP, given the group's START.  The
     last large tile overlaps the one before it, so that loads need no check. */
  expr
  tile_start (const statement &loop, expr start) const
  {
    return m_is_large ? smaller (start, convert (int32 (), trip_count (loop))
                                            - small (m_tile_side))
                      : start;
  }

  int64_t
  loads_per_item () const
  {
    return m_tile_side * m_tile_depth / gpu_group_size;
  }

  void
  stage (expr source, const statement &loop, int axis, expr side)
  {
    m_operands.push_back (
        { source, &loop, axis, side,
          variable ("next", array_of (m_type, loads_per_item ())),
          variable ("tile", array_of (m_type, stages * tile_elements ()),
                    storage::shared),
          variable (axis ? "of_rows" : "of_columns",
                    array_of (m_type, m_share)) });
  }

  /* Where in the tile the work-item's load number TURN is: across, then down.
     Neighbours load what is next to each other in the buffer.  */
  std::pair<expr, expr>
  place_of_load (const staged_operand &operand, expr turn) const
  {
    bool along_depth = runs_along (operand.source, m_found.depth.target);
    int64_t fast = along_depth ? m_tile_depth : m_tile_side;
    expr near = m_item % small (fast);
    expr far = m_item / small (fast) + turn * small (gpu_group_size / fast);
    return along_depth ? std::pair (far, near) : std::pair (near, far);
  }

  expr
  in_tile (const staged_operand &operand, expr level, expr index) const
  {
    return element (operand.tile, m_stage + level * small (m_pitch) + index);
  }

  statements
  fetch (expr start) const
  {
    statements code;
    expr turn = counter ("turn", int32 (), true);
    for (const staged_operand &each : m_operands)
      {
        auto [index, level] = place_of_load (each, turn);
        index = wide (tile_start (*each.loop, own_start (each.axis)) + index);
        level = wide (start + level);
        code.push_back (assign (
            element (each.next, turn),
            m_is_large
                ? m_found.operand_inside (each.source, *each.loop, index, level)
                : m_found.operand_at (each.source, *each.loop, index, level)));
      }
    return { unrolled (turn, loads_per_item (), code) };
  }

  statement
  publish () const
  {
    statements code;
    expr turn = counter ("turn", int32 (), true);
    for (const staged_operand &each : m_operands)
      {
        auto [index, level] = place_of_load (each, turn);
        code.push_back (
            assign (in_tile (each, level, index), element (each.next, turn)));
      }
    return unrolled (turn, loads_per_item (), code);
  }

  /* Where in the tile the work-item on SIDE has its row or column number
     OWN.  */
  static expr
  position (expr side, expr own)
  {
    expr run = small (run_length);
    return own / run * small (run_length * group_side) + side * run + own % run;
  }

  statements
  multiply (expr level) const
  {
    statements code;
    expr row = counter ("row", int32 (), true);
    expr column = counter ("column", int32 (), true);
    std::vector<expr> values[2];
    type_ref vector = vector_of (m_type, widest_access / m_type->size);
    for (const staged_operand &each : m_operands)
      {
        for (size_t first = 0; first < static_cast<size_t> (m_share);
             first += vector->count)
          {
            expr loaded = variable ("run", vector);
            expr own = small (static_cast<int64_t> (first));
            code.push_back (assign (
                loaded,
                packed (in_tile (each, level, position (each.side, own)),
                        vector)));
            for (size_t lane = 0; lane < vector->count; lane++)
              code.push_back (assign (
                  element (each.own, own + small (static_cast<int64_t> (lane))),
                  member (loaded, lane)));
          }
        bool is_row = each.loop == &m_found.rows;
        values[is_row].push_back (element (each.own, is_row ? row : column));
      }
    expr total = element (m_totals, row * small (m_share) + column);
    code.push_back (unrolled (
        row, m_share,
        { unrolled (
            column, m_share,
            { assign (total, m_found.step (total, values[1], values[0])) }) }));
    return code;
  }

  /* What ACTION gives for the total of each element that the work-item has, in
     a group whose first row and column are TOP and LEFT.  */
  statement
  for_each_element (expr top, expr left,
                    const std::function<statements (expr)> &action) const
  {
    expr row = counter ("row", int32 (), true);
    expr column = counter ("column", int32 (), true);
    expr down = tile_start (m_found.rows, top)
                + position (m_operands.front ().side, row);
    expr across = tile_start (m_found.columns, left)
                  + position (m_operands.back ().side, column);
    statement code = m_found.at (
        wide (down), wide (across),
        action (element (m_totals, row * small (m_share) + column)));
    /* Where tiles overlap, the elements are the earlier one's.  */
    if (m_is_large)
      code.value = negation (either (less (down, top), less (across, left)));
    return unrolled (row, m_share, { unrolled (column, m_share, { code }) });
  }

  const product &m_found;
  type_ref m_type;
  bool m_is_large;
  /* How many rows, and how many columns, a work-item has.  */
  int64_t m_share;
  int64_t m_tile_side;
  int64_t m_pitch;
  int64_t m_tile_depth = 8;
  expr m_item;
  /* Where the stage that is in use starts, in each operand's shared memory.  */
  expr m_stage;
  expr m_totals;
  std::vector<staged_operand> m_operands;
};

}

statement
expand_product_on_gpu (const product &found, const machine &device,
                       statements fallback)
{
  gpu_product small_tiles (found, false);
  expr suits = less (small_tiles.tiles (found.rows),
                     number (most_groups_on_other_axes));
  for (const statement *loop : { &found.rows, &found.columns, &found.depth })
    suits = both (suits, both (less (number (group_side), trip_count (*loop)),
                               less (trip_count (*loop), number (most_trips))));
  statement tiled = small_tiles.expand ();

  /* Large tiles make twice the use of each load.  They pay if they fit in the
     registers, and leave few multiprocessors idle.  */
  if (found.total->type->size == 4)
    {
      gpu_product large_tiles (found, true);
      expr groups
          = large_tiles.tiles (found.rows) * large_tiles.tiles (found.columns);
      expr pay = both (both (large_tiles.fills_a_tile (found.rows),
                             large_tiles.fills_a_tile (found.columns)),
                       less (device.units * number (2), groups * number (3)));
      tiled = branch (pay, { large_tiles.expand () }, { tiled },
                      found.rows.where);
    }
  return branch (suits, { tiled }, std::move (fallback), found.rows.where);
}

}
