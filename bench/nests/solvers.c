/* Factorisations, and solvers of linear systems.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

NEST
elimination (int n, double a[n][n])
{
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++)
      {
        double factor = a[i][k] / a[k][k];
        for (int j = k + 1; j < n; j++)
          a[i][j] -= factor * a[k][j];
        a[i][k] = factor;
      }
}

static void
run_elimination (void)
{
  const int n = 1300;
  void *data1 = definite (n);
  start ();
  elimination (n, data1);
  stop ();
}

NEST
doolittle (int n, double a[n][n])
{
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < i; j++)
        {
          for (int k = 0; k < j; k++)
            a[i][j] -= a[i][k] * a[k][j];
          a[i][j] /= a[j][j];
        }
      for (int j = i; j < n; j++)
        for (int k = 0; k < i; k++)
          a[i][j] -= a[i][k] * a[k][j];
    }
}

static void
run_doolittle (void)
{
  const int n = 1100;
  void *data1 = definite (n);
  start ();
  doolittle (n, data1);
  stop ();
}

NEST
cholesky (int n, const double a[n][n], double l[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      {
        double sum = a[i][j];
        for (int k = 0; k < j; k++)
          sum -= l[i][k] * l[j][k];
        if (i == j)
          l[i][j] = sqrt (sum);
        else
          l[i][j] = sum / l[j][j];
      }
}

static void
run_cholesky (void)
{
  const int n = 1400;
  void *data1 = definite (n);
  void *data2 = doubles (n * n);
  start ();
  cholesky (n, data1, data2);
  stop ();
}

NEST
forward_substitution (int n, const double l[n][n], double x[n])
{
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < i; j++)
        x[i] -= l[i][j] * x[j];
      x[i] /= l[i][i];
    }
}

static void
run_forward_substitution (void)
{
  const int n = 4000;
  void *data1 = definite (n);
  void *data2 = doubles (n);
  start ();
  forward_substitution (n, data1, data2);
  stop ();
}

NEST
back_substitution (int n, int m, const double u[n][n], double b[n][m])
{
  for (int c = 0; c < m; c++)
    for (int i = n - 1; i >= 0; i--)
      {
        for (int k = i + 1; k < n; k++)
          b[i][c] -= u[i][k] * b[k][c];
        b[i][c] /= u[i][i];
      }
}

static void
run_back_substitution (void)
{
  const int n = 800, m = 700;
  void *data2 = definite (n);
  void *data3 = doubles (n * m);
  start ();
  back_substitution (n, m, data2, data3);
  stop ();
}

NEST
gram_schmidt (int m, int n, double q[m][n], double r[n][n])
{
  for (int k = 0; k < n; k++)
    {
      double norm = 0;
      for (int i = 0; i < m; i++)
        norm += q[i][k] * q[i][k];
      r[k][k] = sqrt (norm);
      for (int i = 0; i < m; i++)
        q[i][k] /= r[k][k];
      for (int j = k + 1; j < n; j++)
        {
          r[k][j] = 0;
          for (int i = 0; i < m; i++)
            r[k][j] += q[i][k] * q[i][j];
          for (int i = 0; i < m; i++)
            q[i][j] -= r[k][j] * q[i][k];
        }
    }
}

static void
run_gram_schmidt (void)
{
  const int m = 800, n = 600;
  void *data2 = doubles (m * n);
  void *data3 = doubles (n * n);
  start ();
  gram_schmidt (m, n, data2, data3);
  stop ();
}

NEST
conjugate_gradient (int n, int steps, const double a[n][n], double x[n],
                    double r[n], double p[n], double q[n])
{
  double rho = 0;
  for (int i = 0; i < n; i++)
    {
      x[i] = 0;
      p[i] = r[i];
      rho += r[i] * r[i];
    }
  for (int step = 0; step < steps; step++)
    {
      double curvature = 1e-100;
      for (int i = 0; i < n; i++)
        {
          double sum = 0;
          for (int j = 0; j < n; j++)
            sum += a[i][j] * p[j];
          q[i] = sum;
          curvature += p[i] * sum;
        }
      double alpha = rho / curvature;
      double next = 1e-100;
      for (int i = 0; i < n; i++)
        {
          x[i] += alpha * p[i];
          r[i] -= alpha * q[i];
          next += r[i] * r[i];
        }
      for (int i = 0; i < n; i++)
        p[i] = r[i] + next / rho * p[i];
      rho = next;
    }
}

static void
run_conjugate_gradient (void)
{
  const int n = 1500;
  void *data2 = definite (n);
  void *data3 = doubles (n);
  void *data4 = doubles (n);
  void *data5 = doubles (n);
  void *data6 = doubles (n);
  start ();
  conjugate_gradient (n, 30, data2, data3, data4, data5, data6);
  stop ();
}

NEST
levinson (int n, const double r[n], double y[n], double z[n])
{
  double error = n;
  for (int k = 0; k < n - 1; k++)
    {
      double sum = r[k + 1];
      for (int i = 0; i < k; i++)
        sum += y[i] * r[k - i];
      double reflection = -sum / error;
      for (int i = 0; i < k; i++)
        z[i] = y[i] + reflection * y[k - 1 - i];
      for (int i = 0; i < k; i++)
        y[i] = z[i];
      y[k] = reflection;
      error *= 1 - reflection * reflection;
    }
}

static void
run_levinson (void)
{
  const int n = 6000;
  void *data1 = doubles (n);
  void *data2 = doubles (n);
  void *data3 = doubles (n);
  start ();
  levinson (n, data1, data2, data3);
  stop ();
}

NEST
tridiagonal_lines (int steps, int n, double u[n][n], double c[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < n; i++)
        {
          c[i][0] = 0;
          for (int j = 1; j < n; j++)
            {
              c[i][j] = 1 / (3 - c[i][j - 1]);
              u[i][j] = (u[i][j] + u[i][j - 1]) * c[i][j];
            }
          for (int j = n - 2; j > 0; j--)
            u[i][j] += c[i][j] * u[i][j + 1];
        }
      for (int j = 0; j < n; j++)
        {
          c[0][j] = 0;
          for (int i = 1; i < n; i++)
            {
              c[i][j] = 1 / (3 - c[i - 1][j]);
              u[i][j] = (u[i][j] + u[i - 1][j]) * c[i][j];
            }
          for (int i = n - 2; i > 0; i--)
            u[i][j] += c[i][j] * u[i + 1][j];
        }
    }
}

static void
run_tridiagonal_lines (void)
{
  const int n = 1000;
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  tridiagonal_lines (20, n, data2, data3);
  stop ();
}

const struct benchmark solvers[]
    = { { "elimination", run_elimination },
        { "doolittle", run_doolittle },
        { "cholesky", run_cholesky },
        { "forward-substitution", run_forward_substitution },
        { "back-substitution", run_back_substitution },
        { "gram-schmidt", run_gram_schmidt },
        { "conjugate-gradient", run_conjugate_gradient },
        { "levinson", run_levinson },
        { "tridiagonal-lines", run_tridiagonal_lines },
        { NULL, NULL } };
