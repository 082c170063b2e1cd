/* Sharing a machine's cores and devices among the ranks that run on it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MPI_SHARING_H
#define STARPU_GCC_RUNTIME_MPI_SHARING_H

#include "ranks/network.h"

#include <mpi.h>

namespace starpu_gcc
{

/* MACHINE has the ranks of one machine, which all call these together.  */

/* Keep the main thread and this one, and so those that they start, to this
   rank's cores.  The result is how many it has, or 0 if StarPU's workers have
   been placed in another way.  */
int share_cores (MPI_Comm machine);

/* StarPU's variables for a rank that has that many CORES, and a use for the
   kinds of device in the mask DEVICES.  */
worker_variables share_devices (MPI_Comm machine, int cores, uint32_t devices,
                                site where);

}

#endif
