/* Rescheduling loop nests with isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_OPTIMIZER_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_OPTIMIZER_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir::polyhedral
{

/* What may run in place of a loop.  */
struct rescheduled
{
  /* It is right only if this holds.  */
  expr assumed;
  statements code;
  /* The loops of the source that have been given another order, and in a few
     words how.  */
  std::map<uint64_t, std::string> changes;
};

/* Give the scheduler a new budget, for one task and one kind of device.  */
void begin_rescheduling ();

/* For native code: LOOP with tiles for its products and, unless it IS_PARALLEL
   as it stands, for its other bands; or nothing, if it has none.  Its other
   statements stay in copies of its loops.  LENGTHS are the buffers'.  */
std::optional<rescheduled> tile (const statement &loop,
                                 const surroundings &outside, bool is_parallel,
                                 const expr_map &lengths);

/* For devices: the sequential LOOP, in an order that has one sequential loop
   outside its parallel ones; or nothing, if it has that already or cannot have
   it.  */
std::optional<rescheduled> skew_for_device (const statement &loop,
                                            const surroundings &outside,
                                            const expr_map &lengths);

/* The most loops that LIST has inside each other, without short ones.  */
size_t nesting_depth (const statements &list);

}

#endif
