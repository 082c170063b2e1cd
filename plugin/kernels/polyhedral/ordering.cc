/* Choosing the order of the loops that run some blocks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/ordering.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* Rough costs of an iteration, in cycles: for an access that moves by one
   element, in a loop that has no vectors; for one that moves further; and for
   waiting on the iteration before, in integers and in reals.  */
constexpr double near_access = 0.5;
constexpr double far_access = 1.5;
constexpr double integer_recurrence = 1;
constexpr double real_recurrence = 12;
constexpr double vector_gain = 6;

group
deepest_of (const model &nest, const group &blocks)
{
  size_t depth = 0;
  for (size_t block : blocks)
    depth = std::max (depth, nest.blocks[block].depth);
  group deepest;
  std::copy_if (
      blocks.begin (), blocks.end (), std::back_inserter (deepest),
      [&] (size_t block) { return nest.blocks[block].depth == depth; });
  return deepest;
}

/* Whether an instance of BLOCK depends on one that some STEPs lead to or
   from.  */
bool
has_recurrence (const model &nest, size_t block, const dependence_graph &graph,
                const direction &step)
{
  auto own = graph.find ({ block, block });
  if (own == graph.end ())
    return false;
  std::string along = "exists (k: true";
  for (size_t level = 0; level < step.size (); level++)
    along += " and y" + std::to_string (level) + "=x" + std::to_string (level)
             + (step[level] < 0 ? "" : "+") + std::to_string (step[level])
             + "*k";
  return !isl::holds (ISL (map_is_disjoint) (
      own->second, nest.pairs (block, block, along + ")")));
}

/* Whether the data choose what BLOCK computes.  A processor guesses that better
   along a row than along a diagonal, and a right guess need not wait for the
   iteration before.  */
bool
has_branch (const block_of_code &block)
{
  auto computes = [] (expr e) {
    return e.is (op::add) || e.is (op::subtract) || e.is (op::multiply);
  };
  return contains_statement (block.code, [&] (const statement &each) {
    return (each.is (action::branch) && !each.otherwise.empty ())
           || contains (each.value, [&] (expr e) {
                return e.is (op::select) && e->type->is_real ()
                       && ((computes (e[1]) && !mentions (e[0], e[1]))
                           || (computes (e[2]) && !mentions (e[0], e[2])));
              });
  });
}

struct loop_cost
{
  double cycles = 0;
  bool has_far_access = false;
  bool waits_for_reals = false;
};

/* The cost for the deepest of BLOCKS, with LOOP innermost and OTHERS outside
   it.  */
loop_cost
cost_as_innermost (const model &nest, const group &blocks,
                   const dependence_graph &graph, const member &loop,
                   const std::vector<member> &others)
{
  loop_cost total;
  for (size_t block : deepest_of (nest, blocks))
    {
      std::optional<direction> step = direction_of (nest, block, loop, others);
      if (!step)
        {
          total.cycles += 2 * real_recurrence;
          continue;
        }
      double cycles = near_access;
      bool is_far = false;
      bool writes_reals = false;
      for (const reference &each : nest.blocks[block].references)
        {
          std::optional<int64_t> stride = stride_along (each.place, *step);
          bool is_near = stride && std::abs (*stride) <= 2;
          cycles += stride == 0 ? 0 : is_near ? near_access : far_access;
          is_far |= !is_near;
          writes_reals |= each.writes && !each.place->type->is_integer ();
        }
      bool waits = has_recurrence (nest, block, graph, *step);
      total.cycles
          += waits ? cycles
                         + (writes_reals ? real_recurrence : integer_recurrence)
             : is_far ? cycles
                      : cycles / vector_gain;
      total.has_far_access |= is_far && !waits;
      total.waits_for_reals
          |= waits && writes_reals && !has_branch (nest.blocks[block]);
    }
  return total;
}

member
sum_of (const std::vector<member> &loops)
{
  member sum;
  for (const member &each : loops)
    for (const auto &[block, value] : each)
      sum[block] = sum[block] + value;
  return sum;
}

std::vector<member>
joined (std::vector<member> first, const std::vector<member> &second)
{
  first.insert (first.end (), second.begin (), second.end ());
  return first;
}

std::vector<member>
without (std::vector<member> loops, size_t index)
{
  loops.erase (loops.begin () + static_cast<ptrdiff_t> (index));
  return loops;
}

/* Builds an order from the outside in.  At each level it distributes the blocks
   as far as it can, and takes one loop of a band for each component.  */
class orderer
{
public:
  orderer (const model &nest, bool is_for_core)
      : m_nest (nest), m_is_for_core (is_for_core)
  {
  }

  loop_order result;

