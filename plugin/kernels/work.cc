/* How much work some code is, and computing such things ahead of it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/work.h"

#include "kernels/intervals.h"

namespace starpu_gcc::ir
{

namespace
{

/* The trip count that is assumed for a loop with no known bound.  */
constexpr int64_t typical_trips = 32;
/* These keep products from overflowing.  */
constexpr int64_t most_trips = int64_t{ 1 } << 24;
constexpr int64_t most_work = int64_t{ 1 } << 36;

/* A statement counts as several if it is long or slow.  */
int64_t
weight_of (const statement &each)
{
  int64_t operations = 0;
  contains (each.value, [&] (expr part) {
    if (part->type->is_real () && !is_place (part) && !part.is (op::constant))
      operations += part.is (op::divide)                          ? 8
                    : !part.is (op::call) || part->name[0] == 'f' ? 1
                                                                  : 24;
    return false;
  });
  return 1 + operations / 4;
}

}

expr
work_of (const statements &list, std::vector<const statement *> loops,
         const effects &varying)
{
  expr total = number (0);
  int64_t fixed = 0;
  for (const statement &each : list)
    {
      expr trips = number (typical_trips);
      if (each.is (action::count))
        {
          if (std::optional<interval> range
              = bounds (trip_count (each), loops, varying);
              range && !has_load (range->high))
            trips = smaller (range->high, number (most_trips));
          loops.push_back (&each);
        }
      expr inside = work_of (each.body, loops, varying)
                    + work_of (each.otherwise, loops, varying);
      if (each.is_loop ())
        inside = smaller (trips * inside, number (most_work));
      if (each.is (action::count))
        loops.pop_back ();
      if (each.is (action::assign))
        fixed += weight_of (each);
      total = total + inside;
    }
  return total + number (fixed);
}

bool
is_steady (const statements &list)
{
  effects varying (list);
  for_each_statement (list, [&] (const statement &each) {
    if (each.is (action::count))
      varying.assigned.erase (each.target);
  });
  return !contains_statement (list, [&] (const statement &each) {
    return each.is (action::repeat)
           || (each.is (action::count)
               && (has_load (trip_count (each))
                   || varying.changes (trip_count (each))));
  });
}

expr
with_checked_loads (expr e, const expr_map &lengths)
{
  bool has_lengths = true;
  expr result = rewrite (e, [&] (expr part) {
    if (!is_in_buffer (part))
      return expr ();
    expr whole = part;
    while (!whole[0]->type->is_handle ())
      whole = whole[0];
    has_lengths = has_lengths && lengths.count (whole[0])
                  && !has_load (whole[1]) && !part->type->is_aggregate ();
    if (!has_lengths)
      return part;
    expr is_inside = both (negation (less (whole[1], number (0))),
                           less (whole[1], lengths.at (whole[0])));
    return choose (is_inside, part, constant (part->type, 0));
  });
  return has_lengths ? result : expr ();
}

}
