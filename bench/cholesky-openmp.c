/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The algorithm of examples/cholesky, as OpenMP tasks.  */

#include "../examples/cholesky/tile-blas.h"
#include "openmp-tiles.h"

#include "cholesky-graph.h"

static void
factorise (const struct matrix *a)
{
#pragma omp parallel
#pragma omp single
  submit_cholesky (a);
}

int
main (int argc, char **argv)
{
  /* Create the threads outside the timing.  */
#pragma omp parallel
  {
#pragma omp barrier
  }
  return time_and_check (factorise, argc, argv);
}
