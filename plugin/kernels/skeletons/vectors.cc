/* Writing a CPU's loops with vector types.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/vectors.h"

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

namespace
{

constexpr int64_t lane_count = 8;
/* Enough for a convolution of seven by seven.  */
constexpr size_t most_unrolled_statements = 128;

/* Thrown for what has no vector form.  */
struct not_vectorizable
{
};

void
expect (bool condition)
{
  if (!condition)
    throw not_vectorizable ();
}

type_ref
lanes_of (type_ref type)
{
  expect (type->is_integer () || type->is_real ());
  return vector_of (type->is_boolean ? integer_of (1, false) : type,
                    lane_count);
}

class vectorizer
{
public:
  explicit vectorizer (const statement &loop)
      : m_loop (loop), m_counter (loop.target)
  {
    expr_set exposed = exposed_variables (loop.body);
    for (expr each : effects (loop.body).assigned)
      if (each->type->kind != category::array)
        {
          expect (!exposed.count (each));
          m_vectors[each] = variable (each->name, lanes_of (each->type));
        }
    for (const access &each : find_accesses (loop, [] (expr) { return true; }))
      if (!each.conditional && each.path.size () == 1)
        m_always_touched.insert (each.place);
  }

  /* The vector code is right only if this holds.  */
  assumptions assumed;

  /* The loop's new BODY.  */
  statements
  translate (const statements &body)
  {
    statements code;
    /* Lanes that a mask leaves out keep what they had, which may be
       nothing.  */
    for (auto [scalar, vector] : m_vectors)
      code.push_back (declare (vector));
    append (code, translate (body, {}));
    return code;
  }

private:
  /* LIST, in the lanes where MASK holds if that is not null.  */
  statements
  translate (const statements &list, expr mask)
  {
    statements code;
    for (const statement &each : list)
      if (each.is (action::branch))
        {
          /* Save the branch's condition, because its arms may change what it
             tests.  */
          expr test = variable ("test", mask_type (each.value));
          expr holds = condition (each.value, bool (mask));
          code.push_back ({ action::assign, each.where, test, holds });
          auto within = [&] (expr part) {
            expect (!mask || mask->type == test->type);
            return mask ? binary (op::bit_and, mask, part) : part;
          };
          append (code, translate (each.body, within (test)));
          append (code, translate (each.otherwise,
                                   within (unary (op::complement, test))));
        }
      else if (!each.is (action::declare))
        {
          expect (each.is (action::assign) && varies (each.target));
          expr place = value (each.target, bool (mask));
          expr stored = value (each.value, bool (mask));
          code.push_back (assign (
              place, mask ? blend (mask, stored, place) : stored, each.where));
        }
    return code;
  }

  bool
  varies (expr e) const
  {
    return contains (e, [this] (expr part) {
      return part == m_counter || m_vectors.count (part);
    });
  }

  /* A comparison of vectors gives integers as wide as its operands.  */
  static type_ref
  mask_type (expr test)
  {
    while (test->code >= op::logical_not && test->code <= op::logical_or)
      test = test[0];
    expect (test->code >= op::less && test->code <= op::not_equal);
    return lanes_of (integer_of (test[0]->type->size, true));
  }

  expr
  condition (expr test, bool speculative)
  {
    type_ref type = mask_type (test);
    if (test.is (op::logical_not))
      return unary (op::complement, condition (test[0], speculative));
    if (test.is (op::logical_and) || test.is (op::logical_or))
      {
        expr first = condition (test[0], speculative);
        return binary (test.is (op::logical_and) ? op::bit_and : op::bit_or,
                       first, convert (type, condition (test[1], true)));
      }
    expr left = value (test[0], speculative);
    return binary (test->code, left, value (test[1], speculative));
  }

  static expr
  blend (expr mask, expr if_set, expr if_clear)
  {
    return call (
        if_set->type, "select",
        { if_clear, if_set,
          convert (lanes_of (integer_of (if_set->type->element->size, true)),
                   mask) });
  }

