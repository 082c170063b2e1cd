/* Matrix products on a CPU: packed panels, and a block of totals in registers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/products.h"

namespace starpu_gcc::ir
{

namespace
{

/* Five rows of two 32-byte registers leave enough for the operands.  */
constexpr int64_t block_rows = 5;
constexpr size_t panel_bytes = 64;
/* A block's rows are packed once for this many panels, which share the second
   level of the cache.  */
constexpr int64_t panels_per_tile = 4;
constexpr int64_t items_per_core = 4;
/* Past this, the packed operands take too much memory.  */
constexpr int64_t deepest = 65536;

class cpu_product
{
public:
  cpu_product (const product &found, const machine &device)
      : m_found (found), m_device (device), m_type (found.total->type),
        m_width (static_cast<int64_t> (panel_bytes / m_type->size)),
        m_vector (vector_of (m_type, m_width))
  {
  }

  statements
  expand ()
  {
    statements host;
    m_depth = on_host ("depth", trip_count (m_found.depth), host);
    expr rows = trip_count (m_found.rows);
    expr tile_width = number (m_width * panels_per_tile);
    expr across
        = on_host ("tiles_across",
                   divide_up (trip_count (m_found.columns), tile_width), host);
    expr wanted = m_device.units * number (items_per_core);
    expr height
        = on_host ("tile_height",
                   divide_up (divide_up (rows, divide_up (wanted, across)),
                              number (block_rows))
                       * number (block_rows),
                   host);
    expr tiles = on_host ("tiles", across * divide_up (rows, height), host);
    expr items = on_host ("items", smaller (tiles, wanted), host);

    /* Rows that are a power of two apart would evict each other.  */
    m_pitch = divide_up (m_depth, number (m_width)) * number (m_width)
              + number (m_width);
    for (size_t i = 0; i < m_found.row_operands.size (); i++)
      m_packed_rows.push_back (
          scratch ("packed_rows", items * m_pitch * number (block_rows), host));
    for (size_t i = 0; i < m_found.column_operands.size (); i++)
      m_panels.push_back (
          scratch ("panels", items * m_depth * tile_width, host));

    expr tile = counter ("tile", int64 (), true);
    expr panel = counter ("panel", int64 (), true);
    expr top = counter ("top", int64 (), true);
    expr left = variable ("left", int64 ());
    expr panels = smaller (
        divide_up (trip_count (m_found.columns) - left, number (m_width)),
        number (panels_per_tile));
    expr first_row = tile / across * height;
    statements block = pack_rows (top);
    block.push_back (
        count_up (panel, number (0), panels, multiply (top, left, panel)));
    statements body
        = { assign (left, tile % across * tile_width),
            count_up (panel, number (0), panels, pack_panel (left, panel)),
            count_up (top, first_row, smaller (first_row + height, rows), block,
                      number (block_rows)) };
    host.push_back (
        launch ({ { items }, { number (1) } },
                { count_up (tile, global_id (0), tiles, body, items) },
                m_found.rows.where, "A product, in packed panels"));
    return host;
  }

private:
  expr
  scratch (const char *name, expr count, statements &host) const
  {
    expr handle = variable (name, handle_to (m_type), storage::scratch);
    host.push_back ({ action::allocate, m_found.rows.where, handle, count });
    return handle;
  }

  expr
  in_rows (size_t operand, expr row, expr level) const
  {
    return element (m_packed_rows[operand],
                    (global_id (0) * number (block_rows) + row) * m_pitch
                        + level);
  }

  expr
  in_panel (size_t operand, expr panel, expr level, expr lane) const
  {
    return element (
        m_panels[operand],
        ((global_id (0) * number (panels_per_tile) + panel) * m_depth + level)
                * number (m_width)
            + lane);
  }

