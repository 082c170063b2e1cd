/* Boxes of integer points, and what a polyhedron has of them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_POLYHEDRA_H
#define STARPU_GCC_RUNTIME_LOOPS_POLYHEDRA_H

#include <starpu-gcc-abi.h>

#include <vector>

namespace starpu_gcc
{

/* Both ends are included.  Unused dimensions are from 0 to 0.  */
struct box
{
  starpu_gcc_interval sides[STARPU_GCC_BAND_DEPTH];

  int64_t
  extent (int dimension) const
  {
    return sides[dimension].last - sides[dimension].first + 1;
  }
};

/* The points that satisfy some inequalities, with the parameters of one run of
   a band filled in.  Those of a conflict are pairs of points.  */
class polyhedron
{
public:
  /* Read one from a BAND's table at NEXT, which moves on.  */
  polyhedron (const starpu_gcc_band &band, const int64_t *parameters,
              const int64_t *&next);

  /* Shrink BOUNDS towards the points that are in it.  The result is false only
     if there is none.  */
  bool tighten (box &bounds) const;
  /* For a conflict: whether both points of a pair may be in BOUNDS.  */
  bool may_have_pair (const box &bounds) const;
  /* The dimensions of the inequalities that some point of BOUNDS breaks, as a
     mask.  */
  unsigned broken_by (const box &bounds) const;

  starpu_gcc_polyhedron_kind kind;
  /* Which of the band's bodies can run the product that it belongs to.  */
  int body;

private:
  /* The constraint that CONSTANT, plus each coordinate times its coefficient,
     is at least 0.  */
  struct inequality
  {
    int64_t coefficients[2 * STARPU_GCC_BAND_DEPTH];
    __int128 constant;
  };

  bool propagate (starpu_gcc_interval *sides) const;

  int m_dimensions;
  std::vector<inequality> m_inequalities;
};

}

#endif
