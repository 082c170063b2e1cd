/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The problem of examples/cholesky as one tile, for OpenBLAS's own threads.
   Usage: cholesky-dpotrf ORDER  */

#include "../examples/cholesky/matrix.h"
#include "../examples/cholesky/tile-blas.h"

#include <stdio.h>
#include <stdlib.h>

static int threads;

static void
factorise (const struct matrix *a)
{
  /* time_and_check has turned them off.  */
  openblas_set_num_threads (threads);
  tile_potrf (a->tile_order, a->elements);
}

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      fprintf (stderr, "Usage: %s ORDER\n", argv[0]);
      return EXIT_FAILURE;
    }
  threads = openblas_get_num_threads ();
  char *one_tile[] = { argv[0], argv[1], argv[1], NULL };
  return time_and_check (factorise, 3, one_tile);
}