  /* E in all lanes.  If SPECULATIVE, some would not have computed it.  */
  expr
  value (expr e, bool speculative)
  {
    type_ref type = lanes_of (e->type);
    expect (!speculative || !contains (e, [this] (expr part) {
      return (part.is (op::element) && !m_always_touched.count (part))
             || ((part.is (op::divide) || part.is (op::remainder))
                 && part->type->is_integer () && !part[1].is (op::constant));
    }));
    if (!varies (e))
      return convert (type, convert (type->element, e));
    if (m_vectors.count (e))
      return m_vectors[e];
    if (e == m_counter)
      {
        std::vector<expr> offsets;
        for (int64_t lane = 0; lane < lane_count; lane++)
          offsets.push_back (constant (e->type, lane));
        return convert (type, e) + initializer (type, offsets);
      }
    if (e.is (op::element))
      {
        expr contiguous = is_contiguous (e, m_loop);
        expect (!varies (e[0]) && contiguous
                && !contains (e[1], [this] (expr part) {
                     return m_vectors.count (part);
                   }));
        assumed.add (contiguous);
        return packed (e, type);
      }
    if (e.is (op::select))
      {
        expr mask = condition (e[0], speculative);
        expr if_set = value (e[1], true);
        return blend (mask, if_set, value (e[2], true));
      }
    return operation (e, speculative);
  }

  expr
  operation (expr e, bool speculative)
  {
    type_ref type = lanes_of (e->type);
    std::vector<expr> operands;
    for (expr each : e->operands)
      operands.push_back (value (each, speculative));
    if (e.is (op::convert))
      {
        /* As for scalars, a real goes to a narrow type by way of a wider.  */
        bool is_indirect = e[0]->type->is_real () && e->type->is_integer ()
                           && e->type != int32 ();
        return convert (type, is_indirect ? convert (
                                  lanes_of (e->type->size < 4    ? int32 ()
                                            : e->type->size == 4 ? int64 ()
                                                                 : e->type),
                                  operands[0])
                                          : operands[0]);
      }
    if (e.is (op::call))
      {
        expect (e->type->is_real ());
        return call (type, e->name, operands);
      }
    expect (e->code >= op::negate && e->code <= op::maximum);
    return operands.size () == 1
               ? unary (e->code, operands[0])
               : binary (e->code, operands[0], convert (type, operands[1]));
  }

  const statement &m_loop;
  expr m_counter;
  expr_map m_vectors;
  expr_set m_always_touched;
};

/* Append LIST, with no loops, to FLAT; and tell whether that can be done.  */
bool
flatten (const statements &list, statements &flat)
{
  for (const statement &each : list)
    if (!each.is_loop ())
      {
        flat.push_back (each);
        if (contains_loop ({ each }) || flat.size () > most_unrolled_statements)
          return false;
      }
    else if (!each.is (action::count) || !trip_count (each).is (op::constant)
             || find_escape (each.body) || each.body.empty ())
      return false;
    else
      for (int64_t turn = 0; turn < trip_count (each)->value; turn++)
        {
          statements copy = each.body;
          substitute (copy,
                      { { each.target,
                          convert (each.target->type,
                                   counter_after (each, number (turn))) } });
          if (turn > static_cast<int64_t> (most_unrolled_statements)
              || !flatten (copy, flat))
            return false;
        }
  return true;
}

}

statements
vectorize (const statement &loop, const machine &device)
{
  if (!device.has_lanes)
    {
      statement marked = loop;
      marked.is_independent = true;
      return { marked };
    }
  try
    {
      expect (!loop.down && is_constant (loop.step, 1));
      for (const statement &each : loop.body)
        expect (!each.is (action::declare)
                || !each.target->type->is_aggregate ());
      vectorizer writer (loop);
      statement whole = with_body (loop, writer.translate (loop.body));
      expr end = variable (loop.target->name + "_end", int64 ());
      whole.limit = end;
      whole.step = number (lane_count);
      statement rest = loop;
      rest.value = end;
      rest.unrolling = 1;
      expr trips = trip_count (loop);
      if (expr holds = writer.assumed.all (); !is_constant (holds, 1))
        trips = choose (both (less (number (0), trips), holds), trips,
                        number (0));
      return { assign (end,
                       loop.value
                           + trips / number (lane_count) * number (lane_count)),
               whole, rest };
    }
  catch (not_vectorizable)
    {
      return { loop };
    }
}

void
unroll_short_loops (statements &list)
{
  if (statements flat; flatten (list, flat))
    list = std::move (flat);
}

}
