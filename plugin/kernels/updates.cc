/* Statements that only accumulate into a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/updates.h"

#include <cmath>
#include <optional>

namespace starpu_gcc::ir
{

namespace
{

using result = std::optional<update>;

/* E without the conversions that keep its value.  */
expr
unwidened (expr e)
{
  while (e.is (op::convert) && e->type->kind == e[0]->type->kind
         && (e->type->is_real () ? e->type->size > e[0]->type->size
                                 : holds_all (e->type, e[0]->type)))
    e = e[0];
  return e;
}

/* E without the conversions that commute with accumulating in TYPE.  */
expr
unconverted (expr e, type_ref type)
{
  while (e.is (op::convert) && e[0]->type->kind == type->kind
         && e[0]->type->size >= type->size)
    e = e[0];
  return e;
}

/* Whether the order of values is the same once CANDIDATE is stored in PLACE. */
bool
keeps_order (expr place, expr candidate)
{
  return candidate->type->kind == place->type->kind
         && !mentions (candidate, place)
         && (place->type->is_real ()
             || holds_all (place->type, unwidened (candidate)->type));
}

/* The kind of update, if any, that stores STORED in PLACE when TEST holds, and
   otherwise leaves PLACE alone.  */
result
conditional_store (expr place, expr test, expr stored)
{
  if (test.is (op::logical_and))
    for (int side : { 0, 1 })
      if (!mentions (test[side], place))
        return conditional_store (place, test[!side], stored);
  /* This differs only in what it makes of a NaN.  */
  if (test.is (op::logical_not) && test[0]->operands.size () == 2
      && (test[0].is (op::less) || test[0].is (op::less_equal)))
    test = binary (op::less_equal, test[0][1], test[0][0]);
  if (!test.is (op::less) && !test.is (op::less_equal))
    return {};
  for (int side : { 0, 1 })
    if (unwidened (test[side]) == place && keeps_order (place, test[!side])
        && convert (place->type, unwidened (test[!side]))
               == convert (place->type, unwidened (stored)))
      return update{ place,
                     side == 0 ? accumulation::maximum : accumulation::minimum,
                     test.is (op::less) ? test[!side] : expr () };
  return {};
}

std::optional<accumulation>
kind_of (expr e)
{
  static const std::map<op, accumulation> kinds
      = { { op::add, accumulation::sum },
          { op::subtract, accumulation::sum },
          { op::multiply, accumulation::product },
          { op::bit_and, accumulation::bit_and },
          { op::bit_or, accumulation::bit_or },
          { op::bit_xor, accumulation::bit_xor },
          { op::logical_and, accumulation::all },
          { op::logical_or, accumulation::any },
          { op::minimum, accumulation::minimum },
          { op::maximum, accumulation::maximum } };
  if (e.is (op::call) && (e->name == "fmin" || e->name == "fmax"))
    return e->name == "fmin" ? accumulation::numeric_minimum
                             : accumulation::numeric_maximum;
  auto found = kinds.find (e->code);
  return found == kinds.end () ? std::nullopt : std::optional (found->second);
}

/* Whether E is PLACE with other things accumulated into it, as KIND says.  */
bool
accumulates (expr e, expr place, accumulation kind)
{
  bool is_logical = kind == accumulation::all || kind == accumulation::any;
  bool orders = kind >= accumulation::minimum;
  if (is_logical && e.is (op::not_equal) && is_constant (e[1], 0))
    e = e[0];
  e = is_logical || (orders && place->type->is_integer ())
          ? unwidened (e)
          : unconverted (e, place->type);
  if (unwidened (e) == place)
    return true;
  if (e.is (op::select))
    return !mentions (e[0], place) && accumulates (e[1], place, kind)
           && accumulates (e[2], place, kind);
  if (kind_of (e) != kind)
    return false;
  int side = mentions (e[1], place);
  return !mentions (e[!side], place) && !(side && e.is (op::subtract))
         && (!orders || keeps_order (place, e[!side]))
         && accumulates (e[side], place, kind);
}

