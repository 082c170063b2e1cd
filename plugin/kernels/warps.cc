/* Passing values among the work-items of a warp, which only CUDA can do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/warps.h"

namespace starpu_gcc::ir
{

namespace
{

expr
language_has_shuffles ()
{
  return call (int32 (), "has_shuffles", { constant (int32 (), warp_size) });
}

}

expr
shuffle (expr value, expr item)
{
  return call (value->type, "shuffle", { value, convert (int32 (), item) });
}

expr
shuffle_down (expr value, int64_t distance)
{
  return call (value->type, "shuffle_down",
               { value, constant (int32 (), distance) });
}

bool
is_shuffle (expr e)
{
  return e.is (op::call) && (e->name == "shuffle" || e->name == "shuffle_down");
}

statement
if_shuffles (statements with, statements without)
{
  return branch (language_has_shuffles (), std::move (with),
                 std::move (without));
}

bool
is_if_shuffles (const statement &each)
{
  return each.is (action::branch) && each.value == language_has_shuffles ();
}

void
choose_shuffles (statements &list, bool has_shuffles)
{
  statements result;
  for (statement &each : list)
    {
      choose_shuffles (each.body, has_shuffles);
      choose_shuffles (each.otherwise, has_shuffles);
      if (is_if_shuffles (each))
        append (result, std::move (has_shuffles ? each.body : each.otherwise));
      else
        result.push_back (std::move (each));
    }
  list = std::move (result);
}

}