  statements
  pack_rows (expr top) const
  {
    statements code;
    for (size_t i = 0; i < m_packed_rows.size (); i++)
      {
        expr operand = m_found.row_operands[i];
        expr row = counter ("row", int64 (), true);
        expr level = counter ("level", int64 (), true);
        statement copy = assign (
            in_rows (i, row, level),
            m_found.operand_at (operand, m_found.rows, top + row, level));
        statement across = count_up (row, number (0), number (block_rows), {});
        statement along = count_up (level, number (0), m_depth, {});
        if (!runs_along (operand, m_found.depth.target))
          std::swap (across, along);
        code.push_back (with_body (across, { with_body (along, { copy }) }));
      }
    return code;
  }

  statements
  pack_panel (expr left, expr panel) const
  {
    expr level = counter ("level", int64 (), true);
    expr lane = counter ("lane", int64 (), true);
    statements copies;
    for (size_t i = 0; i < m_panels.size (); i++)
      copies.push_back (assign (
          in_panel (i, panel, level, lane),
          m_found.operand_at (m_found.column_operands[i], m_found.columns,
                              left + panel * number (m_width) + lane, level)));
    return { count_up (
        level, number (0), m_depth,
        { count_up (lane, number (0), number (m_width), copies) }) };
  }

  statements
  multiply (expr top, expr left, expr panel) const
  {
    expr totals = variable ("totals", array_of (m_type, block_rows * m_width));
    expr row = counter ("row", int64 (), true);
    expr lane = counter ("lane", int64 (), true);
    expr kept = element (totals, row * number (m_width) + lane);
    auto for_each_element
        = [&] (const statements &code, const statements &otherwise) {
            statement guarded = m_found.at (
                top + row, left + panel * number (m_width) + lane, code);
            guarded.otherwise = otherwise;
            return count_up (
                row, number (0), number (block_rows),
                { count_up (lane, number (0), number (m_width), { guarded }) });
          };
    statements start = m_found.before;
    start.push_back (assign (kept, m_found.total));
    statements finish = m_found.after;
    finish.insert (finish.begin (), assign (m_found.total, kept));

    expr level = counter ("level", int64 (), true);
    statements steps;
    std::vector<expr> columns;
    for (size_t i = 0; i < m_panels.size (); i++)
      {
        columns.push_back (variable ("columns", m_vector));
        steps.push_back (
            assign (columns[i],
                    packed (in_panel (i, panel, level, number (0)), m_vector)));
      }
    statements code
        = { declare (totals),
            for_each_element (start, { assign (kept, constant (m_type, 0)) }) };
    statements spills;
    for (int64_t r = 0; r < block_rows; r++)
      {
        expr sum = variable ("sum", m_vector);
        expr home = packed (element (totals, number (r * m_width)), m_vector);
        std::vector<expr> values;
        for (size_t i = 0; i < m_packed_rows.size (); i++)
          values.push_back (in_rows (i, number (r), level));
        code.push_back (assign (sum, home));
        steps.push_back (assign (sum, m_found.step (sum, values, columns)));
        spills.push_back (assign (home, sum));
      }
    code.push_back (count_up (level, number (0), m_depth, steps));
    code.back ().where = m_found.depth.where;
    append (code, spills);
    code.push_back (for_each_element (finish, {}));
    return code;
  }

  const product &m_found;
  const machine &m_device;
  type_ref m_type;
  int64_t m_width;
  type_ref m_vector;
  expr m_depth;
  expr m_pitch;
  std::vector<expr> m_packed_rows;
  std::vector<expr> m_panels;
};

}

statement
expand_product_on_cpu (const product &found, const machine &device,
                       statements fallback)
{
  expr suits = less (trip_count (found.depth), number (deepest));
  for (const statement *loop : { &found.rows, &found.columns, &found.depth })
    suits = both (suits, less (number (block_rows), trip_count (*loop)));
  return branch (suits, cpu_product (found, device).expand (),
                 std::move (fallback), found.rows.where);
}

}
