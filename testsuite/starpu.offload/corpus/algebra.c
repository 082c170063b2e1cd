/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Dense and sparse linear algebra.  */

#include "../aux/compare.h"

OFFLOAD void
saxpy (int n, float a, const float x[n], float y[n])
{
  for (int i = 0; i < n; i++) // parallel
    y[i] += a * x[i];
}

OFFLOAD void
strided_swap (int n, int step, double x[n * step], double y[n])
{
  for (int i = 0; i < n; i++) // parallel
    {
      double kept = x[i * step];
      x[i * step] = y[i];
      y[i] = kept;
    }
}

OFFLOAD void
dot (size_t n, const double x[n], const double y[n], double result[1])
{
  double sum = 0;
  for (size_t i = 0; i < n; i++) // reduction
    sum += x[i] * y[i];
  *result = sum;
}

OFFLOAD void
normalize (int n, float x[n])
{
  float largest = 0;
  for (int i = 0; i < n; i++) // reduction
    if (fabsf (x[i]) > largest)
      largest = fabsf (x[i]);
  if (largest == 0)
    return;
  for (int i = 0; i < n; i++) // parallel
    x[i] /= largest;
}

OFFLOAD void
gemv (int n, int m, const float A[n][m], const float x[m], OUTPUT float y[n])
{
  for (int i = 0; i < n; i++) // parallel
    {
      float sum = 0;
      for (int j = 0; j < m; j++)
        sum += A[i][j] * x[j];
      y[i] = sum;
    }
}

OFFLOAD void
transposed_gemv (int n, int m, const double A[n * m], const double x[n],
                 double y[m])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) // independent
      y[j] += A[i * m + j] * x[i];
}

OFFLOAD void
rank_one_update (int n, int m, const double x[n], const double y[m],
                 double A[n][m])
{
  for (int i = 0; i < n; i++)   // parallel
    for (int j = 0; j < m; j++) // parallel
      A[i][j] += x[i] * y[j];
}

OFFLOAD void
gemm (int n, int m, int p, double alpha, double beta, const double A[n][p],
      const double B[p][m], double C[n][m])
{
  int i, j, k;
  for (i = 0; i < n; i++) // parallel
    {
      for (j = 0; j < m; j++) // independent
        C[i][j] *= beta;
      for (k = 0; k < p; k++)
        for (j = 0; j < m; j++) // independent
          C[i][j] += alpha * A[i][k] * B[k][j];
    }
}

OFFLOAD void
lower_gram (int n, int m, const float A[n * m], float C[n * n])
{
  for (int i = 0; i < n; i++)    // parallel
    for (int j = 0; j <= i; j++) // independent
      for (int k = 0; k < m; k++)
        C[i * n + j] += A[i * m + k] * A[j * m + k];
}

static void
multiply (int n, int m, int p, const double *left, const double *right,
          double *product)
{
  for (int i = 0; i < n; i++)   // parallel
    for (int j = 0; j < m; j++) // independent
      {
        product[i * m + j] = 0;
        for (int k = 0; k < p; k++)
          product[i * m + j] += left[i * p + k] * right[k * m + j];
      }
}

OFFLOAD void
chained_product (int n, int m, int p, const double A[n * p],
                 const double B[p * m], const double C[m * p],
                 double AB[n * m], OUTPUT double ABC[n * p])
{
  multiply (n, m, p, A, B, AB);
  multiply (n, p, m, AB, C, ABC);
}

OFFLOAD void
covariance (int n, int m, double samples[m][n], double mean[n],
            double result[n][n])
{
  for (int v = 0; v < n; v++) // parallel
    {
      double total = 0;
      for (int s = 0; s < m; s++)
        total += samples[s][v];
      mean[v] = total / (m + 1);
    }
  for (int s = 0; s < m; s++)   // parallel
    for (int v = 0; v < n; v++) // independent
      samples[s][v] -= mean[v];
  for (int v = 0; v < n; v++)   // parallel
    for (int w = v; w < n; w++) // independent
      {
        double total = 0;
        for (int s = 0; s < m; s++)
          total += samples[s][v] * samples[s][w];
        result[v][w] = result[w][v] = total / (m + 1);
      }
}

OFFLOAD void
eliminate (int n, double A[n][n])
{
  for (int i = 0; i < n; i++) // parallel
    A[i][i] += 2 * n;
  for (int k = 0; k < n; k++)       // sequential
    for (int i = k + 1; i < n; i++) // parallel
      {
        A[i][k] /= A[k][k];
        for (int j = k + 1; j < n; j++) // independent
          A[i][j] -= A[i][k] * A[k][j];
      }
}

OFFLOAD void
csr_product (int n, int stored, const int start[n + 1],
             const int column[stored], const double value[stored],
             const double x[1000], double y[n])
{
  for (int row = 0; row < n; row++) // parallel
    {
      double sum = 0;
      for (int k = start[row]; k < start[row + 1]; k++)
        sum += value[k] * x[column[k]];
      y[row] = sum;
    }
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (saxpy (length, 1.1f, F[0], F[1]));
  ANYWHERE (saxpy (length, 1.1f, F[0], F[0]));
  ANYWHERE (saxpy (length, 0.3f, F[0], F[0] + 1));
  EXACT (strided_swap (length, 3, D[0], D[1]));
  SUMMED (dot (length, D[0], D[1], D[2]));
  SUMMED (dot (length, D[0], D[0], D[2]));
  ANYWHERE (dot (length, D[0], D[1], D[0]));
  EXACT (normalize (length, F[0]));
  SUMMED (gemv (n, m, (void *)F[0], F[1], F[2]));
  SUMMED (transposed_gemv (n, m, D[0], D[1], D[2]));
  EXACT (rank_one_update (n, m, D[0], D[1], (void *)D[2]));
  ANYWHERE (rank_one_update (n, p, D[0], D[1], (void *)D[1]));
  SUMMED (gemm (n, m, p, 2, 0.5, (void *)D[0], (void *)D[1], (void *)D[2]));
  ANYWHERE (gemm (p, p, p, 1, 1, (void *)D[0], (void *)D[1], (void *)D[1]));
  SUMMED (lower_gram (n, p, F[0], F[1]));
  SUMMED (chained_product (n, m, p, D[0], D[1], D[2], D[3], D[4]));
  CLOSE (covariance (n, m, (void *)D[0], D[1], (void *)D[2]));
  CLOSE (eliminate (n % 32, (void *)D[0]));

  K[0][0] = 0;
  for (int row = 0; row < length; row++)
    K[0][row + 1] = K[0][row] + K[0][row + 1] % 4;
  SUMMED (csr_product (length, K[0][length], K[0], K[1], D[0], D[1], D[2]));
}
