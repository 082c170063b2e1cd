/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Cholesky factorisation of ../cholesky on any number of ranks.  Each has
   addresses for the whole matrix, but touches only the tiles that it owns and
   those that it is sent.

   Usage: [mpirun -n RANKS] distributed-cholesky [ORDER [TILE-ORDER]]  */

#include "../cholesky/factorise.h"
#include "spread-matrix.h"

#include <starpu-gcc.h>

__attribute__ ((task)) static void
fill (int order, int n, int row, int column,
      __attribute__ ((output)) double a[n * n])
{
  fill_tile (order, n, row, column, a);
}

/* It writes only a reduction, so it runs where A is.  */
__attribute__ ((task)) static void
gemv (int n, int transposed, const double a[n * n], const double x[n],
      __attribute__ ((reduction ("+"))) double y[n])
{
  tile_gemv (n, transposed, a, x, y);
}

static void
multiply (const struct matrix *a, int transposed, const double *x, double *y)
{
  int n = a->tile_order;

  for (int i = 0; i < a->tiles; i++)
    for (int j = 0; j <= i; j++)
      gemv (n, transposed, tile (a, i, j), &x[(transposed ? i : j) * n],
            &y[(transposed ? j : i) * n]);
}

/* Reading a clock waits for this rank alone, and others may still be at work on
   their tiles.  But the last tile depends on every call.  */
static void
factorise_on_all_ranks (const struct matrix *a)
{
  factorise (a);
#pragma starpu acquire tile(a, a->tiles - 1, a->tiles - 1), read
#pragma starpu release tile(a, a->tiles - 1, a->tiles - 1)
}

int
main (int argc, char **argv)
{
  struct matrix a = allocate_matrix (argc, argv);
  int n = a.tile_order;

#pragma starpu initialize distributed
  for (int i = 0; i < a.tiles; i++)
    for (int j = 0; j <= i; j++)
      {
#pragma starpu register tile(&a, i, j), (n * n),                               \
    owner(tile_owner(i, j, starpu_gcc_ranks()))
        fill (order_of (&a), n, i, j, tile (&a, i, j));
      }

  int status = time_and_check_spread (&a, starpu_gcc_rank (),
                                      factorise_on_all_ranks, multiply);

  /* Without `discard', every rank would be sent every tile.  */
  for (int i = 0; i < a.tiles; i++)
    for (int j = 0; j <= i; j++)
      {
#pragma starpu unregister tile(&a, i, j), discard
      }
  free (a.elements);
  return status;
}
