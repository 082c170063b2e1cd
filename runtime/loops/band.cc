/* Running a band of loops tile by tile.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/band.h"

#include <algorithm>

namespace starpu_gcc
{

namespace
{

/* A bound beyond that of any loop that could finish.  */
constexpr int64_t far = int64_t{ 1 } << 60;
/* A product that is thinner than this gains nothing from being packed.  */
constexpr int64_t thinnest_product = 4;

}

band_run::band_run (const starpu_gcc_band &band, const int64_t *parameters,
                    starpu_gcc_box_body *const *bodies, void *closure)
    : whole{}, m_band (band), m_bodies (bodies), m_closure (closure)
{
  const int64_t *next = band.polyhedra;
  m_polyhedra.reserve (band.polyhedron_count);
  for (int i = 0; i < band.polyhedron_count; i++)
    if (auto kind = m_polyhedra.emplace_back (band, parameters, next).kind;
        kind != STARPU_GCC_CONFLICT)
      {
        m_statements |= statement_set{ 1 } << i;
        m_products |= statement_set{ kind == STARPU_GCC_PRODUCT } << i;
      }
  std::fill_n (whole.sides, band.depth, starpu_gcc_interval{ -far, far });
  is_empty = !tighten (whole);
}

/* Those of the statements AMONG that may have points in BOUNDS, which shrinks
   to hold just those.  */
band_run::statement_set
band_run::find_present (box &bounds, statement_set among) const
{
  statement_set present = 0;
  box hull = bounds;
  for (; among != 0; among &= among - 1)
    if (box own = bounds; m_polyhedra[__builtin_ctzll (among)].tighten (own))
      {
        for (int i = 0; i < m_band.depth; i++)
          hull.sides[i]
              = present == 0
                    ? own.sides[i]
                    : starpu_gcc_interval{
                        std::min (hull.sides[i].first, own.sides[i].first),
                        std::max (hull.sides[i].last, own.sides[i].last)
                      };
        present |= among & -among;
      }
  bounds = hull;
  return present;
}

bool
band_run::tighten (box &bounds) const
{
  return find_present (bounds, m_statements) != 0;
}

/* The dimensions along which BOUNDS should be cut, for its parts to be pure
   products.  The result is 0 only if it is one already.  */
unsigned
band_run::obstacles_to_product (const box &bounds, statement_set present) const
{
  unsigned all = (1U << m_band.depth) - 1;
  unsigned dimensions = 0;
  for (statement_set left = present & m_products; left != 0; left &= left - 1)
    dimensions |= m_polyhedra[__builtin_ctzll (left)].broken_by (bounds);
  if (dimensions != 0)
    return dimensions;
  if ((present & (present - 1)) != 0)
    return all;
  int body = m_polyhedra[__builtin_ctzll (present)].body;
  for (const polyhedron &each : m_polyhedra)
    if (each.kind == STARPU_GCC_CONFLICT && each.body == body
        && each.may_have_pair (bounds))
      return all;
  return 0;
}

void
band_run::cut (box bounds, int dimension, int64_t size,
               statement_set present) const
{
  starpu_gcc_interval &side = bounds.sides[dimension];
  for (int64_t last = side.last; side.first <= last; side.first = side.last + 1)
    {
      side.last = std::min (side.first + size - 1, last);
      visit (bounds, present);
    }
}

void
band_run::visit (box bounds, statement_set among) const
{
  statement_set present = find_present (bounds, among);
  if (present == 0)
    return;
  for (int i = 0; i < m_band.depth; i++)
    if (bounds.extent (i) > sizes.leaf[i]
        && !((present & m_products) != 0 && i == 2))
      return cut (bounds, i, sizes.leaf[i], present);
  if ((present & m_products) == 0
      || std::min ({ bounds.extent (0), bounds.extent (1), bounds.extent (2) })
             < std::min (thinnest_product, sizes.finest))
    return m_bodies[0](m_closure, bounds.sides);

  unsigned obstacles = obstacles_to_product (bounds, present);
  if (obstacles == 0)
    {
      int64_t parts = (bounds.extent (2) - 1) / sizes.leaf[2] + 1;
      return parts > 1
                 ? cut (bounds, 2, (bounds.extent (2) - 1) / parts + 1, present)
                 : m_bodies[m_polyhedra[__builtin_ctzll (present)].body](
                     m_closure, bounds.sides);
    }

  int longest = __builtin_ctz (obstacles);
  for (int i = longest + 1; i < m_band.depth; i++)
    if ((obstacles >> i & 1) != 0
        && bounds.extent (i) > bounds.extent (longest))
      longest = i;
  if (bounds.extent (longest) <= sizes.finest)
    return m_bodies[0](m_closure, bounds.sides);

  /* Cut at a multiple of sizes.finest.  Cuts in different dimensions then meet
     on the diagonal, and leave whole register blocks.  */
  starpu_gcc_interval side = bounds.sides[longest];
  int64_t middle = (side.first + bounds.extent (longest) / 2 + sizes.finest / 2)
                   & -sizes.finest;
  middle = std::clamp (middle, side.first + 1, side.last);
  bounds.sides[longest] = { side.first, middle - 1 };
  visit (bounds, present);
  bounds.sides[longest] = { middle, side.last };
  visit (bounds, present);
}

}
