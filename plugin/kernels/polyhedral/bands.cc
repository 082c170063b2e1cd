/* Asking isl's scheduler for bands, and what is known of their members.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/bands.h"

#include <algorithm>
#include <numeric>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

using matrix = std::vector<std::vector<int64_t>>;

bool
is_among (const group &blocks, const std::pair<size_t, size_t> &edge)
{
  return std::count (blocks.begin (), blocks.end (), edge.first)
         && std::count (blocks.begin (), blocks.end (), edge.second);
}

polynomial
as_polynomial (const model &nest, const isl::aff &value)
{
  if (ISL (aff_dim) (value, isl_dim_div) != 0)
    throw not_affine ();
  polynomial result (isl::integer (ISL (aff_get_constant_val) (value)));
  for (isl_dim_type kind : { isl_dim_in, isl_dim_param })
    for (int i = 0; i < static_cast<int> (ISL (aff_dim) (value, kind)); i++)
      result
          = result
            + polynomial (
                isl::integer (ISL (aff_get_coefficient_val) (value, kind, i)),
                { kind == isl_dim_in ? coordinate (i)
                                     : nest.parameter_named (ISL (
                                         aff_get_dim_name) (value, kind, i)) });
  return result;
}

/* What LOOP is for each of BLOCKS. isl may give one formula for each piece of a
   domain.  */
member
as_member (const model &nest, const group &blocks,
           const isl::union_pw_aff &loop)
{
  using piece_list = std::vector<std::pair<size_t, isl::aff>>;
  piece_list pieces;
  auto add_block = [] (isl_pw_aff *function, void *list) {
    isl::pw_aff owner = function;
    auto add_piece = [] (isl_set *domain, isl_aff *value, void *list) {
      static_cast<piece_list *> (list)->emplace_back (
          strtoul (ISL (set_get_tuple_name) (isl::set (domain)) + 1, nullptr,
                   10),
          value);
      return isl_stat_ok;
    };
    return ISL (pw_aff_foreach_piece) (owner, add_piece, list);
  };
  if (ISL (union_pw_aff_foreach_pw_aff) (loop, add_block, &pieces)
      != isl_stat_ok)
    throw over_budget ();

  member result;
  for (const auto &[block, value] : pieces)
    if (polynomial read = as_polynomial (nest, value);
        result.try_emplace (block, read).first->second != read)
      throw not_affine ();
  for (size_t block : blocks)
    result[block];
  return result;
}

std::vector<int64_t>
row_of (const polynomial &value, size_t depth)
{
  std::vector<int64_t> row (depth);
  for (size_t level = 0; level < depth; level++)
    row[level] = value.coefficient ({ coordinate (level) });
  return row;
}

/* Bring ROWS into reduced echelon form, in integers, and drop those that are
   0.  */
void
reduce (matrix &rows)
{
  size_t rank = 0;
  for (size_t column = 0; !rows.empty () && column < rows[0].size (); column++)
    {
      auto pivot = std::find_if (rows.begin () + static_cast<ptrdiff_t> (rank),
                                 rows.end (),
                                 [=] (auto &row) { return row[column] != 0; });
      if (pivot == rows.end ())
        continue;
      std::swap (*pivot, rows[rank]);
      for (std::vector<int64_t> &row : rows)
        if (int64_t factor = row[column]; factor != 0 && &row != &rows[rank])
          {
            int64_t divisor = 0;
            for (size_t i = 0; i < row.size (); i++)
              divisor = std::gcd (divisor, row[i] = row[i] * rows[rank][column]
                                                    - rows[rank][i] * factor);
            for (int64_t &each : row)
              each /= std::max<int64_t> (divisor, 1);
          }
      rank++;
    }
  rows.resize (rank);
}

matrix
reduced_rows (const model &nest, size_t block, const std::vector<member> &loops)
{
  matrix rows (loops.size ());
  std::transform (loops.begin (), loops.end (), rows.begin (),
                  [&] (const member &each) {
                    return row_of (each.at (block), nest.blocks[block].depth);
                  });
  reduce (rows);
  return rows;
}

/* The pairs of instances of the blocks of EDGE whose iterations of LOOP are in
   RELATION.  */
isl::map
related_by (const model &nest, const std::pair<size_t, size_t> &edge,
            const member &loop, const char *relation)
{
  return nest.pairs (edge.first, edge.second,
                     nest.text (loop.at (edge.first), 'x') + relation
                         + nest.text (loop.at (edge.second), 'y'));
}

}

