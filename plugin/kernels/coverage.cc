/* Whether a body writes all of a buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/coverage.h"

#include "kernels/accesses.h"
#include "kernels/polynomial.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Extents are computed with no wrapping around, and so are compared.  But a
   narrow counter may wrap around well within a buffer.  */
polynomial
ideal (expr e)
{
  std::vector<range_condition> conditions;
  polynomial value = exactly (e, &conditions);
  return has_narrow (conditions) ? exactly (e) : value;
}

/* Whether the loops around WRITE count through the first COUNT elements, as the
   digits of a number do.  */
bool
sweeps (const access &write, const polynomial &count)
{
  std::vector<const statement *> loops = loops_in (write.path);
  if (write.conditional || loops.size () != write.path.size ()
      || !write.place.is (op::element) || !write.place[0].is (op::variable))
    return false;

  polynomial rest = ideal (write.place[1]);
  polynomial covered (1);
  while (!loops.empty ())
    {
      auto next = std::find_if (loops.begin (), loops.end (), [&] (auto *loop) {
        polynomial copy = rest;
        return is_constant (loop->step, 1)
               && copy.divide (polynomial (1, { loop->target })) == covered;
      });
      if (next == loops.end ())
        return false;
      const statement &loop = **next;
      polynomial low = ideal (loop.down ? loop.limit + number (1) : loop.value);
      polynomial end = ideal (loop.down ? loop.value + number (1) : loop.limit);
      rest = rest - covered * (polynomial (1, { loop.target }) - low);
      covered = covered * (end - low);
      loops.erase (next);
    }
  return rest.terms ().empty () && covered == count;
}

}

bool
writes_all (const statements &body, expr handle, expr count)
{
  for (const statement &each : body)
    {
      if (each.is (action::assign) && is_constant (count, 1)
          && each.target == element (handle, number (0)))
        return true;
      if (each.is (action::count))
        for (const access &found :
             find_accesses (each, [=] (expr root) { return root == handle; }))
          if (found.writes && sweeps (found, ideal (count)))
            return true;
    }
  return false;
}

}
