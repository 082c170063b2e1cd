/* Making a band into tiles for native code.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/tiling.h"

#include "kernels/polyhedral/products.h"
#include "kernels/polyhedral/scanning.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* A product, and for its row, its column and its level, the loop of the band
   that each is, less a constant.  */
struct placed_product
{
  size_t block;
  product_match found;
  size_t loops[3];
  polynomial offsets[3];
};

std::optional<placed_product>
place_product (const model &nest, size_t block, const std::vector<member> &band)
{
  std::optional<product_match> found = match_product (nest.blocks[block]);
  if (!found || band.size () != 3)
    return {};
  placed_product placed{ block, *found, {}, {} };
  for (size_t i = 0; i < 3; i++)
    {
      polynomial own (1, { coordinate (found->coordinates[i]) });
      auto loop
          = std::find_if (band.begin (), band.end (), [&] (const member &each) {
              return !(each.at (block) - own).any_atom ([] (expr atom) {
                return atom->where == storage::counter;
              });
            });
      if (loop == band.end ())
        return {};
      placed.loops[i] = loop - band.begin ();
      placed.offsets[i] = loop->at (block) - own;
    }
  return placed;
}

class tiler
{
public:
  tiler (model &nest, const group &blocks, const dependence_graph &graph,
         std::vector<member> band)
      : m_nest (nest), m_blocks (blocks), m_graph (graph),
        m_band (std::move (band))
  {
    m_band.resize (std::min<size_t> (m_band.size (), STARPU_GCC_BAND_DEPTH));
    for (expr each : nest.parameters)
      if (nest.values.count (each))
        m_parameters.push_back (each);
    find_products ();
  }

  bool
  has_product () const
  {
    return !m_products.empty ();
  }

  statement
  make (position where)
  {
    /* The order within a tile starts from isl's.  */
    loop_order order = order_for_core (m_nest, m_blocks, m_graph, m_band);
    if (has_product ())
      arrange_for_products ();
    else
      arrange_by_roles ();
    starpu_gcc_band &shape = m_made.shape;
    shape.depth = static_cast<int> (m_band.size ());
    shape.parameter_count = static_cast<int> (m_parameters.size ());
    shape.body_count = 1;

    std::string inside = "true";
    for (size_t i = 0; i < 2 * m_band.size (); i++)
      m_made.sides.push_back (m_nest.add_parameter ({}));
    for (size_t i = 0; i < m_band.size (); i++)
      inside += " and " + side (2 * i) + "<=" + side (2 * i + 1);
    std::map<size_t, isl::set> domains;
    for (size_t block : m_blocks)
      domains[block] = in_box (block);
    statement result{ action::tiles,
                      where,
                      {},
                      initializer (array_of (int64 (), m_parameters.size ()),
                                   m_parameters) };
    result.body
        = scan (m_nest, order, domains,
                ISL (set_intersect) (m_nest.read_set (":" + inside).copy (),
                                     m_nest.context.copy ()),
                where);

    describe_blocks ();
    m_made.summary
        = std::string (has_product () ? "a matrix product in packed tiles"
                                      : "tiles")
          + (shape.independent & 1 ? ", side by side" : ", in a wavefront");
    result.band = std::make_shared<tiled_band> (m_made);
    return result;
  }

private:
  std::string
  side (size_t index) const
  {
    return m_nest.text (polynomial (1, { m_made.sides[index] }), 'x');
  }

  isl::set
  in_box (size_t block) const
  {
    std::string text = "true";
    for (size_t i = 0; i < m_band.size (); i++)
      text += " and " + side (2 * i)
              + "<=" + m_nest.text (m_band[i].at (block), 'x')
              + "<=" + side (2 * i + 1);
    return ISL (set_intersect) (
        m_nest.read_set (m_nest.instance (block, 'x') + ":" + text).copy (),
        m_nest.blocks[block].domain.copy ());
  }

  /* Find the blocks that are matrix products.  Only those with the same depth
     loop as the first are kept.  */
  void
  find_products ()
  {
    m_products.clear ();
    for (size_t block : m_blocks)
      if (std::optional<placed_product> placed
          = place_product (m_nest, block, m_band);
          placed
          && (m_products.empty ()
              || placed->loops[2] == m_products[0].loops[2]))
        if (std::vector<isl::basic_set> pieces
            = isl::pieces_of (m_nest.blocks[block].domain);
            std::all_of (pieces.begin (), pieces.end (), [] (auto &each) {
              return ISL (basic_set_dim) (each, isl_dim_div) == 0;
            }))
          m_products.push_back (*placed);
  }

  void
  note_independent_loops ()
  {
    for (size_t i = 0; i < 2; i++)
      m_made.shape.independent
          |= is_independent (m_nest, m_blocks, m_graph, m_band[i]) << i;
  }

