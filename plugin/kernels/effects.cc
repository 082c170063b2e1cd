/* What statements read and change.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"

#include <algorithm>

namespace starpu_gcc::ir
{

std::vector<expr>
buffers_of (expr handle)
{
  return handle->type->is_handle () && handle->contents
             ? handle->contents->operands
             : std::vector<expr>{ handle };
}

bool
may_alias (expr a, expr b)
{
  if (a == b || (!a->contents && !b->contents))
    return a == b;
  std::vector<expr> left = buffers_of (a);
  std::vector<expr> right = buffers_of (b);
  return std::find_first_of (left.begin (), left.end (), right.begin (),
                             right.end ())
         != left.end ();
}

bool
has_load (expr e)
{
  return contains (e, is_in_buffer);
}

void
add_own_uses (const statement &owner, expr_set &variables)
{
  for (expr each : { owner.value, owner.limit, owner.step })
    if (each)
      add_variables (each, variables);
  if (!owner.is (action::assign) && !owner.is (action::atomic))
    return;
  for (expr place = owner.target; !place->operands.empty (); place = place[0])
    for (size_t i = !place[0]->type->is_handle (); i < place->operands.size ();
         i++)
      add_variables (place[i], variables);
}

effects::effects (const statements &list)
{
  for (const statement &each : list)
    add (each);
}

effects::effects (const statement &one) { add (one); }

void
effects::add (const statement &one)
{
  add_own_uses (one, used);
  if (one.target)
    (is_in_buffer (one.target) ? stored : assigned)
        .insert (root_of (one.target));
  for (const statements *list : { &one.body, &one.otherwise })
    for (const statement &each : *list)
      add (each);
}

bool
effects::changes (expr e) const
{
  return contains (e, [this] (expr part) {
    if (part.is (op::variable))
      return assigned.count (part) != 0;
    return part.is (op::element) && part[0]->type->is_handle ()
           && std::any_of (stored.begin (), stored.end (), [=] (expr handle) {
                return may_alias (handle, part[0]);
              });
  });
}

}
