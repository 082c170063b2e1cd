/* Choosing the loops that become kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/schedule.h"

#include "kernels/exposure.h"
#include "kernels/extremes.h"
#include "kernels/fusion.h"
#include "kernels/intervals.h"
#include "kernels/restructure.h"
#include "kernels/skeletons/products.h"

#include <algorithm>
#include <utility>

namespace starpu_gcc::ir
{

namespace
{

constexpr size_t most_dimensions = 3;

/* Whether all that INNER accumulates is accumulated by OUTER too.  */
bool
shares_reductions (const verdict &inner, const std::vector<reduction> &outer)
{
  for (const reduction &each : inner.reductions)
    for (expr place : each.places)
      if (std::none_of (outer.begin (), outer.end (), [=] (auto &other) {
            return other.places.count (place);
          }))
        return false;
  return true;
}

/* Whether INNER goes along a row that is another for each iteration of OUTER.
 */
bool
walks_own_row (const statement &inner, const statement &outer)
{
  std::vector<access> all = find_handle_accesses (inner);
  return std::any_of (all.begin (), all.end (), [&] (const access &each) {
    return stride_of (each.place, inner.target) == 1
           && std::abs (stride_of (each.place, outer.target).value_or (2)) > 1;
  });
}

/* Give LOOP variables of its own, as FOUND says.  */
void
separate_variables (statement &loop, const verdict &found, parallel_nest &nest)
{
  expr_set exposed = exposed_variables (loop.body);
  expr_map own;
  for (const expr_set *group : { &found.privates, &found.last_privates })
    for (expr each : *group)
      if (each->where != storage::counter)
        own[each] = twin (each);
  substitute (loop.body, own);
  for (reduction &each : nest.reductions)
    for (expr place : std::exchange (each.places, {}))
      each.places.insert (substitute (place, own));

  for (auto [original, copy] : own)
    if (found.last_privates.count (original))
      loop.body.push_back (branch (
          equal (iteration_number (loop), trip_count (loop) - number (1)),
          { assign (original, copy, loop.where) }, {}, loop.where));
    else if (exposed.count (original))
      loop.body.insert (loop.body.begin (),
                        assign (copy, original, loop.where));
}

/* Have the loop in the statement NEST only note whether it sets each of FLAGS,
   and set them after it.  */
statements
raise_flags (statement nest, const expr_map &flags, parallel_nest &shape)
{
  statements before;
  statements after;
  for (const auto &flag : flags)
    {
      expr raised = variable (root_of (flag.first)->name + "_is_set", int32 ());
      for_each_statement (nest.body, [&] (statement &each) {
        if (each.is (action::assign) && each.target == flag.first)
          each
              = assign (raised, binary (op::bit_or, raised, truth_value (true)),
                        each.where);
      });
      shape.reductions.push_back (
          { accumulation::bit_or, { raised }, false, "" });
      before.push_back (assign (raised, truth_value (false), nest.where));
      after.push_back (branch (truth (raised),
                               { assign (flag.first, flag.second, nest.where) },
                               {}, nest.where));
    }
  before.push_back (std::move (nest));
  append (before, after);
  return before;
}

class scheduler
{
public:
  explicit scheduler (device_kind device) : m_device (device) {}

  schedule
  run (const statements &body)
  {
    m_result.body = place_all (body, {});
    m_result.condition = m_assumed.at_call;
    return m_result;
  }

private:
  statements
  place_all (const statements &written, const surroundings &at_end)
  {
    if (!contains_loop (written))
      return written;
    if (m_host_loops == 0)
      renew_budget ();
    statements list = fuse_loops (written, at_end, m_result.parallel_loops);
    statements result;
    std::vector<surroundings> points = at_end.of_each (list);
    for (size_t i = 0; i < list.size (); i++)
      append (result, list[i].is_loop () ? place_loop (list[i], points[i], true)
                                         : place_inside (list[i], points[i]));
    return result;
  }

  /* Leave OWNER to the host, and look for kernels in it.  */
  statements
  place_inside (const statement &owner, const surroundings &outside)
  {
    statement result = owner;
    m_host_loops += owner.is_loop ();
    result.body = place_all (owner.body, outside.inside (owner));
    result.otherwise
        = place_all (owner.otherwise, outside.inside (owner, true));
    m_host_loops -= owner.is_loop ();
    return { result };
  }

  statements
  place_loop (const statement &loop, const surroundings &outside,
              bool may_rearrange)
  {
    if (m_host_loops == 0 && may_rearrange)
      renew_budget ();
    verdict found = analyze (loop, outside);
    if (!found.blocked)
      found.blocked = find_order_obstacle (loop, found, outside);
    /* A few iterations are better spent on the kernels inside them, and are not
       worth a launch again and again.  */
    if (!found.blocked && is_short (loop) && !loop.promised
        && (!ends_in_sole_loop (loop.body) || m_host_loops > 0))
      if (statements inside = place_inside (loop, outside);
          has_nest (inside) || m_host_loops > 0)
        return inside;

    statements pieces;
    if (may_rearrange
        && (found.blocked || has_array_reduction (found.reductions)))
      pieces = expose_parallelism (loop, outside, !found.blocked, m_assumed);
    if (!pieces.empty ())
      return place_pieces (pieces, outside, [this] (auto &piece, auto &point) {
        return place_loop (piece, point, false);
      });
    if (found.blocked)
      return place_inside (loop, outside);

    pieces = { loop };
    if (found.is_independent () && contains_loop (loop.body))
      {
        /* A CPU does best with the user's own order, but for a product.  */
        assumptions needed;
        statements deeper = deepen (loop, outside, needed);
        if (m_device == device_kind::gpu
            || std::any_of (deeper.begin (), deeper.end (), [] (auto &each) {
                 return match_product (each).has_value ();
               }))
          {
            pieces = deeper;
            m_assumed.add (needed);
          }
      }
    return place_pieces (pieces, outside, [this] (auto &piece, auto &point) {
      return make_nest (piece, point);
    });
  }

