/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The steps of an LU factorisation with partial pivoting, in place.  A is a
   matrix of order N, stored by columns that are LDA apart.  The panel is its
   WIDTH columns from K on, below row K.  Nothing says which part of A a step
   uses: that is inferred from its calls of LAPACK and BLAS.  */

#ifndef EXAMPLES_LU_STEPS_H
#define EXAMPLES_LU_STEPS_H

#include <cblas.h>
#include <stddef.h>

void dgetrf_ (const int *m, const int *n, double *a, const int *lda,
              int *pivots, int *info);

/* Exchange each of the first WIDTH rows of A with the one that PIVOTS names,
   counting from 1.  A has so many ROWS and COLUMNS.  */
static inline void
exchange_rows (int rows, int columns, double *a, size_t lda, int width,
               const int *pivots)
{
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < width; i++)
      {
        int other = pivots[i] - 1;
        if (other > i && other < rows)
          {
            double kept = a[j * lda + i];
            a[j * lda + i] = a[j * lda + other];
            a[j * lda + other] = kept;
          }
      }
}

__attribute__ ((task)) static void
factorise_panel (int n, double *a, int lda, int *pivots, int k, int width)
{
  int rows = n - k;
  int info;
  dgetrf_ (&rows, &width, a + (size_t)k * lda + k, &lda, pivots + k, &info);
}

/* Apply the panel to so many COLUMNS from J on, which are to its right.  */
__attribute__ ((task)) static void
update (int n, double *a, int lda, const int *pivots, int k, int width, int j,
        int columns)
{
  const double *panel = a + (size_t)k * lda + k;
  double *top = a + (size_t)j * lda + k;
  exchange_rows (n - k, columns, top, lda, width, pivots + k);
  cblas_dtrsm (CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit,
               width, columns, 1, panel, lda, top, lda);
  cblas_dgemm (CblasColMajor, CblasNoTrans, CblasNoTrans, n - k - width,
               columns, width, -1, panel + width, lda, top, lda, 1, top + width,
               lda);
}

#endif
