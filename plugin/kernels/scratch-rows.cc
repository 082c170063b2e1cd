/* Giving each iteration its own copy of a buffer that is only its scratch
   space.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/scratch-rows.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* If each iteration of LOOP, which is inside AROUND, sets the same elements of
   BUFFER and reads no others: its writes.  VARYING are the effects of the whole
   nest.  */
std::vector<access>
filling_writes (const statement &loop, const frames &around, expr buffer,
                effects varying)
{
  std::vector<access> all = find_accesses (
      loop, [=] (expr root) { return may_alias (root, buffer); });
  for_each_statement (loop.body, [&] (const statement &each) {
    if (each.is (action::count))
      varying.assigned.erase (each.target);
  });

  std::vector<const access *> writes;
  bool is_read = false;
  for (const access &each : all)
    {
      if (each.place == buffer)
        continue;
      if (!each.place.is (op::element) || each.place[0] != buffer)
        return {};
      is_read |= !each.writes;
      if (!each.writes)
        continue;
      auto is_fixed = [&] (const frame &inner) {
        const statement &owner = *inner.owner;
        return owner.is (action::count)
               && !varying.changes (owner.value + owner.limit + owner.step);
      };
      if (each.conditional || varying.changes (each.place[1])
          || !std::all_of (each.path.begin () + 1, each.path.end (), is_fixed))
        return {};
      writes.push_back (&each);
    }

  collision_tester tester (loop, around);
  std::vector<access> found;
  for (const access &each : all)
    if (each.writes && !mentions (each.owner->value, each.place))
      found.push_back (each);
    else if (!each.writes && each.place != buffer
             && !tester.is_covered (each, writes))
      return {};
  return is_read ? found : std::vector<access> ();
}

bool
privatize (statement &outer, const surroundings &outside, expr buffer,
           expr length)
{
  effects varying (outer);
  frames around = outside.around;
  std::vector<access> writes = filling_writes (outer, around, buffer, varying);
  if (writes.empty ())
    return false;

  /* Put the copy in the innermost loop that can have it.  The loops around that
     one then have no dependence through the buffer either.  */
  statement *loop = &outer;
  expr is_last = truth_value (true);
  for (;; loop = &loop->body[0])
    {
      is_last = both (is_last,
                      is_constant (loop->step, 1)
                          ? equal (wide (loop->target),
                                   loop->limit + number (loop->down ? 1 : -1))
                          : equal (iteration_number (*loop),
                                   trip_count (*loop) - number (1)));
      around.push_back ({ loop });
      const statement &inner = loop->body[0];
      if (loop->body.size () != 1 || !inner.is (action::count)
          || varying.changes (inner.value + inner.limit + inner.step))
        break;
      std::vector<access> deeper
          = filling_writes (inner, around, buffer, varying);
      if (deeper.empty ())
        break;
      writes = deeper;
    }

  expr row = variable (buffer->name, buffer->type, storage::scratch);
  statements copy_out;
  for (const access &each : writes)
    {
      statements copy = { assign (each.place, element (row, each.place[1]),
                                  each.owner->where) };
      for (size_t i = each.path.size (); i-- > 1;)
        copy = { with_body (*each.path[i].owner, copy) };
      append (copy_out, copy);
    }
  std::function<expr (expr)> move = [&] (expr part) {
    return part.is (op::element) && part[0] == buffer
               ? element (row, rewrite (part[1], move))
               : expr ();
  };
  rewrite (loop->body, move);
  loop->body.insert (loop->body.begin (),
                     { action::allocate, loop->where, row, length });
  loop->body.push_back (branch (is_last, copy_out, {}, loop->where));
  return true;
}

}

std::optional<statement>
privatize_rows (const statement &loop, const surroundings &outside,
                const expr_map &lengths)
{
  if (!loop.is (action::count) || find_escape (loop.body)
      || !contains_loop (loop.body))
    return {};
  statement changed = loop;
  bool has_any = false;
  try
    {
      for (expr buffer : effects (loop).stored)
        has_any |= lengths.count (buffer)
                   && privatize (changed, outside, buffer, lengths.at (buffer));
    }
  catch (over_budget)
    {
      return {};
    }
  return has_any ? std::optional (changed) : std::nullopt;
}

}
