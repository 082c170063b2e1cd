/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the two Cholesky factorisations on CPUs and a GPU share.  */

#ifndef BENCH_GPU_CHOLESKY_H
#define BENCH_GPU_CHOLESKY_H

#include "../../examples/cholesky/matrix.h"
#include "device.h"
#include "tiles.h"

#include <starpu.h>

/* Only the GPU's worker changes this.  */
static int calls_on_gpu __attribute__ ((untracked));

/* Like time_and_check, but the matrix is pinned before the clock starts, as an
   expert's would be.  StarPU must be running.  */
static int
time_and_check_pinned (void (*factorise) (const struct matrix *), int argc,
                       char **argv)
{
  struct matrix a = allocate_matrix (argc, argv);
  size_t bytes = sizeof (double) * (tile (&a, a.tiles, 0) - a.elements);
  cuda_must (cudaHostRegister (a.elements, bytes, cudaHostRegisterPortable));
  int status = time_and_check_in (&a, factorise);
  printf ("%d calls on the GPU\n", calls_on_gpu);
  cuda_must (cudaHostUnregister (a.elements));
  free (a.elements);
  return status;
}

#endif
