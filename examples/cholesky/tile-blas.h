/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The four steps of a Cholesky factorisation on column-major tiles of order
   N, as calls to OpenBLAS.  */

#ifndef TILE_BLAS_H
#define TILE_BLAS_H

#include <cblas.h>
#include <stddef.h>

/* LAPACK, which OpenBLAS includes.  Fortran passes a string's length last.  */
void dpotrf_ (const char *triangle, const blasint *n, double *a,
              const blasint *lda, blasint *info, size_t triangle_length);

/* A = L, where L L' = A.  A failure shows in the residual.  */
static inline void
tile_potrf (blasint n, double *a)
{
  blasint info;
  dpotrf_ ("L", &n, a, &n, &info, 1);
}

/* A = A inverse (L').  */
static inline void
tile_trsm (blasint n, const double *l, double *a)
{
  cblas_dtrsm (CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
               n, n, 1, l, n, a, n);
}

/* C = C - A A'.  */
static inline void
tile_syrk (blasint n, const double *a, double *c)
{
  cblas_dsyrk (CblasColMajor, CblasLower, CblasNoTrans, n, n, -1, a, n, 1, c,
               n);
}

/* C = C - A B'.  */
static inline void
tile_gemm (blasint n, const double *a, const double *b, double *c)
{
  cblas_dgemm (CblasColMajor, CblasNoTrans, CblasTrans, n, n, n, -1, a, n, b, n,
               1, c, n);
}

#endif
