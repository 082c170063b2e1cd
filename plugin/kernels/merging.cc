/* Saving launches of one work-item.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/merging.h"

#include "kernels/effects.h"
#include "kernels/liveness.h"
#include "kernels/plan.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

bool
ends_alone (const statement &each)
{
  return each.is (action::launch) && each.launched->ends_alone;
}

/* Whether EACH launches one work-item, for code with no loop.  */
bool
is_short_serial (const statement &each)
{
  return each.is (action::launch) && !contains_loop (each.body)
         && std::all_of (each.value->operands.begin (),
                         each.value->operands.end (),
                         [] (expr size) { return is_constant (size, 1); });
}

/* Whether WRITER changes a variable or a buffer that OTHER touches.  */
bool
disturbs (const effects &writer, const effects &other)
{
  for (expr each : writer.assigned)
    if (other.touches (each))
      return true;
  for (expr stored : writer.stored)
    for (expr used : other.used)
      if (used->type->is_handle () && may_alias (stored, used))
        return true;
  return false;
}

bool
may_swap (const statements &a, const statements &b)
{
  effects first (a);
  effects second (b);
  return !disturbs (first, second) && !disturbs (second, first)
         && !find_escape (b);
}

/* Whether one kernel has room for the arguments of the launches A and B.  */
bool
arguments_fit (const statement &a, const statement &b)
{
  /* OpenCL devices may allow only a quarter of what CUDA does.  */
  constexpr size_t limit = argument_bytes_limit / 4;
  size_t bytes = 0;
  for (const statement *launch : { &a, &b })
    for (expr each : exposed_variables (launch->body))
      if (each->where != storage::shared)
        bytes += std::max<size_t> (each->type->size, 8);
  return bytes <= limit;
}

/* Move the code of the launch LIST[AT] into the next kernel that ends alone, if
   nothing on the way there needs it to have run.  */
bool
move_forward (statements &list, size_t at)
{
  const statement &moved = list[at];
  for (size_t i = at + 1; i < list.size (); i++)
    {
      statement &next = list[i];
      if (!ends_alone (next))
        {
          if (!may_swap (moved.body, { next }))
            return false;
          continue;
        }
      effects whole (next);
      for (expr each : effects (moved.body).assigned)
        if (whole.touches (each))
          return false;
      if (!may_swap (moved.body, { next.body.begin (), next.body.end () - 1 })
          || !arguments_fit (moved, next))
        return false;
      statements &end = next.body.back ().body;
      end.insert (end.begin (), moved.body.begin (), moved.body.end ());
      return true;
    }
  return false;
}

/* Append the code of the launch MOVED to the kernel just BEFORE it.  */
bool
move_back (const statement &moved, statement &before)
{
  if (!ends_alone (before) || !arguments_fit (moved, before))
    return false;
  effects earlier (before);
  for (expr each : exposed_variables (moved.body))
    if (earlier.assigned.count (each))
      return false;
  append (before.body.back ().body, moved.body);
  return true;
}

}

void
merge_launches (statements &plan)
{
  if (!contains_statement (plan, ends_alone))
    return;
  statements result;
  for (size_t i = 0; i < plan.size (); i++)
    {
      statement &each = plan[i];
      if (is_short_serial (each)
          && ((!result.empty () && move_back (each, result.back ()))
              || move_forward (plan, i)))
        continue;
      merge_launches (each.body);
      merge_launches (each.otherwise);
      result.push_back (std::move (each));
    }
  plan = std::move (result);
}

}
