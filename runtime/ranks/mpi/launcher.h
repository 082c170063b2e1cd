/* What mpirun, or another launcher, has done for this process.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MPI_LAUNCHER_H
#define STARPU_GCC_RUNTIME_MPI_LAUNCHER_H

#include "base/error.h"

#include <cstddef>

namespace starpu_gcc
{

/* Unless it is told otherwise, Open MPI's mpirun binds a rank to one core or
   one socket, which suits programs that have one thread.  Tell whether it has
   done that to this process, which may run on that many CORES.  MPI must be
   running.  */
bool has_default_binding (size_t cores);

/* Wait, for half a second at most, until the launcher has read what this
   process has written.  MPICH's drops the rest when a job is aborted.  */
void let_launcher_read_output ();

/* MPI says that this process is the only rank.  Fail if the launcher has
   started several, which would each run the whole program alone.  */
void check_launched_alone (site where);

}

#endif
