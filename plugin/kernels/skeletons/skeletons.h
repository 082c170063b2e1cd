/* Turning nests into launches.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_SKELETONS_H
#define STARPU_GCC_KERNELS_SKELETONS_SKELETONS_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* Replace each nest in BODY by what the host does to run it on DEVICE.  */
void apply_skeletons (statements &body, const machine &device,
                      const liveness &after = {}, bool in_loop = false);

/* What the host does for the statement NEST.  */
statements expand_nest (statement nest, const machine &device);

/* The code around and inside a kernel, as the parts of a skeleton add to it. */
struct expansion
{
  const machine &device;
  statement nest;
  grid shape{};

  /* On the host, before and after the launch.  */
  statements before{};
  statements after{};
  /* In the kernel, before and after the nest.  */
  statements prologue{};
  statements epilogue{};
  /* The variables that a work-item accumulates its shares of scalars in.  */
  std::map<expr, accumulation> accumulators{};
};

/* Each work-item accumulates the scalar REDUCTIONS on its own.  Groups, and
   then a second kernel, combine those in a fixed order.  */
void reduce_scalars (expansion &code, const std::vector<reduction> &reductions);

/* Accumulate PART into PLACE.  */
statement merge_part (accumulation kind, expr place, expr part);

/* How the updates of arrays are kept from colliding.  */
enum class array_method
{
  /* Each work-item has copies, which a second kernel combines in order.  */
  own_copies,
  /* Each group has copies in its shared memory, and updates them atomically. */
  group_copies,
  atomics
};

void reduce_array (expansion &code, const reduction &array,
                   array_method method);

/* The size in bytes of an element of ARRAY, and of the whole array.  */
int64_t element_bytes (const reduction &array);
expr array_bytes (const reduction &array, const machine &device);

/* A group's copy of one array has at most this many bytes.  */
constexpr int64_t group_copy_limit = 16384;

/* A nest with no reduction, for BODY on each COUNTER below COUNT.  */
statement simple_nest (expr counter, expr count, statements body,
                       position where);

}

#endif
