/* Products of matrices and vectors.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

NEST
product (int n, const double a[n][n], const double b[n][n], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

static void
run_product (void)
{
  const int n = 900;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  product (n, data1, data2, data3);
  stop ();
}

NEST
scaled_product (int m, int n, int p, float alpha, float beta,
                const float a[m * p], const float b[p * n], float c[m * n])
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < p; k++)
          sum += a[i * p + k] * b[k * n + j];
        c[i * n + j] = alpha * sum + beta * c[i * n + j];
      }
}

static void
run_scaled_product (void)
{
  const int m = 800, n = 900, p = 1000;
  void *data5 = floats (m * p);
  void *data6 = floats (p * n);
  void *data7 = floats (m * n);
  start ();
  scaled_product (m, n, p, 1.5F, 0.5F, data5, data6, data7);
  stop ();
}

NEST
similarity (int n, const double q[n][n], double a[n][n], double t[n][n])
{
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        t[i][j] = 0;
      for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
          t[i][j] += q[k][i] * a[k][j];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double sum = 0;
        for (int k = 0; k < n; k++)
          sum += t[i][k] * q[k][j];
        a[i][j] = sum;
      }
}

static void
run_similarity (void)
{
  const int n = 700;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  similarity (n, data1, data2, data3);
  stop ();
}

NEST
rank_k_update (int n, int m, const double a[n][m], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i][j] -= a[i][k] * a[j][k];
}

static void
run_rank_k_update (void)
{
  const int n = 1000, m = 800;
  void *data2 = doubles (n * m);
  void *data3 = doubles (n * n);
  start ();
  rank_k_update (n, m, data2, data3);
  stop ();
}

NEST
triangular_product (int n, const double u[n][n], double b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        b[i][j] *= u[i][i];
        for (int k = i + 1; k < n; k++)
          b[i][j] += u[i][k] * b[k][j];
      }
}

static void
run_triangular_product (void)
{
  const int n = 900;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n * n);
  start ();
  triangular_product (n, data1, data2);
  stop ();
}

NEST
symmetric_product (int n, const double a[n][n], const double b[n][n],
                   double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double below = 0;
        for (int k = 0; k < i; k++)
          {
            below += a[i][k] * b[k][j];
            c[k][j] += a[i][k] * b[i][j];
          }
        c[i][j] += below + a[i][i] * b[i][j];
      }
}

static void
run_symmetric_product (void)
{
  const int n = 700;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  symmetric_product (n, data1, data2, data3);
  stop ();
}

NEST
change_of_basis (int p, int q, int n, double field[p][q][n],
                 const double basis[n][n], double row[n])
{
  for (int x = 0; x < p; x++)
    for (int y = 0; y < q; y++)
      {
        for (int j = 0; j < n; j++)
          {
            row[j] = 0;
            for (int k = 0; k < n; k++)
              row[j] += field[x][y][k] * basis[k][j];
          }
        for (int j = 0; j < n; j++)
          field[x][y][j] = row[j];
      }
}

static void
run_change_of_basis (void)
{
  const int p = 120, q = 130, n = 150;
  void *data3 = doubles (p * q * n);
  void *data4 = doubles (n * n);
  void *data5 = doubles (n);
  start ();
  change_of_basis (p, q, n, data3, data4, data5);
  stop ();
}

NEST
matrix_vector (int n, const double a[n][n], const double x[n], double y[n])
{
  for (int i = 0; i < n; i++)
    {
      y[i] = 0;
      for (int j = 0; j < n; j++)
        y[i] += a[i][j] * x[j];
    }
}

static void
run_matrix_vector (void)
{
  const int n = 4000;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n);
  void *data3 = doubles (n);
  start ();
  matrix_vector (n, data1, data2, data3);
  stop ();
}

NEST
gradient (int m, int n, const double a[m][n], const double x[n],
          const double b[m], double g[n])
{
  for (int j = 0; j < n; j++)
    g[j] = 0;
  for (int i = 0; i < m; i++)
    {
      double residual = -b[i];
      for (int j = 0; j < n; j++)
        residual += a[i][j] * x[j];
      for (int j = 0; j < n; j++)
        g[j] += a[i][j] * residual;
    }
}

static void
run_gradient (void)
{
  const int m = 5000, n = 2000;
  void *data2 = doubles (m * n);
  void *data3 = doubles (n);
  void *data4 = doubles (m);
  void *data5 = doubles (n);
  start ();
  gradient (m, n, data2, data3, data4, data5);
  stop ();
}

NEST
rank_one_step (int n, double a[n][n], const double u[n], const double v[n],
               double y[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += u[i] * v[j];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[i][j] * u[i];
}

static void
run_rank_one_step (void)
{
  const int n = 2000;
  void *data1 = doubles (n * n);
  void *data2 = doubles (n);
  void *data3 = doubles (n);
  void *data4 = doubles (n);
  start ();
  rank_one_step (n, data1, data2, data3, data4);
  stop ();
}

NEST
transpose (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j][i] = a[i][j];
}

static void
run_transpose (void)
{
  const int n = 4000;
  void *data1 = floats (n * n);
  void *data2 = floats (n * n);
  start ();
  transpose (n, data1, data2);
  stop ();
}

const struct benchmark algebra[]
    = { { "product", run_product },
        { "scaled-product", run_scaled_product },
        { "similarity", run_similarity },
        { "rank-k-update", run_rank_k_update },
        { "triangular-product", run_triangular_product },
        { "symmetric-product", run_symmetric_product },
        { "change-of-basis", run_change_of_basis },
        { "matrix-vector", run_matrix_vector },
        { "gradient", run_gradient },
        { "rank-one-step", run_rank_one_step },
        { "transpose", run_transpose },
        { NULL, NULL } };
