/* Minima and maxima of reals, as the sequential loop gives them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/extremes.h"

#include "kernels/printer.h"
#include "kernels/slices.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Bits that say which values have been seen.  None is 1, since a choice between
   1 and 0 is folded into a conversion, which vectors lack.  */
constexpr int64_t seen_plus_zero = 2;
constexpr int64_t seen_minus_zero = 4;
constexpr int64_t seen_nan = 8;

/* Whether the real E in BODY is surely not a negative zero.  It looks through
   DEPTH variables at most.  */
bool
excludes_minus_zero (expr e, const statements &body, int depth)
{
  auto holds
      = [&] (expr part) { return excludes_minus_zero (part, body, depth); };
  switch (e->code)
    {
    case op::constant:
      return e != real_constant (e->type, -0.0);
    case op::convert:
      return e[0]->type->is_integer ()
             || (e[0]->type->size < e->type->size && holds (e[0]));
    case op::add:
      return holds (e[0]) || holds (e[1]);
    case op::multiply:
      return e[0] == e[1];
    case op::select:
      return holds (e[1]) && holds (e[2]);
    case op::call:
      return e->name == "fabs" || e->name == "hypot" || e->name == "exp"
             || (e->name == "sqrt" && holds (e[0]));
    case op::variable:
      return depth > 0 && !exposed_variables (body).count (e)
             && !contains_statement (body, [&] (const statement &each) {
                  return each.is (action::assign) && each.target == e
                         && !excludes_minus_zero (each.value, body, depth - 1);
                });
    default:
      return false;
    }
}

class order_check
{
public:
  order_check (const statement &loop, const reduction &extreme,
               const surroundings &outside)
      : m_loop (loop), m_extreme (extreme), m_outside (outside),
        m_place (*extreme.places.begin ()),
        m_numeric (extreme.kind == accumulation::minimum
                       ? accumulation::numeric_minimum
                       : accumulation::numeric_maximum),
        m_seen (variable (root_of (m_place)->name + "_seen", int32 ())),
        m_in_order (
            variable (root_of (m_place)->name + "_in_order", m_place->type))
  {
  }

  /* The loop that only looks at the values that are offered.  */
  std::optional<slice>
  survey () const
  {
    return slice_for (
        with_updates ([this] (expr place, expr offer) -> statements {
          return { note (offer), note (place) };
        }),
        m_seen, m_outside);
  }

  /* For a scalar: the loop that finds it again, in order, after the original
     has run.  */
  std::optional<slice>
  repetition () const
  {
    if (m_extreme.is_array)
      return {};
    statements alone = { m_loop };
    substitute (alone, { { m_place, m_in_order } });
    std::optional<slice> found = slice_for (alone[0], m_in_order, m_outside);
    return found && found->may_follow ? found : std::nullopt;
  }

  /* One pass finds the scalar and looks at the values.  AGAIN, the repetition,
     follows if they need their order.  */
  statements
  check_afterwards (const statement &again,
                    const parallelizer &in_parallel) const
  {
    position where = m_loop.where;
    expr best = variable (root_of (m_place)->name + "_best", m_place->type);
    statements code = { assign (best, identity (m_numeric, best->type), where),
                        assign (m_seen, truth_value (false), where) };
    append (code,
            in_parallel (with_updates ([&] (expr, expr offer) -> statements {
              return { take (best, offer), note (offer) };
            })));

    statements in_order
        = duplicate ({ assign (m_in_order, m_place, where), again,
                       assign (m_place, m_in_order, where) });
    expr needs_order = either (
        has_seen (seen_nan), both (has_seen (seen_plus_zero | seen_minus_zero),
                                   equal (best, constant (best->type, 0))));
    /* A place that was never updated may not be there.  */
    code.push_back (
        branch (either (negation (is_nan (best)), truth (m_seen)),
                { note (m_place), take (best, m_place),
                  branch (needs_order, in_order,
                          { assign (m_place, best, where) }, where) },
                {}, where));
    return code;
  }

