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
  /* The new code is correct only if this condition holds.  */
  expr assumed;
  statements code;
  /* The loops of the source that have been given another order, by their
     locations, each with a short description of the change.  */
  std::map<uint64_t, std::string> changes;
};

/* Give the scheduler a new budget, for one task and one kind of device.  */
void begin_rescheduling ();

/* Tile LOOP for native code.  Its matrix products are tiled, and so are its
   other bands unless IS_PARALLEL says that it is parallel already.  Its
   remaining statements stay in copies of its loops.  The result is nothing if
   there is nothing to tile.  LENGTHS has each buffer's length.  */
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
