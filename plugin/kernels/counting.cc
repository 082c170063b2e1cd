/* Finding loops' counters, and the variables that follow them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"
#include "kernels/liveness.h"
#include "kernels/normalize.h"
#include "kernels/polynomial.h"

#include <utility>

namespace starpu_gcc::ir
{

namespace
{

/* What one pass through BODY, which has the effects CHANGED, adds to VARIABLE,
   if that is always the same.  */
std::optional<polynomial>
increment (const statements &body, const effects &changed, expr variable)
{
  if (!variable->type->is_integer () || variable->type->is_boolean)
    return {};
  polynomial total;
  for (const statement &each : body)
    if (each.is (action::assign) && each.target == variable)
      total = total + low_bytes (each.value, variable->type->size)
              - polynomial (1, { variable });
    else if (effects (each).assigned.count (variable))
      return {};
  if (total.any_atom ([&] (expr atom) { return changed.changes (atom); }))
    return {};
  return total;
}

/* Whether E is surely neither negative nor too large for a signed type.  */
bool
is_small (expr e)
{
  switch (e->code)
    {
    case op::constant:
      return e->value >= 0;
    case op::convert:
      return e[0]->type->is_integer () && e->type->size >= 4 && is_small (e[0])
             && (e->type != int32 () || e[0]->type != integer_of (4, false));
    case op::add:
    case op::multiply:
    case op::divide:
    case op::minimum:
    case op::maximum:
      return is_small (e[0]) && is_small (e[1]);
    default:
      return e->non_negative || (!e->type->is_signed && e->type->size < 8);
    }
}

/* The value of VARIABLE after BEFORE, in terms that LATER does not change; or
   null.  */
expr
value_after (const statements &before, expr variable, effects later)
{
  constexpr size_t reach = 32;
  for (size_t i = 1; i <= std::min (before.size (), reach); i++)
    {
      const statement &each = before[before.size () - i];
      if (each.is (action::assign) && each.target == variable)
        return later.changes (each.value) ? expr () : each.value;
      if (effects (each).assigned.count (variable))
        break;
      later.add (each);
    }
  return {};
}

/* A test that compares a variable plus a constant with a bound.  */
struct counting_test
{
  expr variable;
  int64_t offset;
  expr bound;
  bool down;
  expr step;
  /* What is compared with the bound, if that may differ from the sum by
     wrapping around; or null.  */
  expr wrapping;
};

std::optional<counting_test>
read_test (expr test, const statements &body, const effects &changed)
{
  if ((!test.is (op::less) && !test.is (op::less_equal)
       && !test.is (op::not_equal))
      || !test[0]->type->is_integer ())
    return {};
  int side = changed.changes (test[1]);
  if (changed.changes (test[!side]))
    return {};

  std::vector<range_condition> conditions;
  polynomial counted = exactly (test[side], &conditions);
  int64_t offset = counted.coefficient ({});
  counted = counted - polynomial (offset);
  if (counted.terms ().size () != 1 || counted.degree () != 1
      || counted.terms ().front ().coefficient != 1)
    return {};
  expr variable = counted.terms ().front ().factors[0];
  if (!variable.is (op::variable) || !changed.assigned.count (variable))
    return {};
  std::optional<polynomial> added = increment (body, changed, variable);
  if (!added)
    return {};

  std::optional<int64_t> amount = added->as_constant ();
  bool down = test.is (op::not_equal) ? amount < 0 : side == 1;
  expr step = (down ? polynomial () - *added : *added).value ();
  if (amount ? step->value <= 0 : test.is (op::not_equal))
    return {};
  /* With a step above 1, a narrow variable, or an unsigned one that is tested
     with `!=', may well step over its bound and wrap around.  */
  type_ref type = variable->type;
  if (!is_constant (step, 1)
      && (type->size < 4 || (test.is (op::not_equal) && !type->is_signed)))
    return {};
  return counting_test{
    variable, offset, test[!side],
    down,     step,   conditions.empty () ? expr () : test[side]
  };
}

/* The limit of a loop with TEST, read as READ, whose variable is START at the
   first test.  */
