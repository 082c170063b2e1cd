/* Turning exits into branches.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/normalize.h"

namespace starpu_gcc::ir
{

namespace
{

/* The labels whose blocks end where a list of statements does.  */
using label_set = std::set<int>;

/* A run of early exits becomes this many nested branches at most.  */
constexpr int nesting_limit = 32;

/* Whether LIST always ends by an exit to one of LABELS.  */
bool
always_leaves (const statements &list, const label_set &labels)
{
  if (list.empty ())
    return false;
  const statement &last = list.back ();
  if (last.is (action::branch))
    return always_leaves (last.body, labels)
           && always_leaves (last.otherwise, labels);
  return last.is (action::exit) && labels.count (last.label);
}

void
simplify (statements &list, const label_set &ending, int depth)
{
  statements result;
  for (auto each = list.begin (); each != list.end (); ++each)
    {
      if (each->is (action::exit))
        {
          if (!ending.count (each->label))
            result.push_back (*each);
          break;
        }

      /* If one arm of a branch always leaves, the statements after the branch
         move into the other arm.  */
      if (each->is (action::branch) && depth < nesting_limit)
        for (auto [leaving, other] :
             { std::pair (&each->body, &each->otherwise),
               std::pair (&each->otherwise, &each->body) })
          if (always_leaves (*leaving, ending))
            {
              std::move (each + 1, list.end (), std::back_inserter (*other));
              list.erase (each + 1, list.end ());
            }

      label_set inner;
      if (each + 1 == list.end () && !each->is_loop ())
        inner = ending;
      if (each->is (action::block))
        inner.insert (each->label);
      simplify (each->body, inner, depth + 1);
      simplify (each->otherwise, inner, depth + 1);

      if (each->is (action::branch) && each->body.empty ())
        {
          each->value = negation (each->value);
          each->body.swap (each->otherwise);
        }
      auto is_its_exit = [&] (const statement &inside) {
        return inside.is (action::exit) && inside.label == each->label;
      };
      if (each->is (action::block)
          && !contains_statement (each->body, is_its_exit))
        append (result, std::move (each->body));
      else
        result.push_back (std::move (*each));
    }
  list = std::move (result);
}

}

void
simplify_exits (statements &body)
{
  simplify (body, {}, 0);
}

}