  template <typename Placer>
  static statements
  place_pieces (const statements &pieces, const surroundings &at_end,
                Placer place)
  {
    statements result;
    std::vector<surroundings> points = at_end.of_each (pieces);
    for (size_t i = 0; i < pieces.size (); i++)
      append (result, pieces[i].is_loop () ? place (pieces[i], points[i])
                                           : statements{ pieces[i] });
    return result;
  }

  statements
  make_nest (const statement &loop, const surroundings &outside)
  {
    verdict found = analyze (loop, outside);
    if (found.blocked || find_order_obstacle (loop, found, outside))
      return { loop };
    if (m_team_depth == 0)
      m_result.parallel_loops.try_emplace (loop.where.location, found);
    if (const reduction *extreme = find_ordered (found.reductions))
      return check_order (loop, *extreme, outside, m_assumed,
                          [&] (const statement &any_order) {
                            return make_nest (any_order, outside);
                          });

    auto nest = std::make_shared<parallel_nest> ();
    nest->band = { { loop.target, trip_count (loop) } };
    nest->reductions = found.reductions;
    nest->has_results = !found.last_privates.empty () || found.on_trust;
    assumptions needed = found.assumed;
    if (found.last_privates.empty ())
      extend_band ({ &loop }, loop.body, outside.inside (loop), *nest, needed);
    m_assumed.add (needed.at_call);

    statement result{ action::nest, loop.where, {}, {}, { loop } };
    separate_variables (result.body[0], found, *nest);
    if (m_device == device_kind::gpu && nest->band.size () == 1
        && found.is_independent () && found.last_privates.empty ()
        && m_team_depth == 0)
      schedule_rows (result.body[0], outside, *nest);
    result.nest = nest;
    statements code = raise_flags (result, found.flags, *nest);
    if (is_constant (needed.at_loop, 1))
      return code;
    return { branch (needed.at_loop, code, duplicate ({ loop }), loop.where) };
  }

  /* Find the loops in the body of LOOP that a group could share out.  */
  void
  schedule_rows (const statement &loop, const surroundings &outside,
                 parallel_nest &nest)
  {
    effects varying (loop);
    statements body;
    std::vector<surroundings> points
        = outside.inside (loop).of_each (loop.body);
    m_team_depth++;
    for (size_t i = 0; i < loop.body.size (); i++)
      {
        const statement &each = loop.body[i];
        std::optional<interval> trips;
        if (each.is (action::count) && !is_short (each)
            && walks_own_row (each, loop))
          trips = bounds (trip_count (each), { &loop }, varying);
        statements placed
            = trips ? make_nest (each, points[i]) : statements{ each };
        if (has_nest (placed))
          nest.row_length = nest.row_length
                                ? larger (nest.row_length, trips->high)
                                : trips->high;
        append (body, placed);
      }
    m_team_depth--;
    if (nest.row_length)
      nest.row_schedule = body;
  }

  /* Add to the band of NEST, which is LOOPS, the loop that ends BODY.  */
  void
  extend_band (std::vector<const statement *> loops, const statements &body,
               const surroundings &at_end, parallel_nest &nest,
               assumptions &needed)
  {
    if (body.size () == 1 && body[0].is (action::branch)
        && body[0].otherwise.empty ()
        && !effects (body).changes (body[0].value))
      return extend_band (loops, body[0].body, at_end.inside (body[0]), nest,
                          needed);
    if (loops.size () == most_dimensions || !ends_in_sole_loop (body)
        || is_short (body.back ()))
      return;

    const statement &inner = body.back ();
    verdict found = analyze (inner, at_end);
    effects varying (*loops[0]);
    if (found.blocked || !found.last_privates.empty ()
        || !shares_reductions (found, nest.reductions)
        || varying.changes (found.assumed.at_loop)
        || varying.changes (inner.step))
      return;
    /* Work-items could not share a place that the outer loops keep apart.  */
    for (const auto &flag : found.flags)
      if (is_in_buffer (flag.first) || flag.first != root_of (flag.first))
        return;
    for (expr each : effects (inner).assigned)
      if (!found.privates.count (each) && !each->type->is_aggregate ()
          && !exposed_variables (loops[0]->body).count (each))
        return;
    std::optional<interval> trips = bounds (trip_count (inner), loops, varying);
    if (!trips)
      return;

    nest.band.push_back ({ inner.target, trips->high });
    m_result.parallel_loops.try_emplace (inner.where.location, found);
    needed.add (found.assumed);
    loops.push_back (&inner);
    extend_band (loops, inner.body, at_end.inside (inner), nest, needed);
  }

  device_kind m_device;
  int m_host_loops = 0;
  int m_team_depth = 0;
  assumptions m_assumed;
  schedule m_result;
};

}

schedule
make_schedule (const statements &body, device_kind device)
{
  return scheduler (device).run (body);
}

statement &
band_loop (statement &nest, expr counter)
{
  statement *loop = &nest;
  while (loop->target != counter)
    loop = &loop->body.back ();
  return *loop;
}

}
