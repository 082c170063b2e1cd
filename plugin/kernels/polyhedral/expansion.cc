/* Giving each iteration its own copy of a variable, so that its loop may be
   distributed.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/expansion.h"

#include "kernels/intervals.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* The element that the scalar VARIABLE, which each iteration of BODY sets
   first, is last stored to there; or null. IS_FREE is set if that may as well
   hold it all along.  */
expr
final_home (const statements &body, expr variable, bool &is_free)
{
  auto touches = [=] (const statement &each) {
    return !each.is (action::declare) && effects (each).touches (variable);
  };
  auto first = std::find_if (body.begin (), body.end (), touches);
  auto last = std::find_if (body.rbegin (), body.rend (), touches).base () - 1;
  expr place = last->target;
  if (!last->is (action::assign) || !place.is (op::element)
      || !place[0]->type->is_handle () || has_load (place[1]) || first == last
      || effects (body).changes (place[0]) || effects (body).changes (place[1]))
    return {};

  /* The buffer's element can hold the variable only if nothing but the
     variable's first value is read from that buffer.  */
  statements life (first + 1, last);
  life.push_back (assign (variable, last->value));
  effects during (life);
  is_free = place->type == variable->type && first->is (action::assign)
            && first->target == variable;
  for (expr each : during.used)
    is_free &= !may_alias (each, place[0]);
  return place;
}

class expander
{
public:
  expander (const statement &nest, const expr_map &lengths)
      : m_varying (nest), m_lengths (lengths)
  {
  }

  statements allocations;

  void
  visit (statement &loop, const liveness &after)
  {
    m_loops.push_back (&loop);
    liveness at_end = after.inside (loop);
    visit (loop.body, at_end);
    if (contains_loop (loop.body))
      {
        expr_set exposed = exposed_variables (loop.body);
        for (expr each : carried (loop.body, at_end))
          if (!exposed.count (each) && !at_end.has (each)
              && !each->type->is_aggregate ())
            each->type->is_handle () ? expand_row (loop, each)
                                     : expand_scalar (loop, each);
      }
    m_loops.pop_back ();
  }

private:
  void
  visit (statements &list, const liveness &at_end)
  {
    std::vector<liveness> after = at_end.after_each (list);
    for (size_t i = 0; i < list.size (); i++)
      if (list[i].is (action::count) && !find_escape (list[i].body))
        visit (list[i], after[i]);
      else if (list[i].is (action::branch))
        for (statements *arm : { &list[i].body, &list[i].otherwise })
          visit (*arm, after[i]);
  }

  /* What BODY sets, and has live just before or after a statement with a
     loop.  */
  static expr_set
  carried (const statements &body, const liveness &at_end)
  {
    effects own (body);
    std::vector<liveness> after = at_end.after_each (body);
    expr_set found;
    for (size_t i = 0; i < body.size (); i++)
      if (contains_loop ({ body[i] })
          || (i + 1 < body.size () && contains_loop ({ body[i + 1] })))
        for (expr each : after[i].variables)
          if (own.assigned.count (each) && each->where != storage::counter)
            found.insert (each);
    return found;
  }

  /* Whether the present loops' iterations each have their own PLACE, as far as
     one can tell from its subscript.  */
  bool
  has_own_element (expr place) const
  {
    std::set<polynomial> strides;
    return place.is (op::element)
           && std::all_of (
               m_loops.begin (), m_loops.end (), [&] (const statement *loop) {
                 std::vector<range_condition> ignored;
                 polynomial stride
                     = exactly (place[1], &ignored)
                           .divide (polynomial (1, { loop->target }));
                 return !stride.terms ().empty ()
                        && strides.insert (stride).second
                        && strides.insert (polynomial () - stride).second;
               });
  }

  /* A new array with SIZE elements of TYPE for each iteration.  The result is
     the present iteration's first, or null.  */
  expr
  allocate (const std::string &name, type_ref type, expr size)
  {
    std::vector<access> all = find_handle_accesses (*m_loops.back ());
    if (std::none_of (all.begin (), all.end (), [this] (const access &each) {
          return has_own_element (each.place);
        }))
      return {};
    expr index = number (0);
    expr count = size;
    for (const statement *loop : m_loops)
      {
        std::optional<interval> range
            = bounds (loop->target, m_loops, m_varying);
        if (!range || has_load (range->low + range->high))
          return {};
        expr extent = simplified (range->high - range->low + number (1));
        index = index * extent + (wide (loop->target) - range->low);
        count = count * larger (extent, number (0));
      }
    expr array
        = variable (name + ":of_each", handle_to (type), storage::scratch);
    allocations.push_back (
        { action::allocate, m_loops[0]->where, array, count });
    return element (array, simplified (index * size));
  }

  /* For SCALAR, the element like PLACE in a new array like its buffer; or null.
     Loops that suit one suit both.  */
  expr
  shadow (expr scalar, expr place)
  {
    if (!m_lengths.count (place[0]) || !has_own_element (place))
      return {};
    expr array = variable (scalar->name + ":of_each", handle_to (scalar->type),
                           storage::scratch);
    allocations.push_back ({ action::allocate, m_loops[0]->where, array,
                             m_lengths.at (place[0]) });
    return element (array, place[1]);
  }

  static void
  remove (statements &list, action kind, expr target)
  {
    auto matches = [=] (const statement &each) {
      return each.is (kind) && each.target == target;
    };
    list.erase (std::remove_if (list.begin (), list.end (), matches),
                list.end ());
    for (statement &each : list)
      for (statements *inner : { &each.body, &each.otherwise })
        remove (*inner, kind, target);
  }

  void
  expand_scalar (statement &loop, expr scalar)
  {
    bool is_free = false;
    expr home = final_home (loop.body, scalar, is_free);
    if (home && !is_free)
      home = shadow (scalar, home);
    if (!home)
      home = allocate (scalar->name, scalar->type, number (1));
    if (!home)
      return;
    remove (loop.body, action::declare, scalar);
    substitute (loop.body, { { scalar, home } });
    loop.body.erase (std::remove_if (loop.body.begin (), loop.body.end (),
                                     [] (const statement &each) {
                                       return each.is (action::assign)
                                              && each.target == each.value;
                                     }),
                     loop.body.end ());
    m_varying.stored.insert (root_of (home));
  }

  void
  expand_row (statement &loop, expr row)
  {
    auto made = std::find_if (
        loop.body.begin (), loop.body.end (), [=] (const statement &each) {
          return each.is (action::allocate) && each.target == row;
        });
    expr first = made == loop.body.end () || m_varying.changes (made->value)
                     ? expr ()
                     : allocate (row->name, row->type->element, made->value);
    if (!first)
      return;
    loop.body.erase (made);
    std::function<expr (expr)> move = [&] (expr part) {
      return part.is (op::element) && part[0] == row
                 ? element (first[0], first[1] + rewrite (part[1], move))
                 : expr ();
    };
    rewrite (loop.body, move);
  }

  effects m_varying;
  const expr_map &m_lengths;
  std::vector<const statement *> m_loops;
};

}

statements
expand_variables (statement &loop, const liveness &after,
                  const expr_map &lengths)
{
  expander worker (loop, lengths);
  worker.visit (loop, after);
  return worker.allocations;
}

}