expr
limit_of (expr test, const counting_test &read, expr start, bool may_escape)
{
  expr bound = read.bound;
  expr first = wide (start);
  type_ref type = read.variable->type;
  /* SIZE_MAX stands for no bound.  */
  if (may_escape && bound->type == integer_of (8, false) && !read.down)
    bound = smaller (bound, constant (bound->type, INT64_MAX / 2));
  expr limit = wide (bound) - number (read.offset);
  /* In `(int) i >= 0', an unsigned I may be far from what is compared.  */
  if (read.wrapping && !test.is (op::not_equal))
    limit = simplified (
        wide (bound) + first
        - wide (substitute (read.wrapping, { { read.variable, start } })));
  if (test.is (op::less_equal))
    return limit + number (read.down ? -1 : 1);
  if (read.wrapping && type == int32 () && is_constant (read.step, 1))
    type = read.wrapping->type;
  if (!test.is (op::not_equal) || type->size == 8 || type == int32 ())
    return limit;

  /* A ring's index wraps around on its way.  */
  type = integer_of (type->size, false);
  return read.down ? first - wide (convert (type, first - limit))
                   : first + wide (convert (type, limit - first));
}

/* The limit of LOOP, which is read as READ, if TEST comes after its body.  */
expr
limit_after_first (const statement &loop, expr test, const counting_test &read)
{
  expr limit = loop.limit;
  expr second = counter_after (loop, number (1));
  type_ref type = read.variable->type;
  /* The first step may wrap around, as in `while (--c)' from 0.  */
  if (type->size < 8 && type != int32 ())
    {
      expr start = convert (type, second);
      limit = simplified (limit_of (test, read, start, false) - wide (start)
                          + second);
    }
  return loop.down ? smaller (limit, loop.value - number (1))
                   : larger (limit, loop.value + number (1));
}

/* That the step of a loop with TEST, read as READ, goes towards its bound.  In
   `i < n; i += step' an unsigned I may go down until it wraps around.  */
expr
steps_forward (expr test, const counting_test &read)
{
  polynomial step = exactly (read.step);
  bool is_sure = !step.any_atom ([] (expr atom) {
    return !atom->non_negative
           && (atom->type->is_signed || atom->type->size >= 4);
  });
  for (const auto &term : step.terms ())
    is_sure &= term.coefficient > 0;
  if (is_sure || test[0]->type->is_signed)
    return truth_value (true);
  expr as_signed
      = convert (integer_of (read.variable->type->size, true), read.step);
  return negation (less (as_signed, constant (as_signed->type, 0)));
}

/* Whether TEST, read as READ, means the same for signed 64-bit values.  */
bool
compares_by_value (expr test, const counting_test &read, expr start)
{
  if (read.bound->type->is_signed || test.is (op::not_equal))
    return true;
  if (read.down)
    return read.offset == 0 && is_small (read.bound);
  return read.offset >= 0 && is_small (start);
}

/* TEST with `i < a && i < b' as `i < min (a, b)', and likewise for its kin.  */
expr
with_one_bound (expr test)
{
  if (!test.is (op::logical_and) || has_load (test[1])
      || contains (test[1], [] (expr part) {
           return part.is (op::divide) || part.is (op::remainder);
         }))
    return test;
  /* GCC folds `i < a + 8' to `i <= a + 7'.  */
  auto strict = [] (expr e) {
    if (!e.is (op::less_equal) || !e[1]->type->is_integer ()
        || e[1]->type->size < 4)
      return e;
    if (e[1]->type == int32 () && !e[1].is (op::constant))
      return less (wide (e[0]), wide (e[1]) + number (1));
    return e[1].is (op::constant) && e[1]->value >= 0 && e[1]->value < INT32_MAX
               ? less (e[0], constant (e[1]->type, e[1]->value + 1))
               : e;
  };
  expr a = strict (with_one_bound (test[0]));
  expr b = strict (test[1]);
  if (a->code != b->code || (!a.is (op::less) && !a.is (op::less_equal))
      || !a[0]->type->is_integer ())
    return test;
  for (expr *each : { &a, &b })
    if (a[0]->type != b[0]->type && (*each)[0]->type == int32 ())
      *each = binary (a->code, wide ((*each)[0]), wide ((*each)[1]));
  if (a[0] == b[0])
    return binary (a->code, a[0], smaller (a[1], b[1]));
  return a[1] == b[1] ? binary (a->code, larger (a[0], b[0]), a[1]) : test;
}

