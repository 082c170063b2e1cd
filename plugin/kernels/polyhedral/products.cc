/* Blocks that are matrix products, and the code for a box of one.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/products.h"

#include "kernels/skeletons/products.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* On each side.  A complex product has two.  */
constexpr size_t most_operands = 3;
/* Packed rows that were a power of two apart would evict each other.  */
constexpr int64_t row_pitch = STARPU_GCC_PRODUCT_DEPTH + 16;

constexpr size_t cache_line = 64;
constexpr int64_t levels_ahead = 8;

/* CODE as one assignment, if it only chooses whether to store.  */
std::optional<statement>
as_assignment (statements code)
{
  if (statement last = code.back ();
      last.is (action::branch) && last.otherwise.empty ()
      && last.body.size () == 1 && last.body[0].is (action::assign)
      && is_in_buffer (last.body[0].target)
      && mentions (last.value, last.body[0].target))
    code.back ()
        = assign (last.body[0].target,
                  choose (last.value, last.body[0].value, last.body[0].target),
                  last.body[0].where);
  return sole_assignment (code);
}

/* List the operands of E in FOUND, and tell whether the rest of it is
   arithmetic that vectors have.  */
bool
find_operands (expr e, box_product &found)
{
  if (!e->type->is_integer () && !e->type->is_real ())
    return false;
  if (e == found.place)
    return true;
  bool has_row = mentions (e, box_product::row ());
  bool has_column = mentions (e, box_product::column ());
  if (!has_row || !has_column)
    {
      std::vector<expr> &list
          = has_column ? found.column_operands : found.row_operands;
      if ((has_row || has_column || mentions (e, box_product::level ())
           || has_load (e))
          && std::count (list.begin (), list.end (), e) == 0)
        list.push_back (e);
      return list.size () <= most_operands;
    }

  std::vector<expr> operands = e->operands;
  if (e.is (op::select))
    {
      /* Operands are computed whichever way the choice goes.  */
      expr test = e[0];
      if (test->code < op::less || test->code > op::not_equal
          || test[0]->type->size != e->type->size
          || contains (e, [=] (expr part) {
               return is_in_buffer (part) && !mentions (test, part);
             }))
        return false;
      operands = { test[0], test[1], e[1], e[2] };
    }
  else if (e.is (op::call)
               ? e->name != "fabs" && e->name != "fmin" && e->name != "fmax"
           : e.is (op::divide) ? !e->type->is_real ()
                               : e->code < op::convert || e->code > op::maximum
                                     || (e->code >= op::remainder
                                         && e->code <= op::shift_right))
    return false;
  return std::all_of (operands.begin (), operands.end (),
                      [&] (expr each) { return find_operands (each, found); });
}

/* Makes the code for one box: panels of its columns are packed once, and each
   block of its rows is packed and multiplied with all of them, with its totals
   in registers.  */
class box_code
{
public:
  box_code (const box_product &found, const std::vector<expr> &sides,
            const vector_unit &unit)
      : m_found (found), m_sides (sides), m_type (found.place->type),
        m_lanes (static_cast<int64_t> (unit.bytes / m_type->size)),
        m_vector (vector_of (m_type, m_lanes)),
        m_depth (variable (":depth", int64 ())),
        m_width (variable (":width", int64 ()))
  {
    /* The totals take the registers that the operands of one level leave.  */
    m_vectors = unit.registers >= 32 ? 3 : 2;
    auto operands = static_cast<int64_t> (
        found.column_operands.size () * m_vectors + found.row_operands.size ());
    m_rows = std::clamp<int64_t> ((unit.registers - operands) / m_vectors & -2,
                                  2, 8);
    m_columns = m_vectors * m_lanes;
  }

