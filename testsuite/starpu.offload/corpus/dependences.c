/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops that only look parallel.  Most stand beside one that is, so that
   the device has to keep their order.  */

#include "../aux/compare.h"

OFFLOAD void
gauss_seidel (int n, int m, double u[n][m])
{
  for (int i = 1; i < n - 1; i++)   // sequential
    for (int j = 1; j < m - 1; j++) // sequential
      u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
}

OFFLOAD void
prefix_sums (int n, const int x[n], int sums[n])
{
  for (int i = 0; i < n; i++) // parallel
    sums[i] = x[i] % 10;
  for (int i = 1; i < n; i++) // sequential
    sums[i] += sums[i - 1];
}

OFFLOAD void
running_totals (int n, int m, float x[n][m])
{
  for (int i = 0; i < n; i++) // parallel
    {
      float total = 0;
      for (int j = 0; j < m; j++) // sequential
        x[i][j] = total += x[i][j];
    }
}

OFFLOAD void
shift_rows (int n, int m, int x[n * m])
{
  for (int i = 0; i < n; i++)       // parallel
    for (int j = 0; j < m - 1; j++) // sequential
      x[i * m + j] = x[i * m + j + 1];
}

OFFLOAD void
colliding_scatter (int n, int index[n], int last[50])
{
  for (int i = 0; i < n; i++) // parallel
    index[i] %= 50;
  for (int i = 0; i < n; i++) // sequential
    last[index[i]] = i;
}

OFFLOAD void
compact (int n, float x[n], float kept[n], int count[1])
{
  int out = 0;
  for (int i = 0; i < n; i++) // parallel
    x[i] -= 0.1f;
  for (int i = 0; i < n; i++) // sequential
    if (x[i] > 0)
      kept[out++] = x[i];
  *count = out;
}

OFFLOAD void
clear_until_large (int n, int x[n], int stop[1])
{
  int i;
  for (i = 0; i < n; i++) // parallel
    x[i] += i;
  for (i = 0; i < n; i++) // sequential
    {
      if (x[i] > 1100)
        break;
      x[i] = 0;
    }
  *stop = i;
}

/* Rows overlap when WIDTH is more than PITCH.  */
OFFLOAD void
pitched_rows (int n, int width, int pitch, unsigned x[n * pitch + width])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < width; j++) // independent
      x[i * pitch + j] = x[i * pitch + j] * 3 + i;
}

OFFLOAD void
copy_from_offset (int n, int offset, int x[n + offset], int y[n])
{
  for (int i = 0; i < n; i++) // parallel
    y[i]++;
  for (int i = 0; i < n; i++)
    x[i + offset] = x[i] + 1;
}

OFFLOAD void
shortest_paths (int n, int distance[n][n], int through[n])
{
  for (int k = 0; k < n; k++) // sequential
    {
      for (int j = 0; j < n; j++) // parallel
        through[j] = distance[k][j];
      for (int i = 0; i < n; i++) // parallel
        for (int j = 0; j < n; j++)
          if (distance[i][k] + through[j] < distance[i][j])
            distance[i][j] = distance[i][k] + through[j];
    }
}

/* Only distribution frees the second statement.  */
OFFLOAD void
half_recurrence (int n, double x[n], double y[n])
{
  for (int i = 1; i < n; i++) // parallel
    {
      x[i] = x[i - 1] / 2 + x[i];
      y[i] = y[i] * x[i];
    }
}

OFFLOAD void
mirror (int n, const double x[n], double m[40][40])
{
  for (int i = 0; i < 39; i++) // parallel
    {
      m[i][i] = 1;
      for (int j = i + 1; j < 40; j++) // parallel
        m[j][i] = m[i][j] = i < n ? x[i] + j : 0;
    }
}

OFFLOAD void
rotate_rows (int n, int m, double a[n][m], double row[m])
{
  for (int i = 0; i < n; i++) // parallel
    {
      for (int j = 0; j < m; j++)
        row[j] = a[i][m - 1 - j];
      for (int j = 0; j < m; j++)
        a[i][j] += row[j];
    }
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (gauss_seidel (n, m, (void *)D[0]));
  EXACT (prefix_sums (length, K[0], K[1]));
  ANYWHERE (prefix_sums (length, K[0], K[0]));
  EXACT (running_totals (n, m, (void *)F[0]));
  EXACT (shift_rows (n, m, K[0]));
  EXACT (colliding_scatter (length, K[0], K[1]));
  EXACT (compact (length, F[0], F[1], K[0]));
  ANYWHERE (compact (length, F[0], F[0], K[0]));
  EXACT (clear_until_large (length, K[0], K[1]));
  EXACT (pitched_rows (n, m, m + p, B[0]));
  ANYWHERE (pitched_rows (n, m, m / 2, B[0]));
  ANYWHERE (pitched_rows (n, m, 0, B[0]));
  ANYWHERE (copy_from_offset (length, p, K[0], K[1]));
  ANYWHERE (copy_from_offset (length, length, K[0], K[1]));
  EXACT (shortest_paths (n % 32, (void *)K[0], K[1]));
  EXACT (mirror (n, D[0], (void *)D[1]));
  EXACT (rotate_rows (n, m, (void *)D[0], D[1]));
  EXACT (half_recurrence (length, D[0], D[1]));
}