/* Append to BEFORE the counted form of LOOP, if it has one.  AT_LEAST_ONCE says
   that its test comes after its body.  */
bool
make_counted (const statement &loop, bool at_least_once, statements &before,
              assumptions &assumed)
{
  effects changed (loop.body);
  expr test = with_one_bound (loop.value);
  std::optional<counting_test> read = read_test (test, loop.body, changed);
  bool may_escape = find_escape (loop.body) != nullptr;
  if (!read
      || (may_escape
          && (test.is (op::not_equal) || !read->step.is (op::constant)
              || read->variable->type->size < 4
              || (read->step->value > 1 && !test[0]->type->is_signed))))
    return false;

  expr variable = read->variable;
  expr start = value_after (before, variable, changed);
  bool by_value = compares_by_value (test, *read, start ? start : variable);
  assumptions forward;
  forward.add (steps_forward (test, *read));
  if (at_least_once && (!by_value || !is_constant (forward.at_loop, 1)))
    return false;
  assumed.add (forward.at_call);
  if (!start)
    {
      start = ir::variable (variable->name + ":first", variable->type,
                            storage::temporary);
      before.push_back (assign (start, variable, loop.where));
    }

  statement counted = loop;
  counted.kind = action::count;
  counted.value = wide (start);
  counted.limit = limit_of (test, *read, start, may_escape);
  counted.step = read->step;
  counted.down = read->down;
  if (at_least_once)
    counted.limit = limit_after_first (counted, test, *read);
  /* A walk along a row counts from its start, so that the row is in sight.  */
  expr origin = number (0);
  if (exactly (counted.value).degree () > 1
      && simplified (counted.limit - counted.value)->weight
             < counted.limit->weight)
    {
      origin = std::exchange (counted.value, number (0));
      counted.limit = simplified (counted.limit - origin);
    }
  bool is_narrow
      = holds_all (int32 (), variable->type) && is_constant (origin, 0);
  counted.target = counter (
      variable->name, is_narrow ? int32 () : int64 (),
      !counted.down
          && is_small (is_constant (origin, 0) ? start : counted.value));
  counted.body.insert (
      counted.body.begin (),
      assign (variable, origin + wide (counted.target), loop.where));

  statement last = assign (
      variable, origin + counter_after (counted, trip_count (counted)),
      loop.where);
  statements code = { counted, last };
  if (!is_constant (forward.at_loop, 1))
    {
      code = { branch (forward.at_loop, code, duplicate ({ loop }),
                       loop.where) };
      code[0].otherwise[0].is_uncountable = true;
    }
  append (before,
          by_value ? code : statements{ branch (test, code, {}, loop.where) });
  return true;
}

/* As make_counted, but the result and then AFTER go in the block LABEL.  */
bool
count_in_block (const statement &loop, bool at_least_once, int label,
                const statements &after, statements &before,
                assumptions &assumed)
{
  size_t mark = before.size ();
  if (!make_counted (loop, at_least_once, before, assumed))
    return false;
  statements inside (before.begin () + static_cast<ptrdiff_t> (mark),
                     before.end ());
  before.resize (mark);
  append (inside, after);
  before.push_back (block (label, inside));
  return true;
}

/* The condition under which TEST leaves the block LABEL, if that is all it
   does; or null.  */
expr
exit_condition (const statement &test, int label)
{
  return test.is (action::branch) && test.otherwise.empty ()
                 && test.body.size () == 1 && test.body[0].is (action::exit)
                 && test.body[0].label == label
             ? test.value
             : expr ();
}

/* TEST, which follows BODY.  If BODY ends with `old = i; i = i - 1', as for
   `while (i--)', that test has I in place of OLD.  */
expr
after_last_step (expr test, const statements &body)
{
  if (body.size () < 2)
    return test;
  const statement &copy = body[body.size () - 2];
  const statement &step = body.back ();
  if (!copy.is (action::assign) || !step.is (action::assign)
      || copy.value != step.target || !copy.target.is (op::variable)
      || !step.target.is (op::variable))
    return test;
  std::optional<polynomial> added
      = increment ({ step }, effects (body), step.target);
  if (!added || !added->as_constant ())
    return test;
  return substitute (
      test, { { copy.target,
                step.target - convert (step.target->type, added->value ()) } });
}

