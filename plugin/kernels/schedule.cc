/* Choosing the loops that become kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/schedule.h"

#include "kernels/exposure.h"
#include "kernels/extremes.h"
#include "kernels/fusion.h"
#include "kernels/intervals.h"
#include "kernels/polyhedral/optimizer.h"
#include "kernels/polyhedral/unrolling.h"
#include "kernels/restructure.h"
#include "kernels/scratch-rows.h"
#include "kernels/splitting.h"
#include "kernels/work.h"
#include "kernels/skeletons/products.h"

#include <algorithm>
#include <utility>

namespace starpu_gcc::ir
{

namespace
{

constexpr size_t most_dimensions = 6;
/* Setting up tiles costs as much as this many launches.  */
constexpr int64_t launches_per_band = 8;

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

/* Whether INNER goes along a row that is another for each iteration of
   OUTER.  */
bool
walks_own_row (const statement &inner, const statement &outer)
{
  std::vector<access> all = find_handle_accesses (inner);
  return std::any_of (all.begin (), all.end (), [&] (const access &each) {
    return stride_of (each.place, inner.target) == 1
           && std::abs (stride_of (each.place, outer.target).value_or (2)) > 1;
  });
}

/* If INNER goes along a part of a buffer that the data chooses for each
   iteration of OUTER, as along a sparse matrix's row: how many elements there
   are for each iteration.  Otherwise null.  */
expr
mean_row_length (const statement &inner, const statement &outer,
                 const expr_map &lengths)
{
  if (!effects (outer).changes (inner.value) && !walks_own_row (inner, outer))
    return {};
  for (const access &each : find_handle_accesses (inner))
    if (auto found = lengths.find (root_of (each.place));
        found != lengths.end () && stride_of (each.place, inner.target) == 1)
      return found->second / larger (trip_count (outer), number (1));
  return {};
}

/* Note in NEST the first long loop in the body of LOOP, if it only accumulates
   into scalars.  */
void
find_inner_reductions (const statement &loop, const surroundings &outside,
                       parallel_nest &nest)
{
  std::vector<surroundings> points = outside.inside (loop).of_each (loop.body);
  for (size_t i = 0; i < loop.body.size (); i++)
    if (const statement &each = loop.body[i];
        each.is (action::count) && !is_short (each))
      {
        verdict found = analyze (each, points[i]);
        if (!found.blocked && !found.reductions.empty () && !found.on_trust
            && found.last_privates.empty () && found.flags.empty ()
            && !has_array_reduction (found.reductions)
            && !find_ordered (found.reductions)
            && is_constant (found.assumed.at_call, 1)
            && is_constant (found.assumed.at_loop, 1))
          {
            nest.inner_counter = each.target;
            nest.inner_reductions = found.reductions;
          }
        return;
      }
}

/* Whether LOOP sets a part of an array or a record that is not among its OWN.
   Work-items that share an iteration each set its variables, so they would all
   do that.  */
bool
sets_common_variable (const statement &loop, const expr_set &own)
{
  effects changed (loop);
  return std::any_of (changed.assigned.begin (), changed.assigned.end (),
                      [&] (expr each) {
                        return each->type->is_aggregate () && !own.count (each);
                      });
}

/* The aggregates among VARIABLES that do not fit in a GPU's private memory.  */
expr_set
beyond_private_memory (const expr_set &variables)
{
  expr_set left;
  size_t room = gpu_private_bytes_limit;
  for (expr each : variables)
    if (!each->type->is_aggregate ())
      continue;
    else if (each->type->size > room)
      left.insert (each);
    else
      room -= each->type->size;
  return left;
}

/* Give LOOP variables of its own, as FOUND says, and return them.  */
expr_set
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

  expr_set copies;
  for (const auto &each : own)
    copies.insert (each.second);
  return copies;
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

/* Whether LOOP has nothing in it but further loops, of which one is not
   short.  */