/* The kind of update, if any, that assigns VALUE to PLACE.  */
result
assignment (expr place, expr value)
{
  if (!place->type->is_integer () && !place->type->is_real ())
    return {};
  expr e = value;
  while (e.is (op::convert) && e[0]->type->kind == e->type->kind
         && e->type->size >= place->type->size)
    e = e[0];
  /* C does `|=' on a _Bool in int.  */
  if (place->type->is_boolean && e.is (op::not_equal) && is_constant (e[1], 0))
    e = e[0];
  if (place->type->is_boolean && !is_condition (e) && !e.is (op::bit_and)
      && !e.is (op::bit_or))
    return {};

  if (e.is (op::select) && mentions (e[0], place))
    for (int arm : { 1, 2 })
      if (unwidened (e[3 - arm]) == place)
        return conditional_store (place, arm == 1 ? e[0] : negation (e[0]),
                                  e[arm]);

  expr first = e;
  while (first.is (op::select))
    first = unconverted (first[unwidened (first[1]) == place ? 2 : 1],
                         place->type);
  std::optional<accumulation> kind = kind_of (first);
  bool whole = place->type->is_integer ()
               && (place->type->is_boolean || kind >= accumulation::all);
  if (!kind || !accumulates (whole ? e : value, place, *kind))
    return {};
  return update{ place, *kind };
}

}

std::optional<update>
as_update (const statement &each)
{
  if (each.is (action::assign))
    return assignment (each.target, each.value);
  if (!each.is (action::branch) || !each.otherwise.empty ()
      || each.body.size () != 1 || !each.body[0].is (action::assign))
    return {};
  return conditional_store (each.body[0].target, each.value,
                            each.body[0].value);
}

std::map<const statement *, update>
find_updates (const statements &list)
{
  std::map<const statement *, update> found;
  for_each_statement (list, [&] (const statement &each) {
    if (result done = as_update (each))
      found[&each] = found[each.body.empty () ? &each : &each.body[0]] = *done;
  });
  return found;
}

void
replace_updates (
    statements &list, const expr_set &places,
    const std::function<statements (expr place, expr part)> &replacement)
{
  statements result;
  for (statement &each : list)
    if (std::optional<update> done = as_update (each);
        done && places.count (done->place))
      {
        expr place = done->place;
        expr part = variable (root_of (place)->name + "_part", place->type);
        statements alone = { each };
        substitute (alone, { { place, part } });
        append (result,
                { assign (part, identity (done->kind, place->type), each.where),
                  alone[0] });
        append (result, replacement (place, part));
      }
    else
      {
        replace_updates (each.body, places, replacement);
        replace_updates (each.otherwise, places, replacement);
        result.push_back (std::move (each));
      }
  list = std::move (result);
}

expr
identity (accumulation kind, type_ref type)
{
  bool lowest = kind == accumulation::maximum;
  if (kind >= accumulation::numeric_minimum)
    return real_constant (type, NAN);
  if (kind >= accumulation::minimum && type->is_real ())
    return real_constant (type, lowest ? -HUGE_VAL : HUGE_VAL);
  if (kind >= accumulation::minimum)
    {
      uint64_t least = type->is_signed ? UINT64_MAX << (8 * type->size - 1) : 0;
      return constant (type, static_cast<int64_t> (lowest ? least : ~least));
    }
  /* The identity of a real sum is -0.0, since adding +0.0 would turn -0.0 into
     +0.0.  */
  if (kind == accumulation::sum && type->is_real ())
    return real_constant (type, -0.0);
  if (kind == accumulation::bit_and)
    return constant (type, type->is_boolean ? 1 : -1);
  return constant (type,
                   kind == accumulation::product || kind == accumulation::all);
}

expr
is_identity (accumulation kind, expr part)
{
  if (kind >= accumulation::numeric_minimum)
    return is_nan (part);
  expr same = equal (part, identity (kind, part->type));
  return kind == accumulation::sum && part->type->is_real ()
             ? both (same, has_minus_sign (part))
             : same;
}

expr
accumulate (accumulation kind, expr total, expr part)
{
  type_ref type = total->type;
  /* Parts may overflow where the whole does not.  */
  auto wrapping = [&] (op code) {
    type_ref safe = type->is_real () ? type : integer_of (type->size, false);
    return convert (type,
                    binary (code, convert (safe, total), convert (safe, part)));
  };
  switch (kind)
    {
    case accumulation::sum:
      return wrapping (op::add);
    case accumulation::product:
      return wrapping (op::multiply);
    case accumulation::bit_and:
    case accumulation::all:
      return binary (op::bit_and, total, part);
    case accumulation::bit_or:
    case accumulation::any:
      return binary (op::bit_or, total, part);
    case accumulation::bit_xor:
      return binary (op::bit_xor, total, part);
    case accumulation::minimum:
      return type->is_real () ? choose (less (part, total), part, total)
                              : smaller (total, part);
    case accumulation::maximum:
      return type->is_real () ? choose (less (total, part), part, total)
                              : larger (total, part);
    default:
      return call (type,
                   kind == accumulation::numeric_minimum ? "fmin" : "fmax",
                   { total, part });
    }
}

}
