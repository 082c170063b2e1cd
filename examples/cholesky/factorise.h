/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tasks of a tiled Cholesky factorisation, and the loops that call
   them.  */

#ifndef FACTORISE_H
#define FACTORISE_H

#include "matrix.h"
#include "tile-blas.h"

__attribute__ ((task)) static void
potrf (int n, double a[n * n])
{
  tile_potrf (n, a);
}

__attribute__ ((task)) static void
trsm (int n, const double l[n * n], double a[n * n])
{
  tile_trsm (n, l, a);
}

__attribute__ ((task)) static void
syrk (int n, const double a[n * n], double c[n * n])
{
  tile_syrk (n, a, c);
}

__attribute__ ((task)) static void
gemm (int n, const double a[n * n], const double b[n * n], double c[n * n])
{
  tile_gemm (n, a, b, c);
}

static void
factorise (const struct matrix *a)
{
  int n = a->tile_order;

  for (int k = 0; k < a->tiles; k++)
    {
      potrf (n, tile (a, k, k));
      for (int i = k + 1; i < a->tiles; i++)
        trsm (n, tile (a, k, k), tile (a, i, k));
      for (int i = k + 1; i < a->tiles; i++)
        {
          syrk (n, tile (a, i, k), tile (a, i, i));
          for (int j = k + 1; j < i; j++)
            gemm (n, tile (a, i, k), tile (a, j, k), tile (a, i, j));
        }
    }
}

#endif
