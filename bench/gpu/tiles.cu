/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The two updates of a Cholesky factorisation, on column-major tiles of order
   N.  They stand in for cuBLAS, which a machine may lack.  */

#include "tiles.h"

/* C = C - A B'.  A block takes a square of C, and brings the rows of A and B
   that it needs into shared memory, a few columns at a time.  */
static __device__ void
subtract_product (int n, const double *a, const double *b, double *c)
{
  constexpr int side = BLOCK_SIDE * THREAD_SIDE;
  __shared__ double from_a[BLOCK_SIDE][side], from_b[BLOCK_SIDE][side];
  int x = threadIdx.x, y = threadIdx.y;
  int top = blockIdx.x * side, left = blockIdx.y * side;
  double sums[THREAD_SIDE][THREAD_SIDE] = {};

  for (int first = 0; first < n; first += BLOCK_SIDE)
    {
      size_t column = (size_t)(first + y) * n;
      for (int i = x; i < side; i += BLOCK_SIDE)
        {
          bool inside = first + y < n;
          from_a[y][i] = inside && top + i < n ? a[column + top + i] : 0;
          from_b[y][i] = inside && left + i < n ? b[column + left + i] : 0;
        }
      __syncthreads ();
      for (int k = 0; k < BLOCK_SIDE; k++)
        for (int j = 0; j < THREAD_SIDE; j++)
          for (int i = 0; i < THREAD_SIDE; i++)
            sums[j][i] += from_a[k][i * BLOCK_SIDE + x]
                          * from_b[k][j * BLOCK_SIDE + y];
      __syncthreads ();
    }

  for (int j = 0; j < THREAD_SIDE; j++)
    for (int i = 0; i < THREAD_SIDE; i++)
      {
        int row = top + i * BLOCK_SIDE + x, column = left + j * BLOCK_SIDE + y;
        if (row < n && column < n)
          c[(size_t)column * n + row] -= sums[j][i];
      }
}

/* This updates C's upper triangle too, which nothing reads.  */
extern "C" __global__ void
syrk_kernel (int n, const double *a, double *c)
{
  subtract_product (n, a, a, c);
}

extern "C" __global__ void
gemm_kernel (int n, const double *a, const double *b, double *c)
{
  subtract_product (n, a, b, c);
}
