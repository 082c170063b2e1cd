/* Which variables have values that may yet be read.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/liveness.h"

#include "kernels/effects.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

bool
is_dead (const statement &each, const liveness &after)
{
  switch (each.kind)
    {
    case action::declare:
    case action::assign:
      {
        expr root = root_of (each.target);
        return (each.target == each.value && root == each.target)
               || (!is_in_buffer (each.target) && !after.has (root)
                   && root->where != storage::shared);
      }
    case action::branch:
    case action::count:
    case action::block:
      return each.body.empty () && each.otherwise.empty ();
    default:
      return false;
    }
}

}

void
liveness::step_over (const statement &passed)
{
  if (passed.is (action::exit))
    {
      auto found = m_at_exits.find (passed.label);
      variables = found == m_at_exits.end () ? expr_set () : *found->second;
    }
  else if (passed.is (action::block) || passed.is (action::nest)
           || passed.is (action::launch))
    {
      *this = inside (passed);
      step_over (passed.body);
      m_at_exits.erase (passed.label);
    }
  else if (passed.is (action::branch) || passed.is_loop ()
           || passed.is (action::tiles))
    {
      liveness taken = *this;
      taken.step_over (passed.body);
      step_over (passed.otherwise);
      variables.merge (taken.variables);
    }
  if (passed.target && passed.target.is (op::variable))
    variables.erase (passed.target);
  add_own_uses (passed, variables);
}

void
liveness::step_over (const statements &passed)
{
  for (auto each = passed.rbegin (); each != passed.rend (); ++each)
    step_over (*each);
}

liveness
liveness::inside (const statement &owner) const
{
  liveness result = *this;
  if (owner.is (action::block))
    result.m_at_exits[owner.label] = std::make_shared<expr_set> (variables);
  else if (owner.is_loop () || owner.is (action::tiles))
    result.step_over (owner);
  return result;
}

std::vector<liveness>
liveness::after_each (const statements &list) const
{
  std::vector<liveness> result (list.size ());
  liveness point = *this;
  for (size_t i = list.size (); i-- > 0;)
    {
      result[i] = point;
      point.step_over (list[i]);
    }
  return result;
}

expr_set
exposed_variables (const statements &list)
{
  liveness point;
  point.step_over (list);
  return point.variables;
}

bool
always_sets (const statements &list, expr variable)
{
  liveness point;
  point.variables = { variable };
  point.step_over (list);
  return !point.has (variable);
}

void
remove_dead_code (statements &list, liveness after)
{
  statements kept;
  for (auto each = list.rbegin (); each != list.rend (); ++each)
    {
      for (statements *inner : { &each->body, &each->otherwise })
        if (!inner->empty ())
          remove_dead_code (*inner, after.inside (*each));
      if (is_dead (*each, after))
        continue;
      after.step_over (*each);
      kept.push_back (std::move (*each));
    }
  std::reverse (kept.begin (), kept.end ());
  list = std::move (kept);
}

}
