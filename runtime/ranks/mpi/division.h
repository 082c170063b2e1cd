/* Dividing cores or GPUs among the ranks that can use them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MPI_DIVISION_H
#define STARPU_GCC_RUNTIME_MPI_DIVISION_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace starpu_gcc
{

/* Cores or GPUs, by ids that mean the same on every rank of a machine.
   Neighbours in the list are neighbours in the machine.  */
using resources = std::vector<uint64_t>;

struct portion
{
  resources ids;
  /* True if there were too few, so that another rank may have these too.  */
  bool is_shared = false;
};

/* The portion of rank OWN, where each rank can use what USABLE has at its
   index.  It is empty only if that rank can use nothing.  */
portion divide (const std::vector<resources> &usable, size_t own);

}

#endif
