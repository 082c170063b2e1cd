/* Rescheduling loop nests with isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/optimizer.h"

#include "kernels/exposure.h"
#include "kernels/polyhedral/expansion.h"
#include "kernels/polyhedral/products.h"
#include "kernels/polyhedral/scanning.h"
#include "kernels/polyhedral/tiling.h"
#include "kernels/polyhedral/unrolling.h"
#include "kernels/work.h"

#include <algorithm>
#include <numeric>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* A budget serves one nest, and a task has this many that may run out.  */
constexpr int overruns_per_task = 2;
constexpr size_t most_statements = 400;

int overruns_left;

/* LIST, with only the statements that are KEPT and what they are inside.  */
statements
filter (const statements &list, const std::set<const statement *> &kept)
{
  statements result;
  for (const statement &each : list)
    if (kept.count (&each))
      append (result, duplicate ({ each }));
    else if (statement rest = with_body (each, filter (each.body, kept));
             !(rest.otherwise = filter (each.otherwise, kept)).empty ()
             || !rest.body.empty ())
      result.push_back (std::move (rest));
  return result;
}

member
source_loop (const model &nest, const group &blocks, size_t level)
{
  member loop;
  for (size_t block : blocks)
    loop[block] = level < nest.blocks[block].depth
                      ? polynomial (1, { coordinate (level) })
                      : polynomial ();
  return loop;
}

/* A loop, brought into the model's reach and distributed as far as it can
   be.  */
class distributed_nest
{
public:
  distributed_nest (const statement &loop, const surroundings &outside,
                    const expr_map &lengths)
      : m_loop{ loop }
  {
    unroll_windows (m_loop[0].body);
    m_after = unroll_turns (m_loop[0]);
    m_allocations = expand_variables (m_loop[0], outside.after, lengths);
    nest.emplace (m_loop[0], outside);
  }

  /* Gives the code for a component in another order, and sets a summary of
     that; or gives nothing.  */
  using rescheduler = std::function<statements (
      const group &, const dependence_graph &, std::string &)>;

  /* Components that RESCHEDULE leaves alone stay together, in their order.  */
  std::optional<rescheduled>
  apply (const rescheduler &reschedule)
  {
    dependence_graph graph = nest->find_dependences ();
    group all (nest->blocks.size ());
    std::iota (all.begin (), all.end (), 0);
    rescheduled result{ nest->assumed, m_allocations, {} };
    for (auto [parameter, value] : nest->values)
      result.code.push_back (assign (parameter, value, m_loop[0].where));

    group unchanged;
    for (const group &part : components (all, graph))
      {
        std::string summary;
        statements code = reschedule (part, graph, summary);
        if (code.empty ())
          {
            unchanged.insert (unchanged.end (), part.begin (), part.end ());
            continue;
          }
        append (result.code, as_written (std::exchange (unchanged, {})));
        append (result.code, code);
        for_each_statement (
            code = as_written (part), [&] (const statement &each) {
              if (each.is (action::count))
                result.changes.try_emplace (each.where.location, summary);
            });
      }
    if (result.changes.empty ())
      return {};
    append (result.code, as_written (unchanged));
    append (result.code, m_after);
    return result;
  }

  statements
  as_written (const group &blocks) const
  {
    std::set<const statement *> kept;
    for (size_t block : blocks)
      kept.insert (nest->blocks[block].sources.begin (),
                   nest->blocks[block].sources.end ());
    return filter (m_loop, kept);
  }

  std::optional<model> nest;

private:
  /* A list that holds just the loop.  */
  statements m_loop;
  statements m_allocations;
  statements m_after;
};

template <typename Attempt>
std::optional<rescheduled>
within_budget (const statement &loop, Attempt attempt)
{
  if (overruns_left == 0 || !loop.is (action::count) || find_escape (loop.body)
      || nesting_depth (loop.body) == 0
      || count_statements (loop.body) > most_statements)
    return {};
  try
    {
      renew_scheduling_budget ();
      return attempt ();
    }
  catch (not_affine)
    {
    }
  catch (over_budget)
    {
      overruns_left--;
    }
  return {};
}

}

