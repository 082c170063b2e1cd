/* Splitting a loop around the one iteration that the others depend on.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/splitting.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Whether LOOP reads, at the counter PIVOT, a buffer that it writes at its
   own.  */
bool
reads_pivot (const statement &loop, expr pivot)
{
  std::vector<access> all = find_handle_accesses (loop);
  return std::any_of (all.begin (), all.end (), [&] (const access &write) {
    return write.writes && mentions (write.place, loop.target)
           && std::any_of (all.begin (), all.end (), [&] (const access &read) {
                return !read.writes
                       && root_of (read.place) == root_of (write.place)
                       && mentions (read.place, pivot)
                       && !mentions (read.place, loop.target);
              });
  });
}

/* The value of the counter of LOOP around which it is independent, or null.  */
expr
find_pivot (const statement &loop, const surroundings &outside,
            const effects &varying, assumptions &assumed)
{
  if (!loop.is (action::count) || loop.down || !is_constant (loop.step, 1)
      || loop.is_independent || varying.changes (loop.value + loop.limit))
    return {};
  for (const statement *outer : loops_in (outside.around))
    if (expr pivot = wide (outer->target);
        !varying.changes (pivot) && reads_pivot (loop, outer->target))
      {
        statement before = loop;
        statement after = loop;
        before.limit = smaller (loop.limit, pivot);
        after.value = larger (loop.value, pivot + number (1));
        assumptions needed;
        auto is_free = [&] (const statement &part) {
          verdict found = analyze (part, outside);
          needed.add (found.assumed);
          return found.is_independent () && found.last_privates.empty ()
                 && !found.on_trust && is_constant (found.assumed.at_loop, 1);
        };
        if (is_free (before) && is_free (after))
          {
            assumed.add (needed);
            return pivot;
          }
      }
  return {};
}

/* Have LOOP run one of its parts around PIVOT.  The result is a loop over
   those, whose body sets their bounds.  */
statement
take_part (statement &loop, expr pivot)
{
  expr part = counter (":part", int32 (), true);
  auto boundary = [&] (expr number_of_part) {
    expr inner = larger (
        smaller (pivot + wide (number_of_part) - number (1), loop.limit),
        loop.value);
    return choose (
        equal (wide (number_of_part), number (0)), loop.value,
        choose (equal (wide (number_of_part), number (3)), loop.limit, inner));
  };
  expr first = variable (":first", int64 ());
  expr limit = variable (":limit", int64 ());
  statement parts = count_up (
      part, number (0), number (3),
      { assign (first, boundary (part), loop.where),
        assign (limit, boundary (wide (part) + number (1)), loop.where) });
  loop.value = first;
  loop.limit = limit;
  loop.is_independent = true;
  return parts;
}

}

std::optional<statement>
split_at_pivot (const statement &loop, const surroundings &outside,
                assumptions &assumed)
{
  effects varying (loop);
  expr pivot = find_pivot (loop, outside, varying, assumed);
  if (!pivot)
    return {};

  statement nest = loop;
  std::optional<statement> inner_parts;
  if (loop.body.size () == 1)
    if (expr inner
        = find_pivot (loop.body[0], outside.inside (loop), varying, assumed))
      inner_parts = take_part (nest.body[0], inner);
  statement parts = take_part (nest, pivot);
  if (inner_parts)
    inner_parts->body.push_back (nest);
  parts.body.push_back (inner_parts.value_or (nest));
  return parts;
}

}
