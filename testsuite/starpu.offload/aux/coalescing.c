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

OFFLOADED
sparse_product (int n, const int start[n + 1], const float value[n * n],
                float y[n])
{
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += value[k];
}

OFFLOADED
sum (int n, const float a[n], float result[1])
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  result[0] = total;
}

OFFLOADED
pairs (int n, const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += 1 / (x[i] - x[j]);
}

OFFLOADED
recurrences (int n, float a[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] *= a[i][j - 1] + 1;
}

OFFLOADED
product (int n, const float a[n][n], float b[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        b[i][j] += a[i][k] * a[k][j];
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
  N = 512,
  LARGE = 2048
};

static float a[LARGE * LARGE], b[LARGE * LARGE], x[LARGE], y[LARGE];
static int start[N + 1];

/* Call the FUNCTION of record-accesses.cc, once TASK has run.  */
static void
report (const char *function, const char *task)
{
#pragma starpu wait
  void *kernels = dlopen (getenv ("CUDA_DOUBLE_KERNELS"), RTLD_NOW);
  void (*print) (const char *) = dlsym (kernels, function);
  print (task);
}

#define RUN(task, ...) task (N, __VA_ARGS__), report ("print_accesses", #task)
#define COUNT(task, n, ...)                                                    \
  task (n, __VA_ARGS__), report ("print_grids", #task "-" #n)

int
main (void)
{
  void *from = a;
  void *to = b;
  for (int i = 0; i <= N; i++)
    start[i] = 40 * i;

  RUN (row_major_map, from, to);
  RUN (column_major_map, from, to);
  RUN (transpose, from, to);
  RUN (gemv, from, x, y);
  RUN (gemv_transposed, from, x, y);
  RUN (deep_map, from, to);
  RUN (sparse_product, start, from, y);
  RUN (diagonal, from, to);

  report ("count_grids", "");
  COUNT (sum, 4000000, from, y);
  COUNT (gemv_transposed, 2048, from, x, y);
  COUNT (pairs, 2048, x, y);
  COUNT (recurrences, 2048, to);
  COUNT (product, 1024, from, to);
  COUNT (product, 2048, from, to);
}