  statements
  make ()
  {
    position where = m_found.where;
    statements code
        = { assign (m_depth, extent (2)), assign (m_width, extent (1)) };
    expr panels = divide_up (m_width, number (m_columns));
    for (expr each : m_found.column_operands)
      {
        m_panels.push_back (
            variable (":panels", handle_to (each->type), storage::scratch));
        code.push_back ({ action::allocate, where, m_panels.back (),
                          panels * m_depth * number (m_columns) });
        append (code, pack_columns (each, m_panels.back ()));
      }

    expr top = counter (":top", int64 (), false);
    expr panel = counter (":panel", int64 (), true);
    statements block;
    for (expr each : m_found.row_operands)
      {
        m_packed_rows.push_back (
            variable (":rows", array_of (each->type, m_rows * row_pitch)));
        append (block, { declare (m_packed_rows.back ()),
                         pack_rows (each, m_packed_rows.back (), top) });
      }
    block.push_back (
        count_up (panel, number (0), panels, multiply (top, panel)));
    code.push_back (count_up (top, m_sides[0], m_sides[1] + number (1), block,
                              number (m_rows)));
    for_each_statement (code, [=] (statement &each) { each.where = where; });
    return code;
  }

private:
  expr
  extent (size_t dimension) const
  {
    return m_sides[2 * dimension + 1] - m_sides[2 * dimension] + number (1);
  }

  /* E in ROW, and in the column and the level that are so far into the box.  */
  expr
  at (expr e, expr row, expr column, expr level) const
  {
    return substitute (
        e, { { box_product::row (), row },
             { box_product::column (), m_sides[2] + column },
             { box_product::level (), level ? m_sides[4] + level : level } });
  }

  static statement
  independent (statement loop)
  {
    loop.is_independent = !contains_loop (loop.body);
    return loop;
  }

  /* Append to CODE a hint that PLACE, which need not exist, will soon be
     used.  */
  static void
  prefetch (expr place, statements &code, const char *kind = "prefetch")
  {
    if (place.is (op::element) && place[0].is (op::variable)
        && !has_load (place[1]))
      code.push_back (assign (variable (":hint", int32 ()),
                              call (int32 (), kind, { place[0], place[1] })));
  }

  /* Past the box, its last column or row stands in, which raises no exception
     that the others do not.  */
  statements
  pack_columns (expr operand, expr panels) const
  {
    expr level = counter (":level", int64 (), true);
    expr panel = counter (":panel", int64 (), true);
    expr lane = counter (":lane", int64 (), true);
    expr columns = number (m_columns);
    auto copy = [&] (expr into, expr column) {
      return assign (
          element (panels, (into * m_depth + level) * columns + lane),
          at (operand, {}, column, level));
    };
    auto for_levels = [&] (statements body) {
      return count_up (level, number (0), m_depth, std::move (body));
    };
    auto for_lanes = [&] (statements body) {
      return count_up (lane, number (0), columns, std::move (body));
    };

    expr whole = m_width / columns;
    statement lanes
        = independent (for_lanes ({ copy (panel, panel * columns + lane) }));
    statement panel_loop = count_up (panel, number (0), whole, {});
    statement most = runs_along (operand, box_product::column ())
                         ? for_levels ({ with_body (panel_loop, { lanes }) })
                         : with_body (panel_loop, { for_levels ({ lanes }) });
    statement rest = for_lanes ({ copy (
        whole, smaller (whole * columns + lane, m_width - number (1))) });
    rest.unrolling = 1;
    return { most, branch (less (whole * columns, m_width),
                           { for_levels ({ rest }) }) };
  }

  statement
  pack_rows (expr operand, expr packed_rows, expr top) const
  {
    expr row = counter (":row", int64 (), true);
    expr level = counter (":level", int64 (), true);
    statement copy = assign (
        element (packed_rows, row * number (row_pitch) + level),
        at (operand, smaller (top + row, m_sides[1]), number (0), level));
    statement across = count_up (row, number (0), number (m_rows), {});
    statement along = count_up (level, number (0), m_depth, {});
    if (runs_along (operand, box_product::row ()))
      return with_body (along, { with_body (across, { copy }) });
    across.unrolling = 1;
    return with_body (across, { independent (with_body (along, { copy })) });
  }

