/* The part of a loop that computes one variable.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/slices.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Tells whether a variable or a handle is the root of memory that outlives an
   iteration.  */
using root_test = std::function<bool (expr)>;

/* Whether a store to WRITTEN may change what is at READ.  */
bool
may_overlap (expr written, expr read)
{
  element_pairs elements;
  return may_alias (root_of (written), root_of (read))
         && pair_elements (written, read, elements)
         && std::none_of (elements.begin (), elements.end (), [] (auto &pair) {
              return pair.first[1].is (op::constant)
                     && pair.second[1].is (op::constant)
                     && pair.first[1] != pair.second[1];
            });
}

bool
stores_memory (const statement &each, const root_test &is_memory)
{
  return each.is (action::assign) && is_memory (root_of (each.target))
         && !each.target->type->is_handle ();
}

/* Have what follows each store in LIST read a variable instead of its place. */
void
forward_stores (statements &list, const root_test &is_memory)
{
  for (size_t i = 0; i < list.size (); i++)
    {
      forward_stores (list[i].body, is_memory);
      forward_stores (list[i].otherwise, is_memory);
      expr place = list[i].target;
      if (!stores_memory (list[i], is_memory) || place->type->is_aggregate ())
        continue;

      expr stored = variable (root_of (place)->name + "_stored", place->type);
      statement copy = assign (stored, list[i].value, list[i].where);
      list[i].value = stored;
      list.insert (list.begin () + static_cast<ptrdiff_t> (i++), copy);
      for (size_t next = i + 1; next < list.size (); next++)
        {
          statement &later = list[next];
          /* An assignment reads before it writes.  */
          if (later.is (action::assign))
            later.value = substitute (later.value, { { place, stored } });
          if (effects (later).changes (place))
            break;
          statements alone = { later };
          substitute (alone, { { place, stored } });
          later = alone[0];
        }
    }
}

void
remove_stores (statements &list, const root_test &is_memory)
{
  list.erase (std::remove_if (list.begin (), list.end (),
                              [&] (const statement &each) {
                                return stores_memory (each, is_memory);
                              }),
              list.end ());
  for (statement &each : list)
    {
      remove_stores (each.body, is_memory);
      remove_stores (each.otherwise, is_memory);
    }
}

/* Whether an iteration of LOOP reads each of PLACES before it may write it.  */
bool
reads_first (const statement &loop, const expr_set &places,
             const surroundings &outside, assumptions &assumed)
{
  std::vector<access> all = find_accesses (loop, [] (expr) { return true; });
  for (const access &write : all)
    for (const access &read : all)
      {
        if (!write.writes || read.writes || !places.count (read.place)
            || !may_overlap (write.place, read.place))
          continue;
        if (&write < &read)
          return false;
        /* An inner loop must not bring the write round to the read.  */
        surroundings inner = outside.inside (loop);
        for (size_t i = 1; i < std::min (write.path.size (), read.path.size ())
                           && write.path[i].owner == read.path[i].owner;
             i++)
          if (const statement &around = *write.path[i].owner; around.is_loop ())
            {
              verdict found = analyze (around, inner);
              if (found.blocked || !is_constant (found.assumed.at_loop, 1)
                  || std::any_of (found.reductions.begin (),
                                  found.reductions.end (),
                                  [&] (const reduction &each) {
                                    return each.places.count (write.place);
                                  })
                  || found.flags.count (write.place))
                return false;
              assumed.add (found.assumed);
              inner = inner.inside (around);
            }
      }
  return true;
}

}

std::optional<slice>
slice_for (const statement &loop, expr result, const surroundings &outside)
{
  expr_set exposed = exposed_variables (loop.body);
  root_test is_memory = [&] (expr root) {
    return root->type->is_handle ()
           || (root->type->is_aggregate () && exposed.count (root));
  };
  statement whole = loop;
  forward_stores (whole.body, is_memory);

  statements part = { whole };
  remove_stores (part, is_memory);
  liveness after;
  after.variables = { result };
  /* Another sum keeps itself alive from one iteration to the next.  */
  for (expr each : exposed)
    if (each != result && !each->type->is_aggregate ()
        && effects (loop.body).assigned.count (each))
      remove_stores (part, [=] (expr root) { return root == each; });
  for (size_t size = 0; size != count_statements (part);)
    {
      size = count_statements (part);
      remove_dead_code (part, after);
    }
  if (part.empty ())
    return {};

  slice found{ part[0], true, {} };
  effects changed (loop.body);
  for (expr each : exposed_variables (part[0].body))
    if (each != result && !each->type->is_aggregate ()
        && changed.assigned.count (each))
      return {};
  expr_set read;
  for (const access &each : find_accesses (part[0], is_memory))
    if (!each.place->type->is_handle () && changed.changes (each.place))
      read.insert (each.place);
  found.may_follow = read.empty ();
  if (!read.empty () && !reads_first (whole, read, outside, found.assumed))
    return {};

  expr_map own;
  for (expr each : effects (part[0].body).assigned)
    if (each != result && each->where != storage::counter)
      own[each] = twin (each);
  substitute (found.loop.body, own);
  return found;
}

}
