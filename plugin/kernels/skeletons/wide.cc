/* Giving a GPU's work-item several elements, with accesses of 16 bytes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/wide.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A longer body has enough to do as it is.  */
constexpr size_t longest_widened_body = 24;

/* A buffer of which each iteration touches only the next element.  */
struct stream
{
  expr place;
  bool loaded = false;
  bool stored = false;
  bool always_touched = false;
};

std::vector<stream>
find_streams (const statement &nest)
{
  const statement &loop = nest.body[0];
  effects varying (loop);
  varying.assigned.erase (loop.target);
  std::map<expr, stream> by_handle;
  /* Other iterations update these too.  */
  expr_set unfit;
  for (const reduction &each : nest.nest->reductions)
    unfit.insert (root_of (*each.places.begin ()));
  for (const access &each : find_handle_accesses (loop))
    {
      expr place = each.place;
      expr handle = root_of (place);
      if (place == handle)
        continue;
      stream &found
          = by_handle.try_emplace (handle, stream{ place }).first->second;
      bool always = !each.conditional && each.path.size () == 1;
      found.loaded |= !each.writes || !always;
      found.stored |= each.writes;
      found.always_touched |= always;
      if (place != found.place || !place.is (op::element) || place[0] != handle
          || handle->contents || place->type->is_aggregate ()
          || varying.changes (place[1]) || !is_contiguous (place, loop)
          || std::any_of (varying.stored.begin (), varying.stored.end (),
                          [=] (expr other) {
                            return other != handle && may_alias (other, handle);
                          }))
        unfit.insert (handle);
    }

  std::vector<stream> streams;
  for (const auto &[handle, each] : by_handle)
    if (!unfit.count (handle) && each.always_touched
        && (each.place->type->size >= 4 || !each.stored))
      streams.push_back (each);
  return streams;
}

/* Load WIDTH elements from FIRST on, as SOURCE needs, and return them.  */
std::vector<expr>
gather (const stream &source, expr first, int64_t width, statements &loads,
        statements &stores)
{
  /* Narrow elements are taken out of words.  */
  type_ref type = first->type;
  bool is_narrow = type->size < 4;
  type_ref word = is_narrow ? integer_of (4, false) : type;
  type_ref vector = vector_of (word, widest_access / word->size);
  auto per_word = static_cast<int64_t> (word->size / type->size);

  std::vector<expr> values;
  while (static_cast<int64_t> (values.size ()) < width)
    {
      expr home = packed (
          element (first[0],
                   first[1] + number (static_cast<int64_t> (values.size ()))),
          vector);
      expr held = variable (first[0]->name + "_run", vector);
      loads.push_back (source.loaded ? assign (held, home) : declare (held));
      if (source.stored)
        stores.push_back (assign (home, held));
      for (size_t lane = 0; lane < vector->count; lane++)
        for (int64_t part = 0; part < per_word; part++)
          values.push_back (
              !is_narrow
                  ? member (held, lane)
                  : convert (type, binary (op::shift_right, member (held, lane),
                                           constant (int32 (),
                                                     part * 32 / per_word))));
    }
  return values;
}

}

int64_t
wide_iterations (const statement &nest)
{
  const statement &loop = nest.body[0];
  size_t size = count_statements (loop.body);
  if (loop.down || !is_constant (loop.step, 1) || contains_loop (loop.body)
      || size > longest_widened_body)
    return 1;
  size_t largest = 0;
  for (const stream &each : find_streams (nest))
    largest = std::max (largest, each.place->type->size);
  return largest == 0 ? 1
                      : static_cast<int64_t> (widest_access
                                              / std::min<size_t> (largest, 4));
}

statements
widen (const statement &shared, const statement &nest, int64_t width)
{
  const statement &loop = nest.body[0];
  statements body (shared.body.begin () + 1, shared.body.end ());
  expr run = counter (loop.target->name + "_run", shared.target->type, true);
  auto counter_at = [&] (expr iteration) {
    return convert (loop.target->type, counter_after (loop, iteration));
  };

  expr suits = truth_value (true);
  statements code;
  statements stores;
  std::vector<expr_map> lanes (width);
  for (const stream &each : find_streams (nest))
    {
      if (each.place->type->size * width < widest_access)
        continue;
      auto at = [&] (expr iteration) {
        return substitute (each.place,
                           { { loop.target, counter_at (iteration) } });
      };
      suits = both (both (suits, is_contiguous (each.place, loop)),
                    truth (call (int32 (), "is_aligned", { at (number (0)) })));
      std::vector<expr> values = gather (each, at (wide (run) * number (width)),
                                         width, code, stores);
      for (int64_t lane = 0; lane < width; lane++)
        lanes[lane][each.place] = values[lane];
    }
  for (int64_t lane = 0; lane < width; lane++)
    {
      lanes[lane][loop.target]
          = counter_at (wide (run) * number (width) + number (lane));
      statements copy = body;
      substitute (copy, lanes[lane]);
      append (code, copy);
    }
  append (code, stores);

  expr runs = variable ("runs", run->type);
  statement whole
      = count_up (run, shared.value, wide (runs), code, shared.step);
  whole.where = shared.where;
  statement rest = shared;
  rest.value = wide (runs) * number (width) + shared.value;
  return { assign (runs,
                   choose (suits, shared.limit / number (width), number (0))),
           whole, rest };
}

}
