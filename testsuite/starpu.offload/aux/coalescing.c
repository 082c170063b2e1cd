/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Run tasks on the CUDA double, and print what record-accesses.cc saw.  */

#include <dlfcn.h>
#include <stdlib.h>

#define OFFLOADED __attribute__ ((task, offload)) static void

OFFLOADED
row_major_map (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i][j] = 2 * a[i][j];
}

OFFLOADED
column_major_map (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j][i] = 2 * a[j][i];
}

OFFLOADED
transpose (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j][i] = a[i][j];
}

OFFLOADED
gemv (int n, const float a[n][n], const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i][j] * x[j];
}

OFFLOADED
gemv_transposed (int n, const float a[n][n], const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j][i] * x[j];
}

OFFLOADED
deep_map (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 4; j++)
      for (int k = 0; k < n / 8; k++)
        for (int l = 0; l < n; l++)
          b[(i * 4 + j) * (n / 8) + k][l] = 2 * a[k][l];
}

/* No kernel can coalesce this.  */
OFFLOADED
diagonal (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    b[i][i] = a[i][i];
}

enum
{
  N = 512
};

static float a[N][N], b[N][N], x[N], y[N];

static void
report (const char *task)
{
#pragma starpu wait
  void *kernels = dlopen (getenv ("CUDA_DOUBLE_KERNELS"), RTLD_NOW);
  void (*print) (const char *) = dlsym (kernels, "print_accesses");
  print (task);
}

#define RUN(task, ...) task (N, __VA_ARGS__), report (#task)

int
main (void)
{
  RUN (row_major_map, a, b);
  RUN (column_major_map, a, b);
  RUN (transpose, a, b);
  RUN (gemv, a, x, y);
  RUN (gemv_transposed, a, x, y);
  RUN (deep_map, a, b);
  RUN (diagonal, a, b);
}