void
begin_rescheduling ()
{
  overruns_left = overruns_per_task;
}

size_t
nesting_depth (const statements &list)
{
  size_t deepest = 0;
  for (const statement &each : list)
    deepest = std::max ({ deepest,
                          nesting_depth (each.body)
                              + (each.is (action::count) && !is_short (each)),
                          nesting_depth (each.otherwise) });
  return deepest;
}

std::optional<rescheduled>
tile (const statement &loop, const surroundings &outside, bool is_parallel,
      const expr_map &lengths)
{
  if (is_parallel && nesting_depth (loop.body) != 2)
    return {};
  return within_budget (loop, [&] () -> std::optional<rescheduled> {
    distributed_nest whole (loop, outside, lengths);
    model &nest = *whole.nest;
    auto is_product = [&] (const block_of_code &each) {
      return match_product (each).has_value ();
    };
    if (is_parallel
        && std::none_of (nest.blocks.begin (), nest.blocks.end (), is_product))
      return {};
    if (!(nest.assumed = with_checked_loads (nest.assumed, lengths)))
      return {};
    for (auto &[parameter, value] : nest.values)
      if (!(value = with_checked_loads (value, lengths)))
        return {};

    return whole.apply ([&] (const group &blocks, const dependence_graph &graph,
                             std::string &summary) -> statements {
      bool has_product
          = std::any_of (blocks.begin (), blocks.end (), [&] (size_t block) {
              return is_product (nest.blocks[block]);
            });
      bool is_nest
          = std::any_of (blocks.begin (), blocks.end (), [&] (size_t block) {
              return nest.blocks[block].depth > 1;
            });
      bool is_sequential = is_nest && !is_parallel
                           && !is_independent (nest, blocks, graph,
                                               source_loop (nest, blocks, 0));
      if (!has_product && !is_sequential)
        return {};
      std::optional<statement> tiles
          = make_tiles (nest, blocks, graph, find_band (nest, blocks, graph),
                        is_sequential, loop.where);
      if (!tiles)
        return {};
      statements written = whole.as_written (blocks);
      tiles->limit = work_of (written, {}, effects (written));
      summary = tiles->band->summary;
      return { *tiles };
    });
  });
}

std::optional<rescheduled>
skew_for_device (const statement &loop, const surroundings &outside,
                 const expr_map &lengths)
{
  return within_budget (loop, [&] () -> std::optional<rescheduled> {
    distributed_nest whole (loop, outside, lengths);
    model &nest = *whole.nest;
    for (auto [parameter, value] : nest.values)
      if (has_load (value))
        return {};

    return whole.apply ([&] (const group &blocks, const dependence_graph &graph,
                             std::string &summary) -> statements {
      member outermost = source_loop (nest, blocks, 0);
      if (is_independent (nest, blocks, graph, outermost))
        return {};
      /* Skewing gains only if an iteration has a sequential loop of its own,
         which does more than accumulate.  */
      dependence_graph inner = within (nest, blocks, graph, outermost);
      std::vector<group> parts = components (blocks, inner);
      if (std::all_of (parts.begin (), parts.end (), [&] (const group &part) {
            return is_independent (nest, part, inner,
                                   source_loop (nest, part, 1))
                   || (part.size () == 1
                       && nest.blocks[part[0]].code.size () == 1
                       && as_update (nest.blocks[part[0]].code[0])
                       && !mentions (
                           as_update (nest.blocks[part[0]].code[0])->place,
                           coordinate (1)));
          }))
        return {};

      std::vector<member> band = find_band (nest, blocks, graph);
      std::optional<loop_order> order
          = band.size () < 2 ? std::nullopt
                             : order_for_device (nest, blocks, graph, band);
      if (!order)
        return {};
      std::map<size_t, isl::set> domains;
      for (size_t block : blocks)
        domains[block] = nest.blocks[block].domain;
      summary = "another order, whose inner loops are parallel";
      return scan (nest, *order, domains, nest.context, loop.where);
    });
  });
}

}
