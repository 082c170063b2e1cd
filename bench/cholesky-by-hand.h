/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The loops of examples/cholesky, written by hand for StarPU.  */

#ifndef BENCH_CHOLESKY_BY_HAND_H
#define BENCH_CHOLESKY_BY_HAND_H

#include "../examples/cholesky/matrix.h"
#include "cholesky-codelets.h"

static void
submit (int tiles, starpu_data_handle_t a[tiles][tiles])
{
  for (int k = 0; k < tiles; k++)
    {
      must (starpu_task_insert (&potrf_codelet, STARPU_RW, a[k][k], 0));
      for (int i = k + 1; i < tiles; i++)
        must (starpu_task_insert (&trsm_codelet, STARPU_R, a[k][k], STARPU_RW,
                                  a[i][k], 0));
      for (int i = k + 1; i < tiles; i++)
        {
          must (starpu_task_insert (&syrk_codelet, STARPU_R, a[i][k], STARPU_RW,
                                    a[i][i], 0));
          for (int j = k + 1; j < i; j++)
            must (starpu_task_insert (&gemm_codelet, STARPU_R, a[i][k],
                                      STARPU_R, a[j][k], STARPU_RW, a[i][j],
                                      0));
        }
    }
}

static void
factorise (const struct matrix *a)
{
  starpu_data_handle_t handles[a->tiles][a->tiles];

  tile_order = a->tile_order;
  for (int i = 0; i < a->tiles; i++)
    for (int j = 0; j <= i; j++)
      starpu_vector_data_register (&handles[i][j], STARPU_MAIN_RAM,
                                   (uintptr_t)tile (a, i, j),
                                   tile_order * tile_order, sizeof (double));
  submit (a->tiles, handles);
  must (starpu_task_wait_for_all ());
  for (int i = 0; i < a->tiles; i++)
    for (int j = 0; j <= i; j++)
      starpu_data_unregister (handles[i][j]);
}

#endif
