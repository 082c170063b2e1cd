/* Sharing a machine's cores and devices among the ranks that run on it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MPI_SHARING_H
#define STARPU_GCC_RUNTIME_MPI_SHARING_H

#include "ranks/network.h"

#include <mpi.h>

namespace starpu_gcc
{

/* Keep this thread, and those that it starts, to this rank's cores, and give
   PLACE the variables for its workers.  All ranks of JOB call this.  */
void share_machine (MPI_Comm job, job_place &place);

}

#endif
