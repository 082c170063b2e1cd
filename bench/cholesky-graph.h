/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The loops of examples/cholesky.  The file that includes this has defined
   potrf, trsm, syrk and gemm, each of which submits a task in its own way.  */

#ifndef BENCH_CHOLESKY_GRAPH_H
#define BENCH_CHOLESKY_GRAPH_H

#include "../examples/cholesky/matrix.h"

static void
submit_cholesky (const struct matrix *a)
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
