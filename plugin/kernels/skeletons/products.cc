/* Nests that have the shape of a matrix product.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/products.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* On each side.  A symmetric rank-2k update has two.  */
constexpr size_t most_operands = 2;

/* List the operands of E in FOUND, and tell whether the rest of it is
   arithmetic that vectors have.  */
bool
find_operands (expr e, product &found)
{
  if (e == found.total)
    return true;
  bool has_row = mentions (e, found.rows.target);
  bool has_column = mentions (e, found.columns.target);
  if (mentions (e, found.total) || (has_row && has_column))
    return (e.is (op::add) || e.is (op::subtract) || e.is (op::multiply))
           && find_operands (e[0], found) && find_operands (e[1], found);

  std::vector<expr> &list
      = has_column ? found.column_operands : found.row_operands;
  if ((has_row || has_column || mentions (e, found.depth.target))
      && std::count (list.begin (), list.end (), e) == 0)
    list.push_back (e);
  return list.size () <= most_operands;
}

bool
is_plain_range (const statement &loop, const effects &varying)
{
  return loop.is (action::count) && is_constant (loop.step, 1) && !loop.down
         && !varying.changes (loop.value) && !varying.changes (loop.limit);
}

}

std::optional<statement>
sole_assignment (const statements &body)
{
  expr_map values;
  std::optional<statement> last;
  for (const statement &each : body)
    {
      if (last && !last->target.is (op::variable))
        return {};
      if (each.is (action::declare))
        continue;
      if (!each.is (action::assign) || each.value->weight > 100)
        return {};
      if (last)
        values[last->target] = last->value;
      last = each;
      last->value = substitute (each.value, values);
      if (!each.target.is (op::variable))
        last->target = substitute (each.target, values);
    }
  return last;
}

std::optional<product>
match_product (const statement &loop)
{
  effects varying (loop);
  if (loop.body.size () != 1 || !is_plain_range (loop, varying)
      || !is_plain_range (loop.body[0], varying))
    return {};
  const statements &body = loop.body[0].body;
  auto depth
      = std::find_if (body.begin (), body.end (),
                      [] (const statement &each) { return each.is_loop (); });
  if (depth == body.end () || !is_plain_range (*depth, varying))
    return {};
  std::optional<statement> update = sole_assignment (depth->body);
  if (!update || update->target->type->size < 4
      || !mentions (update->value, update->target))
    return {};

  product found{ with_body (loop, {}),
                 with_body (loop.body[0], {}),
                 with_body (*depth, {}),
                 { body.begin (), depth },
                 variable ("total", update->target->type),
                 {},
                 { depth + 1, body.end () },
                 {},
                 {} };
  expr place = update->target;
  found.next = substitute (update->value, { { place, found.total } });
  expr_set carried = effects (found.before).assigned;
  carried.merge (effects (depth->body).assigned);
  carried.erase (place);
  for (expr each : exposed_variables (found.after))
    if (carried.count (each))
      return {};
  found.before.push_back (assign (found.total, place));
  found.after.insert (found.after.begin (), assign (place, found.total));

  /* Operands are read long before their turn.  */
  for (expr each :
       { found.rows.target, found.columns.target, found.depth.target })
    varying.assigned.erase (each);
  if (mentions (place, found.depth.target) || varying.changes (found.next)
      || (!place.is (op::variable) && !is_in_buffer (place))
      || (is_in_buffer (place) && effects (body).assigned.size () > 1
          && contains (
              place, [&] (expr part) { return varying.assigned.count (part); }))
      || (place.is (op::variable) && exposed_variables (body).count (place))
      || !find_operands (found.next, found) || found.row_operands.empty ()
      || found.column_operands.empty ())
    return {};

  /* Neighbouring columns should be neighbours in the result.  */
  for (const statement &each : found.after)
    if (each.is (action::assign)
        && stride_of (each.target, found.rows.target) == 1)
      {
        std::swap (found.rows, found.columns);
        std::swap (found.row_operands, found.column_operands);
        break;
      }
  return found;
}

expr
product::step (expr so_far, const std::vector<expr> &row_values,
               const std::vector<expr> &column_values) const
{
  expr_map values = { { total, so_far } };
  for (size_t i = 0; i < row_operands.size (); i++)
    values[row_operands[i]] = row_values[i];
  for (size_t i = 0; i < column_operands.size (); i++)
    values[column_operands[i]] = column_values[i];
  return rewrite (next, [&] (expr part) {
    if (values.count (part))
      return convert (so_far->type, values[part]);
    bool is_fixed
        = !contains (part, [&] (expr inner) { return values.count (inner); });
    return is_fixed ? convert (so_far->type, part) : expr ();
  });
}

statement
product::at (expr row, expr column, statements code) const
{
  code.insert (code.begin (),
               { assign (rows.target, counter_after (rows, row)),
                 assign (columns.target, counter_after (columns, column)) });
  return branch (
      both (less (row, trip_count (rows)), less (column, trip_count (columns))),
      code);
}

expr
product::operand_at (expr operand, const statement &loop, expr index,
                     expr level) const
{
  return operand_inside (
      operand, loop, smaller (index, trip_count (loop) - number (1)), level);
}

expr
product::operand_inside (expr operand, const statement &loop, expr index,
                         expr level) const
{
  return substitute (
      operand, { { loop.target,
                   convert (loop.target->type, counter_after (loop, index)) },
                 { depth.target, convert (depth.target->type,
                                          counter_after (depth, level)) } });
}

bool
runs_along (expr operand, expr counter)
{
  return contains (operand, [&] (expr part) {
    return is_in_buffer (part) && stride_of (part, counter) == 1;
  });
}

}
