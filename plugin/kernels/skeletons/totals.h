/* Combining a value over the work-items of a team, on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_TOTALS_H
#define STARPU_GCC_KERNELS_SKELETONS_TOTALS_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* Consecutive work-items that work together: a whole group, or else a warp or
   a part of one.  */
struct team
{
  /* A power of two.  */
  expr size = number (gpu_group_size);

  bool
  is_whole_group () const
  {
    return is_constant (size, gpu_group_size);
  }

  /* This work-item's number in its team.  */
  expr member () const;
};

/* Code that gives the variable OWN of each member of WORKERS the total of them
   all, in a fixed order.  Every work-item of the group must run it.  */
statement total_in_team (accumulation kind, expr own, const team &workers);

}

#endif
