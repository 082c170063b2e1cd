/* Nests with too few iterations to fill a GPU, around a long reduction.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/narrow.h"

#include "kernels/intervals.h"
#include "kernels/skeletons/skeletons.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* With so many work-items, a multiprocessor hides the memory's latency.  */
constexpr int64_t items_per_unit = 1024;
constexpr int64_t shortest_piece = 32;
/* One work-item combines an iteration's pieces.  */
constexpr int64_t most_pieces = 256;

/* The statements of BEFORE that give CODE its variables; or nothing if CODE
   also needs what they store.  */
std::optional<statements>
preparation_of (const statements &code, const statements &before)
{
  statements kept;
  effects left_out;
  for (const statement &each : before)
    if (effects (each).stored.empty ())
      kept.push_back (each);
    else
      left_out.add (each);
  statements all = kept;
  append (all, code);
  for (expr used : effects (all).used)
    if (left_out.assigned.count (used)
        || std::any_of (left_out.stored.begin (), left_out.stored.end (),
                        [=] (expr stored) { return may_alias (stored, used); }))
      return {};
  liveness needed;
  needed.variables = exposed_variables (code);
  remove_dead_code (kept, needed);
  return kept;
}

/* Whether CODE stores, or sets a variable that the code AFTER it reads.  */
bool
has_effect (const statements &code, const statements &after)
{
  effects changed (code);
  expr_set needed = exposed_variables (after);
  return !changed.stored.empty ()
         || std::any_of (needed.begin (), needed.end (), [&] (expr each) {
              return changed.assigned.count (each);
            });
}

}

statements
split_inner_loop (const statement &nest, const machine &device,
                  statements fallback)
{
  const parallel_nest &shape = *nest.nest;
  const statement &outer = nest.body[0];
  auto inner = std::find_if (
      outer.body.begin (), outer.body.end (), [&] (const statement &each) {
        return each.is (action::count) && each.target == shape.inner_counter;
      });
  if (inner == outer.body.end ())
    return fallback;
  statements before (outer.body.begin (), inner);
  std::optional<interval> trips
      = bounds (trip_count (*inner), { &outer }, effects (outer));
  expr count = trip_count (outer);
  /* The host would have to wait for a size that is in a buffer.  */
  if (!trips || has_load (trips->high) || has_load (count)
      || has_long_loop (before) || find_escape (outer.body))
    return fallback;

  statements host;
  expr pieces
      = on_host ("pieces",
                 smaller (smaller (device.units * number (items_per_unit)
                                       / larger (count, number (1)),
                                   trips->high / number (shortest_piece)),
                          number (most_pieces)),
                 host);
  statements split;
  expr length
      = on_host ("piece_length", divide_up (trips->high, pieces), split);

  expr piece = counter ("piece", int32 (), true);
  expr start = wide (piece) * length;
  expr end = counter_after (*inner, start + length);
  statements part = { *inner };
  part[0].value = counter_after (*inner, start);
  part[0].limit
      = inner->down ? larger (inner->limit, end) : smaller (inner->limit, end);
  /* Beyond the loop's end, its counter might overflow.  */
  part = { branch (less (start, trip_count (*inner)), part) };

  statements clear;
  statements publish;
  statements gather;
  statements merge;
  for (const reduction &each : shape.inner_reductions)
    {
      expr place = *each.places.begin ();
      const std::string &name = root_of (place)->name;
      expr own = variable (name + "_part", place->type);
      expr parts = variable (name + "_parts", handle_to (place->type),
                             storage::scratch);
      expr home
          = element (parts, wide (piece) * count + iteration_number (outer));
      split.push_back ({ action::allocate, nest.where, parts, pieces * count });
      substitute (part, { { place, own } });
      clear.push_back (assign (own, identity (each.kind, place->type)));
      publish.push_back (assign (home, own));
      gather.push_back (assign (own, accumulate (each.kind, own, home)));
      merge.push_back (merge_part (each.kind, place, own));
    }
  std::optional<statements> first = preparation_of (part, before);
  statements after (inner + 1, outer.body.end ());
  if (!first || has_effect (part, after))
    return fallback;

  for (const statements &each : { clear, part, publish })
    append (*first, each);
  statement by_piece = simple_nest (
      piece, pieces, duplicate ({ with_body (outer, *first) }), nest.where);
  by_piece.nest = std::make_shared<parallel_nest> (
      parallel_nest{ { { piece, pieces, true }, shape.band[0] }, {} });
  append (split, expand_nest (by_piece, device));

  statements second = before;
  append (second, clear);
  second.push_back (count_up (piece, number (0), pieces, gather));
  second.back ().unrolling = 8;
  append (second, merge);
  append (second, after);
  statement rest = with_body (nest, duplicate ({ with_body (outer, second) }));
  rest.nest = std::make_shared<parallel_nest> (parallel_nest{ shape.band, {} });
  append (split, expand_nest (rest, device));

  host.push_back (branch (less (number (1), pieces), split,
                          std::move (fallback), nest.where));
  return host;
}

}
