/* Keeping in a register what a loop accumulates in a buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/accumulators.h"

#include "kernels/accesses.h"
#include "kernels/effects.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* The places that each iteration of LOOP stores to, and that nothing else in it
   can touch.  */
expr_set
fixed_targets (const statement &loop)
{
  effects varying (loop);
  std::vector<access> all = find_handle_accesses (loop);
  expr_set places;
  for (const access &write : all)
    {
      expr place = write.place;
      auto is_apart = [=] (const access &other) {
        return other.place == place || !is_in_buffer (other.place)
               || !may_alias (root_of (other.place), root_of (place));
      };
      if (write.writes && write.path.size () == 1 && !write.conditional
          && place.is (op::element) && place[0].is (op::variable)
          && !varying.changes (place[0]) && !varying.changes (place[1])
          && !place->type->is_aggregate ()
          && std::all_of (all.begin (), all.end (), is_apart))
        places.insert (place);
    }
  return places;
}

}

void
keep_accumulators_in_variables (statements &list)
{
  for (statement &each : list)
    {
      keep_accumulators_in_variables (each.body);
      keep_accumulators_in_variables (each.otherwise);
      if (!each.is (action::count) || find_escape (each.body))
        continue;
      statements code = { each };
      for (expr place : fixed_targets (each))
        {
          expr total = variable (root_of (place)->name + "_total", place->type);
          substitute (code, { { place, total } });
          code.insert (code.begin (), assign (total, place));
          code.push_back (assign (place, total));
        }
      /* If the loop never starts, the place may not be there.  */
      if (code.size () > 1)
        each = branch (less (number (0), trip_count (each)), code);
    }
}

}
