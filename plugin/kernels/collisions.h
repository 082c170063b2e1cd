/* Whether two accesses in a loop may touch the same place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_COLLISIONS_H
#define STARPU_GCC_KERNELS_COLLISIONS_H

#include "kernels/constraints.h"

namespace starpu_gcc::ir
{

enum class collision
{
  none,
  possible,
  certain
};

class collision_tester
{
public:
  /* For accesses in LOOP, which is inside AROUND.  */
  collision_tester (const statement &loop, const frames &around);

  /* Whether SECOND may touch what FIRST did in an earlier iteration.  */
  collision across_iterations (const access &first, const access &second);

  /* Whether FIRST and SECOND may touch the same place in any iterations.  */
  collision at_all (const access &first, const access &second);

  /* Whether each place that READ reads has been set in the same iteration by
     one of WRITES.  All are from one list of accesses.  */
  bool is_covered (const access &read,
                   const std::vector<const access *> &writes) const;

  const effects &
  varying () const
  {
    return m_varying;
  }

  /* The assumptions on which the answers of collision::none have relied.  */
  assumptions assumed;

private:
  collision test (const access &first, const access &second, bool ordered);

  const statement &m_loop;
  const frames &m_around;
  effects m_varying;
};

}

#endif