/* The endless LOOP is all of the block LABEL.  Append its counted form to
   BEFORE, if it has an exit at its top or its bottom that allows one.  */
bool
count_endless (const statement &loop, int label, statements &before,
               assumptions &assumed)
{
  const statements &body = loop.body;

  /* A test with side effects, such as `n--', is after some assignments.  */
  auto test = body.begin ();
  while (test != body.end ()
         && (test->is (action::assign) || test->is (action::declare))
         && test->target.is (op::variable))
    ++test;
  if (expr leaves
      = test == body.end () ? expr () : exit_condition (*test, label))
    {
      statements head (body.begin (), test);
      for (auto each = head.rbegin (); each != head.rend (); ++each)
        if (each->value && leaves->weight < 256)
          leaves = substitute (leaves, { { each->target, each->value } });
      statement rotated = with_body (loop, head);
      rotated.body.insert (rotated.body.end (), test + 1, body.end ());
      rotated.value = negation (leaves);
      if (leaves->weight < 256
          && count_in_block (rotated, false, label, head, before, assumed))
        return true;
    }

  expr leaves = body.empty () ? expr () : exit_condition (body.back (), label);
  if (!leaves)
    return false;
  statement tested = with_body (loop, { body.begin (), body.end () - 1 });
  tested.value = negation (after_last_step (leaves, tested.body));
  return count_in_block (tested, true, label, {}, before, assumed);
}

/* Append to BEFORE the counted form of EACH, if it has one.  */
bool
count (const statement &each, statements &before, assumptions &assumed)
{
  if (each.is (action::repeat))
    return make_counted (each, false, before, assumed);
  if (!each.is (action::block) || each.body.size () != 1
      || !each.body[0].is (action::repeat))
    return false;
  if (is_constant (each.body[0].value, 1))
    return count_endless (each.body[0], each.label, before, assumed);

  return count_in_block (each.body[0], false, each.label, {}, before, assumed);
}

/* Append LOOP to BEFORE, with its induction variables replaced.  */
bool
replace_in (statement loop, statements &before)
{
  effects changed (loop);
  statements after;
  for (expr variable : exposed_variables (loop.body))
    {
      if (!changed.assigned.count (variable) || variable == loop.target)
        continue;
      std::optional<polynomial> added
          = increment (loop.body, changed, variable);
      if (!added)
        continue;
      expr start = ir::variable (variable->name + ":first", variable->type,
                                 storage::temporary);
      auto after_iterations = [&] (expr iterations) {
        /* In unsigned arithmetic, as the variable may wrap around.  */
        type_ref type = integer_of (8, variable->type->is_signed);
        return assign (variable,
                       convert (type, start)
                           + convert (type, iterations)
                                 * convert (type, added->value ()),
                       loop.where);
      };
      before.push_back (assign (start, variable, loop.where));
      loop.body.insert (loop.body.begin (),
                        after_iterations (iteration_number (loop)));
      after.push_back (after_iterations (trip_count (loop)));
    }
  before.push_back (std::move (loop));
  append (before, after);
  return !after.empty ();
}

}

bool
find_counted_loops (statements &body, assumptions &assumed)
{
  bool found = false;
  statements result;
  for (statement &each : body)
    if (each.is_uncountable)
      result.push_back (std::move (each));
    else if (count (each, result, assumed))
      found = true;
    else
      {
        found |= find_counted_loops (each.body, assumed);
        found |= find_counted_loops (each.otherwise, assumed);
        result.push_back (std::move (each));
      }
  body = std::move (result);
  return found;
}

bool
replace_inductions (statements &body)
{
  bool found = false;
  statements result;
  for (statement &each : body)
    {
      bool inner = replace_inductions (each.body);
      inner |= replace_inductions (each.otherwise);
      found |= inner;
      /* An inner loop's total has to be folded first.  */
      if (each.is (action::count) && !inner)
        found |= replace_in (std::move (each), result);
      else
        result.push_back (std::move (each));
    }
  body = std::move (result);
  return found;
}

}
