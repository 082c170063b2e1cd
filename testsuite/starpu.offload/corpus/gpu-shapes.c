/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Nests that a GPU runs in its own ways, at the sizes where those change.
   Only for GPUs.  */

#include "../aux/compare.h"

/* Its sums keep their order, through each stage and size of tile.  */
OFFLOAD void
product (int n, int m, int p, const float a[n][p], const float b[p][m],
         float c[n][m])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        c[i][j] += a[i][k] * b[k][j];
}

/* Four operands of doubles fit in shared memory only as shallow tiles.  */
OFFLOAD void
two_products (int n, int p, const double a[n][p], const double b[n][p],
              double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
}

/* The inner loop is cut into pieces.  The stores around it happen once.  */
OFFLOAD void
column_totals (int n, int m, const float a[n][m], float sum[m], int positive[m])
{
  for (int j = 0; j < m; j++)
    {
      int count = j;
      sum[j] *= 2;
      for (int i = n - 1; i >= j; i -= 2)
        {
          sum[j] += a[i][j];
          count += a[i][j] > 0;
        }
      positive[j] += count;
    }
}

/* Work-items must not share these inner loops.  The first needs what is stored
   before it, the second fills an array that is read after it, and each
   work-item would add the third one's total to `rows'.  */
OFFLOAD void
whole_loops (int m, const unsigned a[70][m], unsigned scale[m],
             unsigned result[m + 3])
{
  for (int j = 0; j < m; j++)
    {
      scale[j] += 3;
      for (int i = 0; i < 70; i++)
        result[j] += a[i][j] * scale[j];
    }
  for (int j = m - 1; j > 0; j--)
    {
      unsigned seen[70] = { 0 };
      unsigned total = 0;
      for (int i = 0; i < 70; i++)
        {
          seen[i] = a[i][j];
          total += a[i][j];
        }
      scale[j] = seen[total % 70];
    }
  unsigned rows[3] = { 1, 2, 3 };
  for (int i = 0; i < m % 4; i++)
    for (int j = 0; j < m; j++)
      rows[i] += a[i][j];
  memcpy (result + m, rows, sizeof rows);
}

/* Each row has a warp, or a part of one.  */
OFFLOAD void
sparse_rows (int n, int stored, const int start[n + 1], const int column[stored],
             const float value[stored], const float x[1000], float y[n],
             short last[n])
{
  for (int row = 0; row < n; row++) // parallel
    {
      short most = -1;
      for (int k = start[row]; k < start[row + 1]; k++)
        {
          y[row] += value[k] * x[column[k]];
          short seen = column[k];
          if (seen > most)
            most = seen;
        }
      if (most >= 0)
        last[row] = most;
    }
}

/* CUDA's own atomic sum would lose the floats that UNIT makes subnormal.  */
OFFLOAD void
scatter (int n, float unit, const int bin[n], const float weight[n],
         float single[5000], double twice[7])
{
  for (int i = 0; i < 5000; i++)
    single[i] *= unit;
  for (int i = 0; i < n; i++) // histogram
    {
      single[bin[i] * 5] += weight[i] * unit;
      twice[bin[i] % 7] -= weight[i];
    }
}

/* On a GPU the large array is in the device's memory, and not in each
   work-item's own.  */
OFFLOAD void
large_private (int n, const int key[n], int result[n], int count[4])
{
  for (int i = 0; i < n; i++) // histogram
    {
      int table[1000];
      int small[3];
      table[key[i]] = i;
      table[999 - key[i]] = key[i];
      small[key[i] % 3] = table[key[i]];
      result[i] = small[key[i] % 3] + table[999 - key[i]];
      count[table[key[i]] % 4]++;
    }
}

/* Call it on N rows, of which some are empty, and one is far longer than the
   MEAN of the others.  */
static void
call_sparse_rows (int n, int mean)
{
  K[0][0] = 0;
  for (int row = 0; row < n; row++)
    K[0][row + 1] = K[0][row] + (row == 1 ? 70 : row % 3 * mean);
  SUMMED (sparse_rows (n, K[0][n], K[0], K[1], F[0], F[1], F[2], B[0]));
}

#define PRODUCT(n, m, p)                                                       \
  EXACT (product (n, m, p, (void *)F[0], (void *)F[1], (void *)F[2]))

static void
make_calls (int length, int n, int m, int p)
{
  SUMMED (column_totals (m, n, (void *)F[0], F[1], K[0]));
  EXACT (whole_loops (length == 4099 ? 131 : n, B[0], B[1], B[2]));
  call_sparse_rows (n, p);
  EXACT (large_private (length, K[0], K[1], K[2]));
  if (length == 257)
    {
      EXACT (two_products (17, 17, (void *)D[0], (void *)D[1], (void *)D[2]));
      SUMMED (scatter (length, 0x1p-140f, K[0], F[0], F[1], D[0]));
    }

  /* Oclgrind leaves this size out.  */
  if (length < 4099)
    return;
  PRODUCT (17, 17, 17);
  PRODUCT (64, 65, 24);
  PRODUCT (129, 127, 23);
  PRODUCT (128, 129, 32);
  PRODUCT (191, 128, 17);
  EXACT (two_products (65, 22, (void *)D[0], (void *)D[1], (void *)D[2]));
  for (int rows = 126; rows < 130; rows++)
    SUMMED (column_totals (rows, 129, (void *)F[0], F[1], K[0]));
  SUMMED (column_totals (601, 1, (void *)F[0], F[1], K[0]));
  for (int mean = 2; mean < 70; mean *= 2)
    call_sparse_rows (63 + mean / 4, mean);
  SUMMED (scatter (length, 1, K[0], F[0], F[1], D[0]));
}