std::vector<member>
find_band (const model &nest, const group &blocks,
           const dependence_graph &graph)
{
  isl::union_set domain
      = ISL (union_set_read_from_str) (scheduling_context (), "{}");
  isl::union_map dependences
      = ISL (union_map_read_from_str) (scheduling_context (), "{}");
  for (size_t block : blocks)
    domain = ISL (union_set_add_set) (domain.copy (),
                                      nest.blocks[block].domain.copy ());
  for (const auto &[edge, pairs] : graph)
    if (is_among (blocks, edge))
      dependences
          = ISL (union_map_add_map) (dependences.copy (), pairs.copy ());

  isl_schedule_constraints *constraints
      = ISL (schedule_constraints_on_domain) (domain.copy ());
  constraints = ISL (schedule_constraints_set_validity) (constraints,
                                                         dependences.copy ());
  constraints = ISL (schedule_constraints_set_coincidence) (
      constraints, dependences.copy ());
  isl::schedule found
      = ISL (schedule_constraints_compute_schedule) (constraints);
  isl::schedule_node outermost
      = ISL (schedule_node_child) (ISL (schedule_get_root) (found), 0);
  if (ISL (schedule_node_get_type) (outermost) != isl_schedule_node_band)
    return {};

  isl::multi_union_pw_aff loops
      = ISL (schedule_node_band_get_partial_schedule) (outermost);
  int count
      = isl::holds (ISL (schedule_node_band_get_permutable) (outermost))
            ? static_cast<int> (ISL (schedule_node_band_n_member) (outermost))
            : 1;
  std::vector<member> band (count);
  for (int i = 0; i < count; i++)
    band[i] = as_member (nest, blocks,
                         ISL (multi_union_pw_aff_get_union_pw_aff) (loops, i));
  return band;
}

void
straighten (const model &nest, const group &blocks,
            const dependence_graph &graph, std::vector<member> &band)
{
  auto is_subscript = [&] (const member &loop) {
    return std::all_of (blocks.begin (), blocks.end (), [&] (size_t block) {
      const block_of_code &code = nest.blocks[block];
      for (const reference &each : code.references)
        for (const std::optional<polynomial> &subscript : each.subscripts)
          for (int sign : { 1, -1 })
            if (each.writes && subscript
                && row_of (*subscript * polynomial (sign), code.depth)
                       == row_of (loop.at (block), code.depth))
              return true;
      return false;
    });
  };
  for (member &loop : band)
    for (const member &other : band)
      if (&other != &loop && !is_subscript (loop))
        {
          member difference = loop;
          for (auto &[block, value] : difference)
            value = value - other.at (block);
          if (is_subscript (difference)
              && std::all_of (
                  graph.begin (), graph.end (), [&] (const auto &each) {
                    return !is_among (blocks, each.first)
                           || isl::holds (ISL (map_is_disjoint) (
                               each.second,
                               related_by (nest, each.first, difference, ">")));
                  }))
            loop = difference;
        }
}

dependence_graph
within (const model &nest, const group &blocks, const dependence_graph &graph,
        const member &loop)
{
  dependence_graph result;
  for (const auto &[edge, pairs] : graph)
    if (is_among (blocks, edge))
      if (isl::map left = ISL (map_intersect) (
              related_by (nest, edge, loop, "=").copy (), pairs.copy ());
          !isl::holds (ISL (map_is_empty) (left)))
        result[edge] = left;
  return result;
}

bool
is_independent (const model &nest, const group &blocks,
                const dependence_graph &graph, const member &loop)
{
  return std::all_of (graph.begin (), graph.end (), [&] (const auto &each) {
    return !is_among (blocks, each.first)
           || isl::holds (ISL (map_is_disjoint) (
               each.second, related_by (nest, each.first, loop, "!=")));
  });
}

size_t
rank_of (const model &nest, size_t block, const std::vector<member> &loops)
{
  return reduced_rows (nest, block, loops).size ();
}

std::optional<direction>
direction_of (const model &nest, size_t block, const member &loop,
              std::vector<member> others)
{
  size_t depth = nest.blocks[block].depth;
  others.push_back (loop);
  size_t rank = rank_of (nest, block, others);
  for (size_t level = depth; level-- > 0 && rank < depth;)
    {
      others.insert (others.begin (),
                     { { block, polynomial (1, { coordinate (level) }) } });
      rank = rank_of (nest, block, others);
    }
  others.pop_back ();
  matrix still = reduced_rows (nest, block, others);
  if (still.size () != depth - 1)
    return {};

  /* Find the one coordinate that is not the leading entry of any row.  It is
     free, and determines the others.  */
  auto leader = [] (const std::vector<int64_t> &row) {
    return static_cast<size_t> (
        std::find_if (row.begin (), row.end (),
                      [] (int64_t each) { return each != 0; })
        - row.begin ());
  };
  size_t free = 0;
  int64_t scale = 1;
  for (const std::vector<int64_t> &row : still)
    {
      free += leader (row) == free;
      scale = std::lcm (scale, row[leader (row)]);
    }
  direction step (depth);
  step[free] = scale;
  for (const std::vector<int64_t> &row : still)
    step[leader (row)] = -row[free] * scale / row[leader (row)];
  return step;
}

std::optional<int64_t>
stride_along (expr place, const direction &step)
{
  polynomial change;
  for (expr part = place; !part->operands.empty (); part = part[0])
    if (part.is (op::element))
      for (size_t level = 0; level < step.size (); level++)
        if (step[level] != 0)
          {
            polynomial index = exactly (part[1]);
            polynomial factor
                = index.divide (polynomial (1, { coordinate (level) }));
            if (index.any_atom ([=] (expr atom) {
                  return mentions (atom, coordinate (level));
                }))
              return {};
            change = change
                     + factor
                           * polynomial (
                               step[level]
                               * static_cast<int64_t> (part->type->size
                                                       / place->type->size));
          }
  return change.as_constant ();
}

}
