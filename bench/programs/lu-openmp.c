/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The LU example with OpenMP's tasks.  The first element of a block of
   columns stands for all of it.  */

#include "../../examples/lu/system.h"

static void
factorise (int n, double *a, int lda, int *pivots, int block)
{
#pragma omp parallel
#pragma omp single
  for (int k = 0; k < n; k += block)
    {
      int width = smaller (block, n - k);
#pragma omp task depend(inout : a[(size_t)k * lda])
      factorise_panel (n, a, lda, pivots, k, width);
      for (int j = k + width; j < n; j += block)
#pragma omp task depend(in                                                     \
                        : a[(size_t)k * lda]) depend(inout                     \
                                                     : a[(size_t)j * lda])
        update (n, a, lda, pivots, k, width, j, smaller (block, n - j));
    }
}
