/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stencils, sweeps and image filters.  */

#include "../aux/compare.h"

OFFLOAD void
jacobi_1d (int steps, int n, float u[n], float next[n])
{
  for (int t = 0; t < steps; t++) // sequential
    {
      for (int i = 1; i < n - 1; i++) // parallel
        next[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
      for (int i = 1; i < n - 1; i++) // parallel
        u[i] = next[i];
    }
}

OFFLOAD void
jacobi_2d (int steps, size_t n, size_t m, float a[n * m], float b[n * m])
{
  float *from = a, *to = b;
  while (steps--) // sequential
    {
      for (size_t i = 1; i + 1 < n; i++)   // parallel
        for (size_t j = 1; j + 1 < m; j++) // parallel
          to[i * m + j] = 0.25f * (from[i * m + j - 1] + from[i * m + j + 1]
                                   + from[(i - 1) * m + j]
                                   + from[(i + 1) * m + j]);
      float *old = from;
      from = to;
      to = old;
    }
}

OFFLOAD void
jacobi_3d (int n, int m, int p, const double u[n][m][p], double v[n][m][p])
{
  for (int i = 1; i < n - 1; i++)     // parallel
    for (int j = 1; j < m - 1; j++)   // parallel
      for (int k = 1; k < p - 1; k++) // independent
        v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k]
                      + u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]) / 6;
}

OFFLOAD void
fdtd_1d (int steps, int n, double e[n], double h[n])
{
  if (n < 2)
    return;
  for (int t = 0; t < steps; t++) // sequential
    {
      e[n / 2] += 1.0 / (t + 1);
      for (int i = 0; i < n - 1; i++) // parallel
        h[i] += 0.5 * (e[i + 1] - e[i]);
      for (int i = 1; i < n; i++) // parallel
        e[i] += 0.5 * (h[i] - h[i - 1]);
    }
}

OFFLOAD void
fdtd_2d (int steps, int n, int m, float ez[n][m], float hx[n][m],
         float hy[n][m])
{
  int t, x, y;
  for (t = 0; t < steps; t++) // sequential
    {
      for (x = 0; x < n - 1; x++)   // parallel
        for (y = 0; y < m - 1; y++) // parallel
          {
            hx[x][y] -= 0.3 * (ez[x][y + 1] - ez[x][y]);
            hy[x][y] += 0.3 * (ez[x + 1][y] - ez[x][y]);
          }
      for (x = 1; x < n; x++)   // parallel
        for (y = 1; y < m; y++) // parallel
          ez[x][y] += 0.3f * (hy[x][y] - hy[x - 1][y] - hx[x][y] + hx[x][y - 1]);
    }
}

#define AT(x, y, z) (((x) * m + (y)) * p + (z))

OFFLOAD void
fdtd_3d_curl (int n, int m, int p, const float ey[n * m * p],
              const float ez[n * m * p], float hx[n * m * p])
{
  for (int x = 0; x < n; x++)         // parallel
    for (int y = 0; y < m - 1; y++)   // parallel
      for (int z = 0; z < p - 1; z++) // independent
        hx[AT (x, y, z)] += 0.4f * (ey[AT (x, y, z + 1)] - ey[AT (x, y, z)]
                                    - ez[AT (x, y + 1, z)] + ez[AT (x, y, z)]);
}

OFFLOAD void
adi_sweeps (int n, int m, double u[n][m], double c[n][m])
{
  for (int i = 0; i < n; i++) // parallel
    {
      for (int j = 1; j < m; j++) // sequential
        {
          c[i][j] = 1 / (4 - c[i][j - 1]);
          u[i][j] = (u[i][j] + u[i][j - 1]) * c[i][j];
        }
      for (int j = m - 2; j >= 0; j--) // sequential
        u[i][j] += c[i][j] * u[i][j + 1];
    }
  for (int i = 1; i < n; i++)   // sequential
    for (int j = 0; j < m; j++) // parallel
      u[i][j] = u[i][j] * 0.7 - u[i - 1][j] * c[i][j];
}

OFFLOAD void
red_black (int n, int m, float u[n][m])
{
  for (int colour = 0; colour < 2; colour++) // sequential
    for (int i = 1; i < n - 1; i++)
      for (int j = 1 + (i + colour) % 2; j < m - 1; j += 2) // independent
        u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
}

OFFLOAD void
periodic_advection (int n, const double u[n], OUTPUT double v[n])
{
  for (int i = 0; i < n; i++) // parallel
    v[i] = u[i] - 0.1 * (u[(i + 1) % n] - u[i == 0 ? n - 1 : i - 1]);
}

static inline int
clamp (int value, int low, int high)
{
  if (value < low)
    return low;
  return value > high ? high : value;
}

OFFLOAD void
convolve (int height, int width, const float image[height * width],
          const float weights[25], OUTPUT float result[height * width])
{
  for (int y = 0; y < height; y++)  // parallel
    for (int x = 0; x < width; x++) // parallel
      {
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++)
          for (int dx = -2; dx <= 2; dx++)
            sum += weights[(dy + 2) * 5 + dx + 2]
                   * image[clamp (y + dy, 0, height - 1) * width
                           + clamp (x + dx, 0, width - 1)];
        result[y * width + x] = sum;
      }
}

static const int sobel_weights[3][3] = { { -1, 0, 1 }, { -2, 0, 2 }, { -1, 0, 1 } };

OFFLOAD void
sobel (int height, int width, const uint8_t image[height][width],
       uint8_t edges[height][width])
{
  for (int y = 1; y < height - 1; y++)  // parallel
    for (int x = 1; x < width - 1; x++) // parallel
      {
        int across = 0, down = 0;
        for (int a = 0; a < 3; a++)
          for (int b = 0; b < 3; b++)
            {
              across += sobel_weights[a][b] * image[y + a - 1][x + b - 1];
              down += sobel_weights[b][a] * image[y + a - 1][x + b - 1];
            }
        edges[y][x] = clamp (sqrt (across * across + down * down), 0, 255);
      }
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (jacobi_1d (3, length, F[0], F[1]));
  ANYWHERE (jacobi_1d (2, length, F[0], F[0]));
  EXACT (jacobi_2d (3, n, m, F[0], F[1]));
  ANYWHERE (jacobi_2d (2, n, m, F[0], F[0]));
  EXACT (jacobi_3d (n, m, p, (void *)D[0], (void *)D[1]));
  ANYWHERE (jacobi_3d (n, m, p, (void *)D[0], (void *)D[0]));
  EXACT (fdtd_1d (3, length, D[0], D[1]));
  EXACT (fdtd_2d (2, n, m, (void *)F[0], (void *)F[1], (void *)F[2]));
  ANYWHERE (fdtd_2d (2, n, m, (void *)F[0], (void *)F[1], (void *)F[1]));
  EXACT (fdtd_3d_curl (n, m, p, F[0], F[1], F[2]));
  EXACT (adi_sweeps (n, m, (void *)D[0], (void *)D[1]));
  EXACT (red_black (n, m, (void *)F[0]));
  EXACT (periodic_advection (length, D[0], D[1]));
  SUMMED (convolve (n, m, F[0], F[1], F[2]));
  EXACT (sobel (n, m, B[0], B[1]));
  ANYWHERE (sobel (n, m, B[0], B[0]));
}
