/* Unrolling that brings a nest within the model's reach.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/unrolling.h"

#include "kernels/effects.h"
#include "kernels/exposure.h"
#include "kernels/polynomial.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* Enough for a window of seven by seven.  */
constexpr size_t most_unrolled_statements = 128;

bool
sets_handle (const statement &each)
{
  return each.is (action::assign) && each.target->type->is_handle ();
}

/* BODY with each handle replaced by the one that it currently names.  NAMES has
   that mapping, and is updated by the assignments in BODY.  */
statements
follow_handles (const statements &body, expr_map &names)
{
  statements result;
  for (const statement &each : body)
    if (sets_handle (each))
      names[each.target] = substitute (each.value, names);
    else if (!each.is (action::declare) || !each.target->type->is_handle ())
      {
        statements copy = duplicate ({ each });
        substitute (copy, names);
        append (result, copy);
      }
  return result;
}

/* If E is the parity of the counter of LOOP and a constant: its value in every
   other iteration from the one numbered TURN.  Otherwise null.  */
expr
parity (expr e, const statement &loop, int64_t turn)
{
  if (!loop.value.is (op::constant) || loop.down || !is_constant (loop.step, 1)
      || (!(e.is (op::remainder) && is_constant (e[1], 2))
          && !(e.is (op::bit_and) && is_constant (e[1], 1))))
    return {};
  std::optional<int64_t> offset
      = (low_bytes (e[0], 4) - polynomial (1, { loop.target })).as_constant ();
  return offset && loop.value->value + *offset >= 0
             ? constant (e->type, (loop.value->value + *offset + turn) % 2)
             : expr ();
}

}

void
unroll_windows (statements &list)
{
  statements result;
  for (statement &each : list)
    {
      unroll_windows (each.body);
      unroll_windows (each.otherwise);
      if (!each.is (action::count) || !is_short (each)
          || contains_loop (each.body) || find_escape (each.body)
          || count_statements (each.body) * trip_count (each)->value
                 > most_unrolled_statements)
        {
          result.push_back (std::move (each));
          continue;
        }
      for (int64_t turn = 0; turn < trip_count (each)->value; turn++)
        {
          statements copy = duplicate (each.body);
          substitute (copy,
                      { { each.target,
                          convert (each.target->type,
                                   counter_after (each, number (turn))) } });
          append (result, copy);
        }
    }
  list = std::move (result);
}

bool
uses_parity (const statement &loop)
{
  bool found = false;
  for_each_statement (loop.body, [&] (const statement &each) {
    found
        |= each.is (action::assign) && contains (each.target, [&] (expr part) {
             return bool (parity (part, loop, 0));
           });
  });
  return found;
}

statements
unroll_turns (statement &loop)
{
  bool has_inner_handles = false;
  for (const statement &each : loop.body)
    has_inner_handles |= contains_statement (each.body, sets_handle)
                         || contains_statement (each.otherwise, sets_handle);
  if (has_inner_handles
      || !(uses_parity (loop)
           || std::any_of (loop.body.begin (), loop.body.end (), sets_handle)))
    return {};

  expr pair = counter (loop.target->name + ":pair", int64 (), true);
  expr_map names;
  expr_map after[2];
  statements steps[2];
  for (int64_t turn = 0; turn < 2; turn++)
    {
      steps[turn] = follow_handles (loop.body, names);
      after[turn] = names;
      rewrite (steps[turn],
               [&] (expr part) { return parity (part, loop, turn); });
      substitute (steps[turn],
                  { { loop.target,
                      convert (loop.target->type,
                               counter_after (loop, pair * number (2)
                                                        + number (turn))) } });
    }
  expr_set exposed = exposed_variables (loop.body);
  for (auto [handle, named] : names)
    if (exposed.count (handle) && named != handle)
      return {};

  /* The handles get their last values all at once, by way of copies.  */
  expr trips = trip_count (loop);
  statements ends[2];
  for (int turn = 0; turn < 2; turn++)
    for (auto [handle, named] : after[turn])
      {
        expr copy = twin (handle);
        ends[turn].insert (ends[turn].begin (),
                           assign (copy, named, loop.where));
        ends[turn].push_back (assign (handle, copy, loop.where));
      }
  statements last = { branch (
      truth (trips % number (2)), ends[0],
      { branch (truth (trips), ends[1], {}, loop.where) }, loop.where) };

  expr steps_in_all
      = trips.is (op::maximum) && is_constant (trips[1], 0) ? trips[0] : trips;
  steps[0].push_back (
      branch (less (pair * number (2) + number (1), steps_in_all), steps[1], {},
              loop.where));
  position where = loop.where;
  loop = count_up (
      pair, number (0), divide_up (trips, number (2)),
      { branch (less (pair * number (2), steps_in_all), steps[0], {}, where) });
  loop.where = where;
  return last;
}

}
