/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tasks of examples/cholesky, written by hand for StarPU.  */

#ifndef BENCH_CHOLESKY_CODELETS_H
#define BENCH_CHOLESKY_CODELETS_H

#include "../examples/cholesky/tile-blas.h"
#include "by-hand.h"

static int tile_order;

static void
potrf (void **tiles, void *values)
{
  (void)values;
  tile_potrf (tile_order, vector_of (tiles[0]));
}

static void
trsm (void **tiles, void *values)
{
  (void)values;
  tile_trsm (tile_order, vector_of (tiles[0]), vector_of (tiles[1]));
}

static void
syrk (void **tiles, void *values)
{
  (void)values;
  tile_syrk (tile_order, vector_of (tiles[0]), vector_of (tiles[1]));
}

static void
gemm (void **tiles, void *values)
{
  (void)values;
  tile_gemm (tile_order, vector_of (tiles[0]), vector_of (tiles[1]),
             vector_of (tiles[2]));
}

static struct starpu_codelet potrf_codelet
    = { .cpu_funcs = { potrf }, .nbuffers = 1, .modes = { STARPU_RW } };
static struct starpu_codelet trsm_codelet = {
  .cpu_funcs = { trsm }, .nbuffers = 2, .modes = { STARPU_R, STARPU_RW }
};
static struct starpu_codelet syrk_codelet = {
  .cpu_funcs = { syrk }, .nbuffers = 2, .modes = { STARPU_R, STARPU_RW }
};
static struct starpu_codelet gemm_codelet
    = { .cpu_funcs = { gemm },
        .nbuffers = 3,
        .modes = { STARPU_R, STARPU_R, STARPU_RW } };

#endif
