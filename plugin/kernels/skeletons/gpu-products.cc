/* Matrix products on a GPU: tiles in shared memory, and totals in registers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/products.h"

namespace starpu_gcc::ir
{

namespace
{

/* A group is a square of work-items.  */
constexpr int64_t group_side = 16;
/* Each takes runs of this many rows and columns, which it can load at once.  */
constexpr int64_t run_length = 4;

expr
small (int64_t value)
{
  return constant (int32 (), value);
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
  /* The number of the tile's first iteration of LOOP.  */
  expr origin;
  /* Which of the group's rows or columns of work-items this is.  */
  expr side;

  expr next;
  expr tile;
  expr own;
};

class gpu_product
{
public:
  explicit gpu_product (const product &found)
      : m_found (found), m_type (found.total->type),
        m_share (m_type->size == 4 ? 8 : 4), m_tile_side (m_share * group_side),
        m_pitch (m_tile_side + run_length),
        m_tile_depth (found.row_operands.size () + found.column_operands.size ()
                              > 2
                          ? 8
                          : 16),
        m_item (variable ("item", int32 ())),
        m_totals (variable ("totals", array_of (m_type, m_share * m_share)))
  {
    for (expr each : found.row_operands)
      stage (each, found.rows, 1, m_item / small (group_side));
    for (expr each : found.column_operands)
      stage (each, found.columns, 0, m_item % small (group_side));
  }

  expr
  tiles (const statement &loop) const
  {
    return divide_up (trip_count (loop), number (m_tile_side));
  }

  statement
  expand () const
  {
    expr depth = trip_count (m_found.depth);
    expr start = counter ("start", int64 (), true);
    expr level = counter ("level", int32 (), true);
    expr step = number (m_tile_depth);

    /* The next tile is on its way while this one is used.  */
    statements round = { barrier () };
    append (round, publish ());
    append (
        round,
        { barrier (), branch (less (start + step, depth), fetch (start + step)),
          branch (
              less (depth - start, step),
              { count_up (level, number (0), depth - start, multiply (level)) },
              { unrolled (level, m_tile_depth, multiply (level)) }) });

    statements body = { assign (m_item, local_id (0)), declare (m_totals) };
    for (const staged_operand &each : m_operands)
      append (body, { declare (each.next), declare (each.own) });
    body.push_back (for_each_element ([&] (expr row, expr column, expr total) {
      statements code = m_found.before;
      code.push_back (assign (total, m_found.total));
      return statements{ assign (total, constant (m_type, 0)),
                         m_found.at (row, column, code) };
    }));
    append (body, fetch (number (0)));
    body.push_back (count_up (start, number (0), depth, round, step));
    body.back ().where = m_found.depth.where;
    body.push_back (for_each_element ([&] (expr row, expr column, expr total) {
      statements code = m_found.after;
      code.insert (code.begin (), assign (m_found.total, total));
      return statements{ m_found.at (row, column, code) };
    }));
    return launch ({ { tiles (m_found.columns), tiles (m_found.rows) },
                     { number (gpu_group_size), number (1) } },
                   body, m_found.rows.where, "A product, in tiles");
  }

private:
  int64_t
  loads_per_item () const
  {
    return m_tile_side * m_tile_depth / gpu_group_size;
  }

  void
  stage (expr source, const statement &loop, int axis, expr side)
  {
    m_operands.push_back (
        { source, &loop, group_id (axis) * number (m_tile_side), side,
          variable ("next", array_of (m_type, loads_per_item ())),
          variable ("tile", array_of (m_type, m_tile_depth * m_pitch),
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

  statements
  fetch (expr start) const
  {
    statements code;
    expr turn = counter ("turn", int32 (), true);
    for (const staged_operand &each : m_operands)
      {
        auto [index, level] = place_of_load (each, turn);
        expr last = trip_count (m_found.depth) - number (1);
        code.push_back (
            assign (element (each.next, turn),
                    m_found.operand_at (each.source, *each.loop,
                                        each.origin + wide (index),
                                        smaller (start + wide (level), last))));
      }
    return { unrolled (turn, loads_per_item (), code) };
  }

  statements
  publish () const
  {
    statements code;
    expr turn = counter ("turn", int32 (), true);
    for (const staged_operand &each : m_operands)
      {
        auto [index, level] = place_of_load (each, turn);
        code.push_back (
            assign (element (each.tile, level * small (m_pitch) + index),
                    element (each.next, turn)));
      }
    return { unrolled (turn, loads_per_item (), code) };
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
                packed (element (each.tile, level * small (m_pitch)
                                                + position (each.side, own)),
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

  statement
  for_each_element (
      const std::function<statements (expr, expr, expr)> &action) const
  {
    expr row = counter ("row", int32 (), true);
    expr column = counter ("column", int32 (), true);
    auto number_of = [] (const staged_operand &operand, expr own) {
      return operand.origin + wide (position (operand.side, own));
    };
    statements code
        = action (number_of (m_operands.front (), row),
                  number_of (m_operands.back (), column),
                  element (m_totals, row * small (m_share) + column));
    return unrolled (row, m_share, { unrolled (column, m_share, code) });
  }

  const product &m_found;
  type_ref m_type;
  /* How many rows, and how many columns, a work-item has.  */
  int64_t m_share;
  int64_t m_tile_side;
  int64_t m_pitch;
  int64_t m_tile_depth;
  expr m_item;
  expr m_totals;
  std::vector<staged_operand> m_operands;
};

}

statement
expand_product_on_gpu (const product &found, statements fallback)
{
  gpu_product tiled (found);
  expr suits
      = less (tiled.tiles (found.rows), number (most_groups_on_other_axes));
  for (const statement *loop : { &found.rows, &found.columns, &found.depth })
    suits = both (suits, less (number (group_side), trip_count (*loop)));
  return branch (suits, { tiled.expand () }, std::move (fallback),
                 found.rows.where);
}

}
