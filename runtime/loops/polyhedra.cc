/* Boxes of integer points, and what a polyhedron has of them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/polyhedra.h"

#include <algorithm>

namespace starpu_gcc
{

namespace
{

/* A limit on the rounds of propagation, which could otherwise take one round
   for each point of a box's width.  */
constexpr int most_rounds = 4;

}

polyhedron::polyhedron (const starpu_gcc_band &band, const int64_t *parameters,
                        const int64_t *&next)
    : kind (static_cast<starpu_gcc_polyhedron_kind> (next[0])),
      body (static_cast<int> (next[1])),
      m_dimensions (band.depth * (kind == STARPU_GCC_CONFLICT ? 2 : 1)),
      m_inequalities (next[2])
{
  next += 3;
  for (inequality &each : m_inequalities)
    {
      std::copy_n (next, m_dimensions, each.coefficients);
      next += m_dimensions;
      for (int i = 0; i < band.parameter_count; i++)
        each.constant += __int128{ *next++ } * parameters[i];
      each.constant += *next++;
    }
}

/* Each inequality bounds each of its coordinates, given the bounds on the
   others.  */
bool
polyhedron::propagate (starpu_gcc_interval *sides) const
{
  bool has_changed = true;
  for (int round = 0; has_changed && round < most_rounds; round++)
    {
      has_changed = false;
      for (const inequality &each : m_inequalities)
        {
          __int128 most = each.constant;
          for (int i = 0; i < m_dimensions; i++)
            if (int64_t factor = each.coefficients[i])
              most += __int128{ factor }
                      * (factor > 0 ? sides[i].last : sides[i].first);
          if (most < 0)
            return false;
          for (int i = 0; i < m_dimensions; i++)
            if (int64_t factor = each.coefficients[i], size = std::abs (factor);
                most < __int128{ size } * (sides[i].last - sides[i].first))
              {
                auto slack
                    = static_cast<int64_t> (size == 1 ? most : most / size);
                factor > 0 ? sides[i].first = sides[i].last - slack
                           : sides[i].last = sides[i].first + slack;
                has_changed = true;
              }
        }
    }
  return true;
}

bool
polyhedron::tighten (box &bounds) const
{
  return propagate (bounds.sides);
}

bool
polyhedron::may_have_pair (const box &bounds) const
{
  starpu_gcc_interval both[2 * STARPU_GCC_BAND_DEPTH];
  int depth = m_dimensions / 2;
  std::copy_n (bounds.sides, depth, std::copy_n (bounds.sides, depth, both));
  return propagate (both);
}

unsigned
polyhedron::broken_by (const box &bounds) const
{
  unsigned dimensions = 0;
  for (const inequality &each : m_inequalities)
    {
      __int128 least = each.constant;
      unsigned own = 0;
      for (int i = 0; i < m_dimensions; i++)
        if (int64_t factor = each.coefficients[i])
          {
            least += __int128{ factor }
                     * (factor > 0 ? bounds.sides[i].first
                                   : bounds.sides[i].last);
            own |= 1U << i;
          }
      dimensions |= least < 0 ? own : 0;
    }
  return dimensions;
}

}
