/* Running a band of loops tile by tile.
   SPDX-License-Identifier: LGPL-2.1-or-later

   No dependence in a band goes backwards in any dimension.  So a box may be cut
   in two along any of them, if the lower part runs first.  Boxes are cut until
   their data fits the cache, and then until most points are in boxes that hold
   nothing but a matrix product, for which there is a faster body.  */

#ifndef STARPU_GCC_RUNTIME_LOOPS_BAND_H
#define STARPU_GCC_RUNTIME_LOOPS_BAND_H

#include "loops/tile-sizes.h"

namespace starpu_gcc
{

class band_run
{
public:
  band_run (const starpu_gcc_band &band, const int64_t *parameters,
            starpu_gcc_box_body *const *bodies, void *closure);

  /* Shrink BOUNDS towards the statements' points.  The result is false if it
     has none.  */
  bool tighten (box &bounds) const;

  /* Run all the points in BOUNDS, on this thread.  */
  void
  run (const box &bounds) const
  {
    visit (bounds, m_statements);
  }

  /* Its bounds, unless it is empty.  */
  box whole;
  bool is_empty;
  tile_sizes sizes{};

private:
  /* A set of the polyhedra that are statements.  */
  using statement_set = uint64_t;

  statement_set find_present (box &bounds, statement_set among) const;
  unsigned obstacles_to_product (const box &bounds,
                                 statement_set present) const;
  void visit (box bounds, statement_set among) const;
  void cut (box bounds, int dimension, int64_t size,
            statement_set present) const;

  const starpu_gcc_band &m_band;
  starpu_gcc_box_body *const *m_bodies;
  void *m_closure;
  std::vector<polyhedron> m_polyhedra;
  statement_set m_statements = 0;
  statement_set m_products = 0;
};

}

#endif
