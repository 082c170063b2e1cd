/* Loops that run a model's blocks in a given order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_SCANNING_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_SCANNING_H

#include "kernels/polyhedral/ordering.h"

namespace starpu_gcc::ir::polyhedral
{

/* Loops that run in ORDER the instances that are in DOMAINS, given that KNOWN
   holds of the parameters.  Their statements are at WHERE.  */
statements scan (const model &nest, const loop_order &order,
                 const std::map<size_t, isl::set> &domains,
                 const isl::set &known, position where);

}

#endif