  /* LOOKING, the survey, comes first, and chooses the way.  */
  statements
  check_first (const statement &looking, const parallelizer &in_parallel) const
  {
    statements code = { assign (m_seen, truth_value (false), m_loop.where) };
    append (code, in_parallel (duplicate ({ looking })[0]));
    code.push_back (
        branch (either (has_seen (seen_nan),
                        has_seen (seen_plus_zero | seen_minus_zero)),
                duplicate ({ m_loop }),
                in_parallel (with_updates (
                    [this] (expr place, expr offer) -> statements {
                      return { take (place, offer) };
                    })),
                m_loop.where));
    return code;
  }

private:
  /* The loop with the REPLACEMENT for each update's place and what it offers,
     which is what it would make of an infinity.  */
  statement
  with_updates (const std::function<statements (expr, expr)> &replacement) const
  {
    statement loop = m_loop;
    replace_updates (loop.body, m_extreme.places, replacement);
    return loop;
  }

  statement
  take (expr place, expr offer) const
  {
    return assign (place, accumulate (m_numeric, place, offer), m_loop.where);
  }

  statement
  note (expr value) const
  {
    auto bits = [] (int64_t which) { return constant (int32 (), which); };
    expr zero = choose (has_minus_sign (value), bits (seen_minus_zero),
                        bits (seen_plus_zero));
    expr kind = choose (equal (value, constant (value->type, 0)), zero,
                        choose (is_nan (value), bits (seen_nan), bits (0)));
    return assign (m_seen, binary (op::bit_or, m_seen, kind), m_loop.where);
  }

  /* Whether all of WHICH have been seen.  */
  expr
  has_seen (int64_t which) const
  {
    expr bits = constant (int32 (), which);
    return equal (binary (op::bit_and, m_seen, bits), bits);
  }

  const statement &m_loop;
  const reduction &m_extreme;
  const surroundings &m_outside;
  /* The place, if there is only one.  */
  expr m_place;
  accumulation m_numeric;
  expr m_seen;
  expr m_in_order;
};

}

bool
depends_on_order (const update &done, const statements &body)
{
  constexpr int variables_followed = 3;
  if (!done.place->type->is_real ()
      || (done.kind != accumulation::minimum
          && done.kind != accumulation::maximum))
    return false;
  expr candidate = done.strict_candidate;
  /* The candidate must have the place's type: rounding a double to a float may
     turn a value that was strictly beyond the extreme into a zero that is
     not.  */
  return !candidate || candidate->type != done.place->type
         || !excludes_minus_zero (candidate, body, variables_followed);
}

const reduction *
find_ordered (const std::vector<reduction> &reductions)
{
  auto found
      = std::find_if (reductions.begin (), reductions.end (),
                      [] (const reduction &each) { return each.needs_order; });
  return found == reductions.end () ? nullptr : &*found;
}

std::optional<obstacle>
find_order_obstacle (const statement &loop, const verdict &found,
                     const surroundings &outside)
{
  for (const reduction &each : found.reductions)
    if (order_check check (loop, each, outside);
        each.needs_order && !check.repetition () && !check.survey ())
      return obstacle{
        "with a NaN or with both zeros, '" + describe (*each.places.begin ())
            + "' depends on the order of values that the loop itself stores; "
              "use '"
            + (each.kind == accumulation::minimum ? "fmin" : "fmax") + "'",
        false
      };
  return {};
}

statements
check_order (const statement &loop, const reduction &extreme,
             const surroundings &outside, assumptions &assumed,
             const parallelizer &in_parallel)
{
  order_check check (loop, extreme, outside);
  if (std::optional<slice> again = check.repetition ())
    return check.check_afterwards (again->loop, in_parallel);
  std::optional<slice> looking = check.survey ();
  if (!looking)
    return { loop };
  assumed.add (looking->assumed);
  return check.check_first (looking->loop, in_parallel);
}

}
