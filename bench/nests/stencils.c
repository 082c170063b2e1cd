/* Stencils with a loop over time.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

NEST
rod (int steps, int n, double u[n], double v[n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        v[i] = u[i] + 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1]);
      for (int i = 1; i < n - 1; i++)
        u[i] = v[i];
    }
}

static void
run_rod (void)
{
  const int n = 400000;
  void *data2 = doubles (n);
  void *data3 = doubles (n);
  start ();
  rod (400, n, data2, data3);
  stop ();
}

NEST
plate (int steps, int n, double a[n * n], double b[n * n])
{
  double *from = a;
  double *to = b;
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          to[i * n + j] = 0.25
                          * (from[(i - 1) * n + j] + from[(i + 1) * n + j]
                             + from[i * n + j - 1] + from[i * n + j + 1]);
      double *swapped = from;
      from = to;
      to = swapped;
    }
}

static void
run_plate (void)
{
  const int n = 1500;
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  plate (120, n, data2, data3);
  stop ();
}

NEST
cube (int steps, int n, double u[2][n][n][n])
{
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          u[(t + 1) % 2][i][j][k]
              = 0.4 * u[t % 2][i][j][k]
                + 0.1
                      * (u[t % 2][i - 1][j][k] + u[t % 2][i + 1][j][k]
                         + u[t % 2][i][j - 1][k] + u[t % 2][i][j + 1][k]
                         + u[t % 2][i][j][k - 1] + u[t % 2][i][j][k + 1]);
}

static void
run_cube (void)
{
  const int n = 130;
  void *data2 = doubles (2 * n * n * n);
  start ();
  cube (100, n, data2);
  stop ();
}

NEST
gauss_seidel (int steps, int n, double u[n][n])
{
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = (u[i - 1][j] + u[i][j - 1] + u[i + 1][j] + u[i][j + 1]
                   + 2 * u[i][j])
                  / 6;
}

static void
run_gauss_seidel (void)
{
  const int n = 1200;
  void *data2 = doubles (n * n);
  start ();
  gauss_seidel (30, n, data2);
  stop ();
}

NEST
acoustics (int steps, int m, int n, const float source[steps], float p[m][n],
           float vx[m][n], float vy[m][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int j = 0; j < n; j++)
        p[0][j] = source[t];
      for (int i = 0; i < m - 1; i++)
        for (int j = 0; j < n; j++)
          vy[i][j] -= 0.4F * (p[i + 1][j] - p[i][j]);
      for (int i = 0; i < m; i++)
        for (int j = 0; j < n - 1; j++)
          vx[i][j] -= 0.4F * (p[i][j + 1] - p[i][j]);
      for (int i = 1; i < m; i++)
        for (int j = 1; j < n; j++)
          p[i][j] -= 0.4F * (vx[i][j] - vx[i][j - 1] + vy[i][j] - vy[i - 1][j]);
    }
}

static void
run_acoustics (void)
{
  const int steps = 150, m = 1200, n = 1400;
  void *data3 = floats (steps);
  void *data4 = floats (m * n);
  void *data5 = floats (m * n);
  void *data6 = floats (m * n);
  start ();
  acoustics (steps, m, n, data3, data4, data5, data6);
  stop ();
}

NEST
relaxation (int n, double tolerance, double u[n][n], double v[n][n])
{
  double change;
  do
    {
      change = 0;
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          {
            v[i][j] = 0.2
                      * (u[i][j] + u[i - 1][j] + u[i + 1][j] + u[i][j - 1]
                         + u[i][j + 1]);
            change = fmax (change, fabs (v[i][j] - u[i][j]));
          }
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          u[i][j] = v[i][j];
    }
  while (change > tolerance);
}

static void
run_relaxation (void)
{
  const int n = 700;
  void *data2 = doubles (n * n);
  void *data3 = doubles (n * n);
  start ();
  relaxation (n, 1.5e-3, data2, data3);
  stop ();
}

NEST
life (int steps, int n, unsigned char cells[n][n], unsigned char next[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          {
            int around = -cells[i][j];
            for (int di = -1; di <= 1; di++)
              for (int dj = -1; dj <= 1; dj++)
                around += cells[i + di][j + dj];
            next[i][j] = around == 3 || (around == 2 && cells[i][j]);
          }
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          cells[i][j] = next[i][j];
    }
}

static void
run_life (void)
{
  const int n = 1500;
  void *data2 = bytes (n * n, 2);
  void *data3 = bytes (n * n, 2);
  start ();
  life (40, n, data2, data3);
  stop ();
}

const struct benchmark stencils[] = { { "rod", run_rod },
                                      { "plate", run_plate },
                                      { "cube", run_cube },
                                      { "gauss-seidel", run_gauss_seidel },
                                      { "acoustics", run_acoustics },
                                      { "relaxation", run_relaxation },
                                      { "life", run_life },
                                      { NULL, NULL } };