  void
  arrange_for_products ()
  {
    const size_t *loops = m_products[0].loops;
    m_band = { m_band[loops[0]], m_band[loops[1]], m_band[loops[2]] };
    find_products ();
    note_independent_loops ();
    starpu_gcc_band &shape = m_made.shape;
    shape.roles[0] = shape.roles[1] = shape.roles[2] = STARPU_GCC_ROW;
    shape.point_bytes = shape.element_bytes
        = m_products[0].found.product.packed_bytes ();
  }

  starpu_gcc_role
  role_of (size_t block, size_t loop) const
  {
    std::vector<member> others = m_band;
    others.erase (others.begin () + static_cast<ptrdiff_t> (loop));
    std::optional<direction> step
        = direction_of (m_nest, block, m_band[loop], others);
    bool moves = false;
    int near = 0;
    for (const reference &each : m_nest.blocks[block].references)
      {
        moves |= m_band[loop].at (block).any_atom (
            [&] (expr atom) { return mentions (each.place, atom); });
        if (std::optional<int64_t> stride
            = step ? stride_along (each.place, *step) : std::nullopt;
            stride != 0)
          near += stride && std::abs (*stride) <= 2 ? 1 : -1;
      }
    return !moves     ? STARPU_GCC_REPEATING
           : near > 0 ? STARPU_GCC_ROW
                      : STARPU_GCC_PLANE;
  }

  void
  arrange_by_roles ()
  {
    starpu_gcc_band &shape = m_made.shape;
    size_t deepest = *std::max_element (
        m_blocks.begin (), m_blocks.end (), [&] (size_t a, size_t b) {
          return m_nest.blocks[a].depth < m_nest.blocks[b].depth;
        });
    shape.is_deeper
        = rank_of (m_nest, deepest, m_band) < m_nest.blocks[deepest].depth;
    innermost_choice inner
        = choose_innermost (m_nest, m_blocks, m_graph, m_band, {});
    std::vector<std::pair<member, int>> loops;
    for (size_t i = 0; i < m_band.size (); i++)
      loops.emplace_back (m_band[i],
                          i == inner.loop && inner.is_jammed && !shape.is_deeper
                              ? STARPU_GCC_JAMMED
                              : role_of (deepest, i));
    std::stable_partition (loops.begin (), loops.end (), [&] (auto &each) {
      return is_independent (m_nest, m_blocks, m_graph, each.first);
    });
    for (size_t i = 0; i < m_band.size (); i++)
      std::tie (m_band[i], shape.roles[i]) = loops[i];
    note_independent_loops ();

    std::map<expr, size_t> sizes;
    for (size_t block : m_blocks)
      for (const reference &each : m_nest.blocks[block].references)
        if (m_nest.blocks[block].depth == m_nest.blocks[deepest].depth)
          sizes[root_of (each.place)] = each.place->type->size;
    shape.point_bytes = shape.element_bytes = 1;
    for (auto [root, size] : sizes)
      {
        shape.point_bytes += static_cast<int> (std::min<size_t> (size, 256));
        shape.element_bytes
            = std::clamp (static_cast<int> (size), shape.element_bytes, 8);
      }
  }

  /* The map from the instances of BLOCK to their points in the band.  */
  isl::map
  to_band (size_t block) const
  {
    std::string point;
    for (const member &each : m_band)
      point += (point.empty () ? "" : ",") + m_nest.text (each.at (block), 'x');
    isl::map all
        = m_nest.read_map (m_nest.instance (block, 'x') + "->[" + point + "]");
    return ISL (map_intersect_domain) (all.copy (),
                                       m_nest.blocks[block].domain.copy ());
  }

  /* Append the inequalities of PIECE to ROWS, as the runtime wants them.  */
  void
  add_rows (const isl::basic_set &piece,
            std::set<std::vector<int64_t>> &rows) const
  {
    size_t dimensions = ISL (basic_set_dim) (piece, isl_dim_set);
    for (const inequality &each : isl::inequalities_of (piece))
      {
        std::vector<int64_t> row (each.coefficients.begin (),
                                  each.coefficients.begin ()
                                      + static_cast<ptrdiff_t> (dimensions));
        row.resize (dimensions + m_parameters.size ());
        for (size_t i = dimensions; i < each.coefficients.size (); i++)
          if (each.coefficients[i] != 0)
            {
              expr named
                  = m_nest.parameter_named (ISL (basic_set_get_dim_name) (
                      piece, isl_dim_param, i - dimensions));
              row.at (dimensions
                      + (std::find (m_parameters.begin (), m_parameters.end (),
                                    named)
                         - m_parameters.begin ()))
                  = each.coefficients[i];
            }
        row.push_back (each.constant);
        rows.insert (row);
      }
  }

