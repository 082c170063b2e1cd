/* The statements of the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/statements.h"

#include "kernels/polynomial.h"

#include <algorithm>

namespace starpu_gcc::ir
{

statement
declare (expr variable, position where)
{
  return { action::declare, where, variable };
}

statement
assign (expr target, expr value, position where)
{
  return { action::assign, where, target, convert (target->type, value) };
}

statement
branch (expr condition, statements body, statements otherwise, position where)
{
  return { action::branch,       where, {}, condition, std::move (body),
           std::move (otherwise) };
}

statement
count_up (expr counter, expr first, expr limit, statements body, expr step)
{
  statement loop{ action::count, {}, counter, first, std::move (body) };
  loop.limit = limit;
  loop.step = step;
  return loop;
}

statement
block (int label, statements body)
{
  return { action::block, {}, {}, {}, std::move (body), {}, label };
}

statement
exit_block (int label, position where)
{
  return { action::exit, where, {}, {}, {}, {}, label };
}

int
new_label ()
{
  static int count;
  return ++count;
}

void
append (statements &list, statements added)
{
  std::move (added.begin (), added.end (), std::back_inserter (list));
}

statement
with_body (const statement &loop, statements body)
{
  statement result = loop;
  result.body = std::move (body);
  return result;
}

expr
trip_count (const statement &loop)
{
  expr distance = simplified (loop.down ? loop.value - loop.limit
                                        : loop.limit - loop.value);
  if (loop.step.is (op::constant))
    return divide_up (larger (distance, number (0)), loop.step);
  /* The step of a loop that never starts may be anything.  */
  return choose (less (number (0), distance), divide_up (distance, loop.step),
                 number (0));
}

expr
iteration_number (const statement &loop)
{
  expr now = wide (loop.target);
  return (loop.down ? loop.value - now : now - loop.value) / loop.step;
}

expr
counter_after (const statement &loop, expr iterations)
{
  expr distance = iterations * loop.step;
  return loop.down ? loop.value - distance : loop.value + distance;
}

bool
contains_statement (const statements &list,
                    const std::function<bool (const statement &)> &matches)
{
  return std::any_of (list.begin (), list.end (), [&] (const statement &each) {
    return matches (each) || contains_statement (each.body, matches)
           || contains_statement (each.otherwise, matches);
  });
}

bool
contains_loop (const statements &list)
{
  return contains_statement (list, &statement::is_loop);
}

bool
has_nest (const statements &list)
{
  return contains_statement (
      list, [] (const statement &each) { return each.is (action::nest); });
}

bool
has_barrier (const statements &list)
{
  return contains_statement (
      list, [] (const statement &each) { return each.is (action::barrier); });
}

bool
has_tiles (const statements &list)
{
  return contains_statement (
      list, [] (const statement &each) { return each.is (action::tiles); });
}

bool
has_allocation (const statements &list)
{
  return contains_statement (
      list, [] (const statement &each) { return each.is (action::allocate); });
}

const statement *
find_escape (const statements &list)
{
  std::set<int> labels;
  const statement *found = nullptr;
  for_each_statement (list, [&] (const statement &each) {
    if (each.is (action::block))
      labels.insert (each.label);
    else if (each.is (action::exit) && !labels.count (each.label) && !found)
      found = &each;
  });
  return found;
}

void
rewrite (statements &list, const std::function<expr (expr)> &replacement)
{
  for_each_statement (list, [&] (statement &each) {
    for_each_operand (each, [&] (expr &e) { e = rewrite (e, replacement); });
  });
}

void
substitute (statements &list, const expr_map &replacements)
{
  for_each_statement (list, [&] (statement &each) {
    for_each_operand (each,
                      [&] (expr &e) { e = substitute (e, replacements); });
  });
}

size_t
count_statements (const statements &list)
{
  size_t count = 0;
  for_each_statement (list, [&] (const statement &) { count++; });
  return count;
}

statements
duplicate (statements list)
{
  std::map<int, int> labels;
  for_each_statement (list, [&] (statement &each) {
    if (each.is (action::block))
      labels[each.label] = new_label ();
    if (auto found = labels.find (each.label); found != labels.end ())
      each.label = found->second;
  });
  return list;
}

}
