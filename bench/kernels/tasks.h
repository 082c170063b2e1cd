/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kernels that are timed: plain C, with no tuning for any device.  */

#ifndef BENCH_KERNELS_TASKS_H
#define BENCH_KERNELS_TASKS_H

#include <math.h>

#define OFFLOADED __attribute__ ((task, offload)) static void

OFFLOADED
saxpy (int n, float a, const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

static inline float
normal_below (float x)
{
  return .5F * erfcf (-.70710678F * x);
}

OFFLOADED
black_scholes (int n, float rate, float volatility, const float spot[n],
               const float strike[n], const float years[n], float call[n])
{
  for (int i = 0; i < n; i++)
    {
      float spread = volatility * sqrtf (years[i]);
      float d = (logf (spot[i] / strike[i]) + rate * years[i]) / spread
                + .5F * spread;
      float discounted = strike[i] * expf (-rate * years[i]);
      call[i]
          = spot[i] * normal_below (d) - discounted * normal_below (d - spread);
    }
}

OFFLOADED
sum (int n, const float x[n], float result[1])
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  result[0] = total;
}

OFFLOADED
dot (int n, const float x[n], const float y[n], float result[1])
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += x[i] * y[i];
  result[0] = total;
}

OFFLOADED
histogram (int n, const unsigned char pixel[n], unsigned count[256])
{
  for (int level = 0; level < 256; level++)
    count[level] = 0;
  for (int i = 0; i < n; i++)
    count[pixel[i]]++;
}

OFFLOADED
gemv (int n, const float a[n][n], const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    {
      float total = 0;
      for (int j = 0; j < n; j++)
        total += a[i][j] * x[j];
      y[i] = total;
    }
}

OFFLOADED
gemv_transposed (int n, const float a[n][n], const float x[n], float y[n])
{
  for (int j = 0; j < n; j++)
    y[j] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[j] += a[i][j] * x[i];
}

OFFLOADED
transpose (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j][i] = a[i][j];
}

OFFLOADED
jacobi_2d (int steps, int n, float u[n][n], float v[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i][j]
              = .25F * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          u[i][j]
              = .25F * (v[i - 1][j] + v[i + 1][j] + v[i][j - 1] + v[i][j + 1]);
    }
}

OFFLOADED
heat_3d (int n, double rate, const double u[n][n][n], double next[n][n][n])
{
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        {
          double around = u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x]
                          + u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1];
          next[z][y][x] = u[z][y][x] + rate * (around - 6 * u[z][y][x]);
        }
}

OFFLOADED
convolution (int n, const float image[n][n], const float weight[5][5],
             float result[n][n])
{
  for (int y = 2; y < n - 2; y++)
    for (int x = 2; x < n - 2; x++)
      {
        float total = 0;
        for (int dy = 0; dy < 5; dy++)
          for (int dx = 0; dx < 5; dx++)
            total += weight[dy][dx] * image[y + dy - 2][x + dx - 2];
        result[y][x] = total;
      }
}

/* In the order that suits a CPU best.  */
OFFLOADED
sgemm (int n, const float a[n][n], const float b[n][n], float c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}

/* In the textbook's order.  */
OFFLOADED
dgemm (int n, const double a[n][n], const double b[n][n], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double total = 0;
        for (int k = 0; k < n; k++)
          total += a[i][k] * b[k][j];
        c[i][j] = total;
      }
}

/* B = Q' A Q, by way of AQ.  */
OFFLOADED
chained_product (int n, const float a[n][n], const float q[n][n],
                 float aq[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      aq[i][j] = b[i][j] = 0;
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        aq[i][j] += a[i][k] * q[k][j];
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i][j] += q[k][i] * aq[k][j];
}

/* An implicit step of diffusion, in alternating directions: solve a
   tridiagonal system along each row, and then along each column.  */
OFFLOADED
adi (int n, float r, float u[n][n], float factor[n][n])
{
  for (int i = 0; i < n; i++)
    {
      factor[i][0] = 0;
      for (int j = 1; j < n - 1; j++)
        {
          float pivot = 1 / (1 + 2 * r - r * factor[i][j - 1]);
          factor[i][j] = r * pivot;
          u[i][j] = (u[i][j] + r * u[i][j - 1]) * pivot;
        }
      for (int j = n - 2; j > 0; j--)
        u[i][j] += factor[i][j] * u[i][j + 1];
    }

  for (int j = 0; j < n; j++)
    factor[0][j] = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < n; j++)
      {
        float pivot = 1 / (1 + 2 * r - r * factor[i - 1][j]);
        factor[i][j] = r * pivot;
        u[i][j] = (u[i][j] + r * u[i - 1][j]) * pivot;
      }
  for (int i = n - 2; i > 0; i--)
    for (int j = 0; j < n; j++)
      u[i][j] += factor[i][j] * u[i + 1][j];
}

OFFLOADED
n_body (int n, const float position[n][3], const float mass[n],
        float acceleration[n][3])
{
  for (int i = 0; i < n; i++)
    {
      float ax = 0;
      float ay = 0;
      float az = 0;
      for (int j = 0; j < n; j++)
        {
          float dx = position[j][0] - position[i][0];
          float dy = position[j][1] - position[i][1];
          float dz = position[j][2] - position[i][2];
          float square = dx * dx + dy * dy + dz * dz + .01F;
          float pull = mass[j] / (square * sqrtf (square));
          ax += pull * dx;
          ay += pull * dy;
          az += pull * dz;
        }
      acceleration[i][0] = ax;
      acceleration[i][1] = ay;
      acceleration[i][2] = az;
    }
}

#endif