  /* Add polyhedra of some KIND that include POINTS.  */
  void
  describe (const isl::set &points, starpu_gcc_polyhedron_kind kind, int body)
  {
    for (const isl::basic_set &piece : isl::pieces_of (
             ISL (set_coalesce) (ISL (set_remove_divs) (points.copy ()))))
      {
        std::set<std::vector<int64_t>> rows;
        add_rows (piece, rows);
        /* The runtime finds bounds one inequality at a time, and needs
           somewhere to start.  */
        auto depth = static_cast<unsigned> (m_band.size ());
        for (unsigned i = 0; kind != STARPU_GCC_CONFLICT && i < depth; i++)
          {
            isl_basic_set *alone = ISL (basic_set_eliminate) (
                piece.copy (), isl_dim_set, i + 1, depth - i - 1);
            add_rows (ISL (basic_set_remove_divs) (
                          ISL (basic_set_eliminate) (alone, isl_dim_set, 0, i)),
                      rows);
          }
        std::vector<int64_t> &table = m_made.polyhedra;
        table.insert (table.end (),
                      { kind, body, static_cast<int64_t> (rows.size ()) });
        for (const std::vector<int64_t> &row : rows)
          table.insert (table.end (), row.begin (), row.end ());
        if (++m_made.shape.polyhedron_count > STARPU_GCC_BAND_POLYHEDRA)
          throw over_budget ();
      }
  }

  /* The pairs of points of a product in which one uses what the other writes,
     other than as its own total.  */
  isl::set
  conflicts_of (const placed_product &placed) const
  {
    const std::vector<reference> &all = m_nest.blocks[placed.block].references;
    const reference &total
        = *std::find_if (all.begin (), all.end (),
                         [] (const reference &each) { return each.writes; });
    std::string moved = "false";
    for (size_t i = 0; i < 2; i++)
      moved += " or x" + std::to_string (placed.found.coordinates[i]) + "!=y"
               + std::to_string (placed.found.coordinates[i]);
    std::string any = "false";
    for (const reference &each : all)
      if (std::string same = m_nest.same_place (total, each); !same.empty ())
        any += " or (" + same
               + (each.place == total.place ? " and (" + moved + "))" : ")");
    isl::map points = to_band (placed.block);
    isl_map *pairs = ISL (map_apply_range) (
        ISL (map_apply_domain) (
            m_nest.pairs (placed.block, placed.block, any).copy (),
            points.copy ()),
        points.copy ());
    return ISL (set_flatten) (ISL (map_wrap) (pairs));
  }

  /* The number of the body for PLACED.  Products that differ only in their
     domains share one.  */
  int
  body_for (const placed_product &placed)
  {
    std::vector<expr> sides;
    for (size_t i = 0; i < 6; i++)
      sides.push_back (m_made.sides[2 * placed.loops[i / 2] + i % 2]
                       - placed.offsets[i / 2].value ());
    box_product product = placed.found.product;
    auto [known, is_new] = m_bodies.try_emplace (
        { product.place, product.next, sides }, m_made.shape.body_count);
    if (is_new)
      {
        m_made.shape.body_count++;
        m_made.products.emplace_back ([=] (const vector_unit &unit) {
          return product.expand (sides, unit);
        });
      }
    return known->second;
  }

  void
  describe_blocks ()
  {
    for (size_t block : m_blocks)
      {
        isl::set points = ISL (map_range) (to_band (block).copy ());
        auto placed
            = std::find_if (m_products.begin (), m_products.end (),
                            [=] (auto &each) { return each.block == block; });
        if (placed == m_products.end ())
          describe (points, STARPU_GCC_STATEMENT, 0);
        else
          {
            describe (points, STARPU_GCC_PRODUCT, body_for (*placed));
            describe (conflicts_of (*placed), STARPU_GCC_CONFLICT,
                      body_for (*placed));
          }
      }
  }

  model &m_nest;
  const group &m_blocks;
  const dependence_graph &m_graph;
  std::vector<member> m_band;
  /* The nest's parameters, without those for the sides of boxes.  */
  std::vector<expr> m_parameters;
  std::vector<placed_product> m_products;
  std::map<std::tuple<expr, expr, std::vector<expr>>, int> m_bodies;
  tiled_band m_made;
};

}

std::optional<statement>
make_tiles (model &nest, const group &blocks, const dependence_graph &graph,
            std::vector<member> band, bool without_product_too, position where)
{
  if (band.size () < 2)
    return {};
  straighten (nest, blocks, graph, band);
  tiler maker (nest, blocks, graph, std::move (band));
  if (!maker.has_product () && !without_product_too)
    return {};
  return maker.make (where);
}

}