  /* E on vectors, given the VALUES of the total and the operands.  */
  expr
  in_lanes (expr e, const expr_map &values) const
  {
    type_ref type = vector_of (e->type, m_lanes);
    if (values.count (e))
      return convert (type, values.at (e));
    if (!contains (e, [&] (expr part) { return values.count (part); }))
      return convert (type, e);
    if (e.is (op::select))
      return call (type, "select",
                   { in_lanes (e[2], values), in_lanes (e[1], values),
                     binary (e[0]->code, in_lanes (e[0][0], values),
                             in_lanes (e[0][1], values)) });
    std::vector<expr> operands (e->operands.size ());
    std::transform (e->operands.begin (), e->operands.end (), operands.begin (),
                    [&] (expr each) { return in_lanes (each, values); });
    return e.is (op::convert) ? convert (type, operands[0])
           : e.is (op::call)  ? call (type, e->name, operands)
                              : rebuild (e, operands);
  }

  statements
  multiply (expr top, expr panel) const
  {
    expr left = panel * number (m_columns);
    expr level = counter (":level", int64 (), true);
    expr totals = variable (":totals", array_of (m_type, m_rows * m_columns));
    statements steps;
    std::vector<expr_map> values (m_vectors);
    for (int64_t v = 0; v < m_vectors; v++)
      for (size_t i = 0; i < m_panels.size (); i++)
        {
          expr operand = m_found.column_operands[i];
          expr loaded = values[v][operand]
              = variable (":columns", vector_of (operand->type, m_lanes));
          steps.push_back (assign (
              loaded, packed (element (m_panels[i], (panel * m_depth + level)
                                                            * number (m_columns)
                                                        + number (v * m_lanes)),
                              loaded->type)));
        }

    /* Whole blocks of contiguous columns go straight to the registers, and
       others by way of TOTALS.  */
    bool is_contiguous
        = m_found.place.is (op::element)
          && stride_of (m_found.place, box_product::column ()) == 1;
    statements loads[2];
    statements stores[2];
    for (int64_t r = 0; r < m_rows; r++)
      for (int64_t v = 0; v < m_vectors; v++)
        {
          expr sum = values[v][m_found.place] = variable (":sum", m_vector);
          for (size_t i = 0; i < m_packed_rows.size (); i++)
            values[v][m_found.row_operands[i]]
                = element (m_packed_rows[i], number (r * row_pitch) + level);
          steps.push_back (assign (sum, in_lanes (m_found.next, values[v])));
          for (bool is_direct : { false, true })
            {
              expr home = packed (
                  is_direct
                      ? at (m_found.place, top + number (r),
                            left + number (v * m_lanes), {})
                      : element (totals, number (r * m_columns + v * m_lanes)),
                  m_vector);
              loads[is_direct].push_back (assign (sum, home));
              stores[is_direct].push_back (assign (home, sum));
            }
        }

    expr row = counter (":row", int64 (), true);
    expr lane = counter (":lane", int64 (), true);
    expr kept = element (totals, row * number (m_columns) + lane);
    expr last_row = m_sides[1] - top;
    expr last_lane = m_width - left - number (1);
    auto for_elements = [&] (expr rows, expr lanes, const statement &copy) {
      statement inner = count_up (lane, number (0), lanes, { copy });
      statement outer = count_up (row, number (0), rows, {});
      inner.unrolling = outer.unrolling = 1;
      return with_body (outer, { inner });
    };
    loads[0].insert (
        loads[0].begin (),
        for_elements (
            number (m_rows), number (m_columns),
            assign (kept, at (m_found.place, top + smaller (row, last_row),
                              left + smaller (lane, last_lane), {}))));
    stores[0].push_back (for_elements (
        smaller (number (m_rows), last_row + number (1)),
        smaller (number (m_columns), last_lane + number (1)),
        assign (at (m_found.place, top + row, left + lane, {}), kept)));

    expr is_whole = both (less (number (m_rows - 2), last_row),
                          less (number (m_columns - 2), last_lane));
    /* The next block of totals, the next rows and the rest of the panel come
       while this block is computed.  */
    statements code = { declare (totals) };
    auto line = static_cast<int64_t> (cache_line / m_type->size);
    for (int64_t r = 0; is_contiguous && r < m_rows; r++)
      for (int64_t column = 0; column < m_columns; column += line)
        prefetch (at (m_found.place, top + number (r),
                      left + number (m_columns + line + column - 1), {}),
                  code);
    for (expr operand : m_found.row_operands)
      contains (operand, [&] (expr part) {
        if (is_in_buffer (part) && mentions (part, box_product::row ())
            && mentions (part, box_product::level ()))
          prefetch (at (part, top + number (m_rows) + panel % number (m_rows),
                        number (0), level),
                    steps, "prefetch_far");
        return false;
      });
    for (expr each : m_panels)
      for (int64_t column = 0; column < m_columns;
           column
           += static_cast<int64_t> (cache_line / each->type->element->size))
        prefetch (
            element (each, (panel * m_depth + level + number (levels_ahead))
                                   * number (m_columns)
                               + number (column)),
            steps);
    append (code, is_contiguous
                      ? statements{ branch (is_whole, loads[1], loads[0]) }
                      : loads[0]);
    code.push_back (count_up (level, number (0), m_depth, steps));
    append (code, is_contiguous
                      ? statements{ branch (is_whole, stores[1], stores[0]) }
                      : stores[0]);
    return code;
  }

