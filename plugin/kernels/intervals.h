/* Bounds on the values that an expression takes in loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_INTERVALS_H
#define STARPU_GCC_KERNELS_INTERVALS_H

#include "kernels/effects.h"

#include <optional>

namespace starpu_gcc::ir
{

/* Both ends are 64-bit expressions, and are included.  */
struct interval
{
  expr low;
  expr high;
};

/* Bounds on the integer E inside LOOPS, in terms that do not have their
   counters.  Nothing else that VARYING changes may matter.  */
std::optional<interval> bounds (expr e,
                                const std::vector<const statement *> &loops,
                                const effects &varying);

}

#endif
