/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <mpi.h>
#include <starpu-gcc.h>
#include <stdio.h>

int
main (void)
{
#pragma starpu initialize distributed
  int size;
  MPI_Comm_size (MPI_COMM_WORLD, &size);
  if (starpu_gcc_rank () == 0)
    printf ("%d of %d ranks\n", starpu_gcc_ranks (), size);
  return 0;
}