  /* Order BLOCKS inside the loops FIXED, within which GRAPH has their
     dependences.  None of those goes backwards along BAND, which IS_FRESH if
     isl has just found it for these blocks.  */
  void
  order (const group &blocks, const dependence_graph &graph,
         const std::vector<member> &fixed, std::vector<member> band,
         bool is_fresh)
  {
    std::vector<group> parts = components (blocks, graph);
    if (parts.size () > 1)
      {
        for (size_t i = 0; i < parts.size (); i++)
          {
            for (size_t block : parts[i])
              result[block].push_back (
                  { polynomial (static_cast<int64_t> (i)) });
            order (parts[i], graph, fixed, band, false);
          }
        return;
      }
    if (settles (blocks, fixed))
      return blocks.size () > 1 ? keep_order (blocks) : void ();
    if (!is_fresh && !settles (blocks, joined (fixed, band)))
      band = find_band (m_nest, blocks, graph);
    band = useful (blocks, fixed, band);
    if (band.empty ())
      return keep_order (blocks);

    size_t chosen = 0;
    if (!m_is_for_core)
      chosen = parallel_loop (blocks, graph, band);
    else if (band.size () > 1)
      {
        innermost_choice inner
            = choose_innermost (m_nest, blocks, graph, band, fixed);
        if (inner.partner && band.size () == 2)
          return add_loop (blocks, graph, fixed, sum_of (band),
                           { band[inner.loop] });
        while (chosen == inner.loop || chosen == inner.partner)
          chosen++;
      }
    add_loop (blocks, graph, fixed, band[chosen], without (band, chosen));
  }

  void
  add_loop (const group &blocks, const dependence_graph &graph,
            std::vector<member> fixed, const member &loop,
            const std::vector<member> &rest)
  {
    bool is_free = is_independent (m_nest, blocks, graph, loop);
    for (size_t block : blocks)
      result[block].push_back ({ loop.at (block), is_free });
    fixed.push_back (loop);
    order (blocks, is_free ? graph : within (m_nest, blocks, graph, loop),
           fixed, rest, false);
  }

private:
  /* Whether each instance of BLOCKS has an iteration of LOOPS to itself.  */
  bool
  settles (const group &blocks, const std::vector<member> &loops) const
  {
    return std::all_of (blocks.begin (), blocks.end (), [&] (size_t block) {
      return rank_of (m_nest, block, loops) == m_nest.blocks[block].depth;
    });
  }

  /* The loops of BAND that settle more coordinates of BLOCKS than FIXED and the
     earlier loops do.  */
  std::vector<member>
  useful (const group &blocks, std::vector<member> fixed,
          const std::vector<member> &band) const
  {
    std::vector<member> kept;
    for (const member &each : band)
      if (std::vector<member> more = joined (fixed, { each });
          std::any_of (blocks.begin (), blocks.end (), [&] (size_t block) {
            return rank_of (m_nest, block, more)
                   > rank_of (m_nest, block, fixed);
          }))
        {
          kept.push_back (each);
          fixed = more;
        }
    return kept;
  }

  /* The first of BAND that is independent, and else the first.  */
  size_t
  parallel_loop (const group &blocks, const dependence_graph &graph,
                 const std::vector<member> &band) const
  {
    for (size_t i = 0; i < band.size (); i++)
      if (is_independent (m_nest, blocks, graph, band[i]))
        return i;
    return 0;
  }

  /* The order of the source is right for any part of it.  */
  void
  keep_order (const group &blocks)
  {
    for (size_t block : blocks)
      for (size_t level = 0; level < m_nest.blocks[block].depth; level++)
        result[block].insert (
            result[block].end (),
            { { polynomial (1, { coordinate (level) }) },
              { polynomial (m_nest.blocks[block].positions[level]) } });
  }

  const model &m_nest;
  bool m_is_for_core;
};

/* How many independent loops the block with LEVELS has right inside its first
   one.  */
size_t
parallel_depth (const std::vector<schedule_level> &levels)
{
  size_t count = 0;
  for (size_t i = 1;
       i < levels.size ()
       && (levels[i].is_independent || levels[i].value.degree () == 0);
       i++)
    count += levels[i].is_independent;
  return count;
}

}

innermost_choice
choose_innermost (const model &nest, const group &blocks,
                  const dependence_graph &graph,
                  const std::vector<member> &band,
                  const std::vector<member> &fixed)
{
  size_t best = 0;
  loop_cost least;
  for (size_t i = 0; i < band.size (); i++)
    if (loop_cost cost = cost_as_innermost (nest, blocks, graph, band[i],
                                            joined (fixed, without (band, i)));
        i == 0 || cost.cycles <= least.cycles)
      {
        best = i;
        least = cost;
      }

  /* With a recurrence along every loop, the diagonals of the last two have
     none.  */
  if (least.waits_for_reals && band.size () > 1
      && rank_of (nest, deepest_of (nest, blocks)[0], joined (fixed, band))
             == nest.blocks[deepest_of (nest, blocks)[0]].depth)
    return { band.size () - (best == band.size () - 1 ? 2 : 1), true, best };
  return { best, least.has_far_access };
}

loop_order
order_for_core (const model &nest, const group &blocks,
                const dependence_graph &graph, const std::vector<member> &band)
{
  orderer builder (nest, true);
  builder.order (blocks, graph, {}, band, true);
  return builder.result;
}

std::optional<loop_order>
order_for_device (const model &nest, const group &blocks,
                  const dependence_graph &graph,
                  const std::vector<member> &band)
{
  /* A wavefront is the last resort, as it has the most steps.  */
  std::optional<loop_order> best;
  size_t most = 0;
  for (size_t i = 0; i < band.size () + (most == 0); i++)
    {
      orderer builder (nest, false);
      builder.add_loop (blocks, graph, {},
                        i < band.size () ? band[i] : sum_of (band),
                        without (band, i % band.size ()));
      size_t depth = SIZE_MAX;
      for (size_t block : deepest_of (nest, blocks))
        depth = std::min (depth, parallel_depth (builder.result[block]));
      if (depth > most)
        {
          most = depth;
          best = builder.result;
        }
    }
  return best;
}

}