bool
leads_to_long_loop (const statement &loop)
{
  return loop.body.size () == 1 && loop.body[0].is (action::count)
         && (!is_short (loop.body[0]) || leads_to_long_loop (loop.body[0]));
}

class scheduler
{
public:
  explicit scheduler (const machine &device)
      : m_machine (device), m_device (device.kind)
  {
  }

  schedule
  run (const statements &body)
  {
    polyhedral::begin_rescheduling ();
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
      append (result, list[i].is_loop ()
                          ? place_written_loop (list[i], points[i])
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

  /* Try the changes that may make a whole nest parallel, or faster, and then
     place what results.  */
  statements
  place_written_loop (statement loop, const surroundings &outside)
  {
    if (m_host_loops == 0)
      renew_budget ();
    bool is_parallel = !analyze (loop, outside).blocked;
    if (std::optional<statement> changed
        = is_parallel ? std::nullopt
                      : privatize_rows (loop, outside, m_machine.lengths);
        changed && !analyze (*changed, outside).blocked)
      {
        loop = *changed;
        is_parallel = true;
      }
    if (std::optional<statement> parts
        = is_parallel ? std::nullopt
                      : split_at_pivot (loop, outside, m_assumed))
      {
        m_result.rescheduled_loops[loop.where.location]
            = "three parts, each of them parallel";
        return place_inside (*parts, outside);
      }

    std::optional<polyhedral::rescheduled> better;
    if (m_device == device_kind::host)
      better = polyhedral::tile (loop, outside, is_parallel, m_machine.lengths);
    else if (!is_parallel && !is_exposed (loop, outside))
      better = polyhedral::skew_for_device (loop, outside, m_machine.lengths);
    if (!better && !is_parallel && loop.is (action::count)
        && contains_loop (loop.body) && !find_escape (loop.body)
        && polyhedral::uses_parity (loop))
      {
        statements after = polyhedral::unroll_turns (loop);
        statements code = place_loop (loop, outside, true);
        append (code, after);
        return code;
      }
    if (!better)
      return place_loop (loop, outside, true);

    better->code = place_pieces (better->code, outside,
                                 [this] (auto &piece, auto &point) {
                                   return place_loop (piece, point, true);
                                 });

    return if_worthwhile (*better, loop);
  }

  /* Whether distributing and interchanging makes all of LOOP parallel.  */
  static bool
  is_exposed (const statement &loop, const surroundings &outside)
  {
    assumptions ignored;
    return !expose_parallelism (loop, outside, true, ignored).empty ();
  }

  /* BETTER where it is right and pays, and else LOOP.  */
  statements
  if_worthwhile (const polyhedral::rescheduled &better, const statement &loop)
  {
    m_result.rescheduled_loops.insert (better.changes.begin (),
                                       better.changes.end ());
    assumptions needed;
    needed.add (better.assumed);
    expr condition = needed.at_loop;
    if (m_device == device_kind::host)
      condition = both (less (m_machine.small_nest * number (launches_per_band),
                              work_of ({ loop }, {}, effects (loop))),
                        better.assumed);
    else
      m_assumed.add (needed.at_call);
    return if_assumed (condition, better.code, loop);
  }

  /* CODE if CONDITION holds, and else LOOP.  */
  statements
  if_assumed (expr condition, statements code, const statement &loop) const
  {
    if (m_device == device_kind::host
        && !(condition = with_checked_loads (condition, m_machine.lengths)))
      return { loop };
    if (is_constant (condition, 1))
      return code;
    statement choice = branch (condition, std::move (code),
                               duplicate ({ loop }), loop.where);
    choice.is_speculative = true;
    return { choice };
  }

  /* Have the products in LIST, which is part of a parallel loop, run in
     tiles.  */
  void
  tile_products (statements &list, const surroundings &at_end)
  {
    statements result;
    std::vector<surroundings> points = at_end.of_each (list);
    for (size_t i = 0; i < list.size (); i++)
      if (std::optional<polyhedral::rescheduled> better
          = polyhedral::tile (list[i], points[i], true, m_machine.lengths))
        append (result, if_worthwhile (*better, list[i]));
      else if (result.push_back (list[i]);
               polyhedral::nesting_depth (list[i].body) >= 3)
        tile_products (result.back ().body, points[i].inside (list[i]));
    list = std::move (result);
  }

  statements
  place_loop (const statement &loop, const surroundings &outside,
              bool may_rearrange)
  {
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
    /* A core does better to pass over its rows once, and sum into a copy of the
       array.  */
    if (m_device == device_kind::host && !found.blocked && pieces.size () > 1)
      pieces.clear ();
    if (!pieces.empty ())
      return place_pieces (pieces, outside, [this] (auto &piece, auto &point) {
        return place_loop (piece, point, false);
      });
    if (found.blocked)
      return place_inside (loop, outside);

    pieces = { loop };
    if (found.is_independent () && contains_loop (loop.body)
        && m_device != device_kind::host)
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
      note_parallel (loop, found);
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
    bool may_have_products = m_device == device_kind::host
                             && found.is_independent ()
                             && polyhedral::nesting_depth (loop.body) >= 3;
    statement result{ action::nest, loop.where, {}, {}, { loop } };
    expr_set own = separate_variables (result.body[0], found, *nest);
    if (m_device == device_kind::gpu)
      nest->large_privates = beyond_private_memory (own);
    if (may_have_products)
      {
        statements body = result.body[0].body;
        tile_products (body, outside.inside (result.body[0]));
        result.body[0].body = body;
      }
    if (found.last_privates.empty () && !has_tiles (result.body))
      extend_band ({ &loop }, loop.body, outside.inside (loop), *nest, needed);
    m_assumed.add (needed.at_call);
    if (m_device == device_kind::gpu && nest->band.size () == 1
        && found.is_independent () && found.last_privates.empty ()
        && m_team_depth == 0 && !has_allocation (result.body)
        && !sets_common_variable (result.body[0], own))
      {
        schedule_rows (result.body[0], outside, *nest);
        if (nest->row_schedule.empty ())
          find_inner_reductions (result.body[0], outside, *nest);
      }
    result.nest = nest;
    return if_assumed (needed.at_loop, raise_flags (result, found.flags, *nest),
                       loop);
  }

  void
  note_parallel (const statement &loop, const verdict &found)
  {
    if (!loop.is_independent)
      m_result.parallel_loops.try_emplace (loop.where.location, found);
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
        expr length;
        bool is_sparse = false;
        if (each.is (action::count) && !is_short (each))
          {
            std::optional<interval> trips
                = bounds (trip_count (each), { &loop }, varying);
            is_sparse = !trips;
            if (is_sparse)
              length = mean_row_length (each, loop, m_machine.lengths);
            else if (walks_own_row (each, loop))
              length = trips->high;
          }
        statements placed
            = length ? make_nest (each, points[i]) : statements{ each };
        if (has_nest (placed))
          {
            nest.row_length
                = nest.row_length ? larger (nest.row_length, length) : length;
            nest.has_sparse_rows |= is_sparse;
          }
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
        || (is_short (body.back ()) && !leads_to_long_loop (body.back ())))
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
    if (!trips || (m_device == device_kind::host && has_load (trips->high)))
      return;
    nest.band.push_back ({ inner.target, trips->high });
    note_parallel (inner, found);
    needed.add (found.assumed);
    loops.push_back (&inner);
    extend_band (loops, inner.body, at_end.inside (inner), nest, needed);
  }

  const machine &m_machine;
  device_kind m_device;
  int m_host_loops = 0;
  int m_team_depth = 0;
  assumptions m_assumed;
  schedule m_result;
};

}

schedule
make_schedule (const statements &body, const machine &device)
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
