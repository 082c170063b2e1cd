/* SPDX-License-Identifier: GPL-3.0-or-later */

/* LU factorisation of one matrix with a leading dimension.  The only
   additions to the sequential program are the two attributes in steps.h.

   Usage: lu [ORDER [BLOCK]]  */

#include "system.h"

static void
factorise (int n, double *a, int lda, int *pivots, int block)
{
  for (int k = 0; k < n; k += block)
    {
      int width = smaller (block, n - k);
      factorise_panel (n, a, lda, pivots, k, width);
      for (int j = k + width; j < n; j += block)
        update (n, a, lda, pivots, k, width, j, smaller (block, n - j));
    }
}
