/* Making and walking expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/nodes.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <tuple>

namespace starpu_gcc::ir
{

namespace
{

expr
add_node (const node &added)
{
  static std::deque<node> all;
  node &result = all.emplace_back (added);
  result.age = all.size ();
  result.weight = 1;
  for (expr operand : result.operands)
    result.weight = std::min (result.weight + operand->weight, SIZE_MAX / 2);
  return expr (&result);
}

}

expr
intern (const node &wanted)
{
  using key = std::tuple<op, type_ref, int64_t, std::vector<expr>, std::string>;
  static std::map<key, expr> known;
  expr &found = known[{ wanted.code, wanted.type, wanted.value, wanted.operands,
                        wanted.name }];
  if (!found)
    found = add_node (wanted);
  return found;
}

expr
constant (type_ref type, int64_t value)
{
  if (type->is_real ())
    return real_constant (type, static_cast<double> (value));
  size_t unused = 64 - 8 * type->size;
  uint64_t top = static_cast<uint64_t> (value) << unused;
  value = type->is_signed ? static_cast<int64_t> (top) >> unused
                          : static_cast<int64_t> (top >> unused);
  return intern ({ op::constant, type, {}, value });
}

expr
real_constant (type_ref type, double value)
{
  if (type->size == sizeof (float))
    value = static_cast<float> (value);
  int64_t bits;
  memcpy (&bits, &value, sizeof bits);
  return intern ({ op::constant, type, {}, bits });
}

double
real_value (expr e)
{
  double value;
  memcpy (&value, &e->value, sizeof value);
  return value;
}

expr
initializer (type_ref type, const std::vector<expr> &parts)
{
  return intern ({ op::initializer, type, parts });
}

expr
element (expr array, expr index, const std::vector<expr> &bounded)
{
  std::vector<expr> operands = { array, wide (index) };
  operands.insert (operands.end (), bounded.begin (), bounded.end ());
  return intern ({ op::element, array->type->element, operands });
}

expr
member (expr record, size_t index)
{
  return intern ({ op::member,
                   record->type->fields[index].type,
                   { record },
                   static_cast<int64_t> (index) });
}

expr
packed (expr first, type_ref type)
{
  return intern ({ op::member, type, { first }, -1 });
}

bool
is_packed (expr e)
{
  return e.is (op::member) && e->value < 0;
}

expr
call (type_ref type, const std::string &name,
      const std::vector<expr> &arguments)
{
  return intern ({ op::call, type, arguments, 0, name });
}

expr
variable (const std::string &name, type_ref type, storage where)
{
  return add_node ({ op::variable, type, {}, 0, name, where });
}

expr
counter (const std::string &name, type_ref type, bool non_negative)
{
  return add_node (
      { op::variable, type, {}, 0, name, storage::counter, {}, non_negative });
}

expr
length_parameter (const std::string &name)
{
  return add_node (
      { op::variable, int64 (), {}, 0, name, storage::parameter, {}, true });
}

expr
late_parameter (const std::string &name, type_ref type)
{
  node added{ op::variable, type, {}, 0, name, storage::parameter };
  added.is_late = true;
  return add_node (added);
}

expr
reference_parameter (const std::string &name, type_ref handle)
{
  node added{ op::variable, handle, {}, 0, name, storage::parameter };
  added.is_reference = true;
  return add_node (added);
}

expr
table (const std::string &name, expr contents)
{
  return add_node (
      { op::variable, contents->type, {}, 0, name, storage::table, contents });
}

expr
handle_among (expr original, const expr_set &parameters)
{
  node added = *original.operator->();
  added.contents
      = initializer (added.type, { parameters.begin (), parameters.end () });
  return add_node (added);
}

expr
twin (expr original)
{
  return add_node (*original.operator->());
}

bool
is_constant (expr e, int64_t value)
{
  return e.is (op::constant) && !e->type->is_real () && e->value == value;
}

bool
is_place (expr e)
{
  return e.is (op::variable) || e.is (op::element) || e.is (op::member);
}

bool
is_condition (expr e)
{
  return (e->code >= op::less && e->code <= op::logical_or)
         || (e->type == int32 () && (is_constant (e, 0) || is_constant (e, 1)));
}

expr
root_of (expr place)
{
  while (place.is (op::element) || place.is (op::member))
    place = place[0];
  return place;
}

bool
is_in_buffer (expr place)
{
  expr root = root_of (place);
  return root != place && root->type->is_handle ();
}

bool
contains (expr e, const std::function<bool (expr)> &matches)
{
  return matches (e)
         || std::any_of (
             e->operands.begin (), e->operands.end (),
             [&] (expr operand) { return contains (operand, matches); });
}

bool
mentions (expr e, expr part)
{
  return contains (e, [=] (expr each) { return each == part; });
}

void
add_variables (expr e, expr_set &variables)
{
  if (e.is (op::variable))
    variables.insert (e);
  for (expr operand : e->operands)
    add_variables (operand, variables);
}

expr
rebuild (expr e, const std::vector<expr> &operands)
{
  if (operands == e->operands)
    return e;
  switch (e->code)
    {
    case op::element:
      return element (operands[0], operands[1],
                      { operands.begin () + 2, operands.end () });
    case op::member:
      return is_packed (e) ? packed (operands[0], e->type)
                           : member (operands[0], e->value);
    case op::convert:
      return convert (e->type, operands[0]);
    case op::select:
      return choose (operands[0], operands[1], operands[2]);
    case op::call:
      return call (e->type, e->name, operands);
    case op::initializer:
      return initializer (e->type, operands);
    default:
      return operands.size () == 1 ? unary (e->code, operands[0])
                                   : binary (e->code, operands[0], operands[1]);
    }
}

expr
rewrite (expr e, const std::function<expr (expr)> &replacement)
{
  if (expr replaced = replacement (e))
    return replaced;
  std::vector<expr> operands = e->operands;
  for (expr &operand : operands)
    operand = rewrite (operand, replacement);
  return rebuild (e, operands);
}

expr
substitute (expr e, const expr_map &replacements)
{
  return rewrite (e, [&] (expr part) {
    auto found = replacements.find (part);
    return found == replacements.end () ? expr () : found->second;
  });
}

}
