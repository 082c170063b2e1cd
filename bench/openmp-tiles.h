/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cholesky's steps as OpenMP tasks.  The file that includes this has declared
   tile_potrf and its kin.  A tile's first element stands for it all.  */

#ifndef BENCH_OPENMP_TILES_H
#define BENCH_OPENMP_TILES_H

static void
potrf (int n, double *a)
{
#pragma omp task depend(inout : a[0])
  tile_potrf (n, a);
}

static void
trsm (int n, const double *l, double *a)
{
#pragma omp task depend(in : l[0]) depend(inout : a[0])
  tile_trsm (n, l, a);
}

static void
syrk (int n, const double *a, double *c)
{
#pragma omp task depend(in : a[0]) depend(inout : c[0])
  tile_syrk (n, a, c);
}

static void
gemm (int n, const double *a, const double *b, double *c)
{
#pragma omp task depend(in : a[0], b[0]) depend(inout : c[0])
  tile_gemm (n, a, b, c);
}

#endif