  const box_product &m_found;
  const std::vector<expr> &m_sides;
  type_ref m_type;
  int64_t m_lanes;
  type_ref m_vector;
  /* The shape of the block of totals.  */
  int64_t m_rows;
  int64_t m_vectors;
  int64_t m_columns;
  expr m_depth;
  expr m_width;
  std::vector<expr> m_packed_rows;
  std::vector<expr> m_panels;
};

}

expr
box_product::row ()
{
  static const expr own = counter (":row", int64 (), false);
  return own;
}

expr
box_product::column ()
{
  static const expr own = counter (":column", int64 (), false);
  return own;
}

expr
box_product::level ()
{
  static const expr own = counter (":level", int64 (), false);
  return own;
}

int
box_product::packed_bytes () const
{
  size_t bytes = 0;
  for (expr each : column_operands)
    bytes += each->type->size;
  return static_cast<int> (bytes);
}

statements
box_product::expand (const std::vector<expr> &sides,
                     const vector_unit &unit) const
{
  return box_code (*this, sides, unit).make ();
}

std::optional<product_match>
match_product (const block_of_code &block)
{
  std::optional<statement> update
      = block.depth == 3 ? as_assignment (block.code) : std::nullopt;
  if (!update || !is_in_buffer (update->target)
      || update->target->type->size < 4
      || !mentions (update->value, update->target)
      || std::count_if (block.references.begin (), block.references.end (),
                        [] (const reference &each) { return each.writes; })
             != 1)
    return {};

  std::vector<size_t> moving;
  size_t fixed = 0;
  for (size_t level = 0; level < 3; level++)
    mentions (update->target, coordinate (level)) ? moving.push_back (level)
                                                  : void (fixed = level);
  if (moving.size () != 2)
    return {};
  /* Neighbouring columns should be neighbours in the result.  */
  if (stride_of (update->target, coordinate (moving[0])) == 1)
    std::swap (moving[0], moving[1]);

  expr_map names = { { coordinate (moving[0]), box_product::row () },
                     { coordinate (moving[1]), box_product::column () },
                     { coordinate (fixed), box_product::level () } };
  product_match found{ { substitute (update->target, names),
                         substitute (update->value, names), update->where },
                       { moving[0], moving[1], fixed } };
  if (!find_operands (found.product.next, found.product)
      || found.product.row_operands.empty ()
      || found.product.column_operands.empty ())
    return {};
  return found;
}

}
