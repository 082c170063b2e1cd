/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A footprint has the bytes that the body uses, and no others.  */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/order.h"

#include <stddef.h>
#include <string.h>

enum { N = 64 };

static int a[N * N], b[N * N];

struct grid
{
  int nx, ny;
  int *u, *v;
};

TASK static void
halo (const int *from, int *to, int lo, int hi)
{
  COUNT_CALL ();
  for (int i = lo; i < hi; i++)
    to[i] = from[i - 1] + from[i + 1];
}

TASK static void
between (int *first, int *last)
{
  COUNT_CALL ();
  while (first != last)
    *first++ = 1;
}

TASK static void
tile (size_t rows, size_t columns, size_t ld, int *t)
{
  COUNT_CALL ();
  for (size_t i = 0; i < rows; i++)
    memset (t + i * ld, 0, columns * sizeof *t);
}

TASK static void
triangle (int n, int ld, int *t)
{
  COUNT_CALL ();
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      t[i * ld + j]++;
}

TASK static void
box (int *x, int nx, int ny, int x0, int y0, int z0)
{
  COUNT_CALL ();
  for (int z = z0; z < z0 + 2; z++)
    for (int y = y0; y < y0 + 2; y++)
      for (int i = x0; i < x0 + 2; i++)
        x[(z * ny + y) * nx + i] = 1;
}

static int *
row_of (struct grid *g, int i)
{
  return g->v + i * (g->nx + 2);
}

TASK static void
sweep (struct grid *g, int lo, int hi)
{
  COUNT_CALL ();
  for (int i = lo; i < hi; i++)
    for (int j = 1; j <= g->nx; j++)
      row_of (g, i)[j] = g->u[i * (g->nx + 2) + j];
}

/* It changes the pointers that it goes through.  */
TASK static void
step (struct grid *g)
{
  COUNT_CALL ();
  int *old = g->u;
  g->u = g->v;
  g->v = old;
  g->u[0] = 5;
}

TASK static void
by_rows (int **rows, int lo, int hi, int n)
{
  COUNT_CALL ();
  for (int i = lo; i < hi; i++)
    for (int j = 0; j < n; j++)
      rows[i][j] = 2;
}

TASK static void
sparse (const int *start, int *values, int lo, int hi)
{
  COUNT_CALL ();
  for (int i = lo; i < hi; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      values[k] = i;
}

TASK static void
filter (const int *in, int *out, int n)
{
  COUNT_CALL ();
  for (int i = 0; i < n; i++)
    if (in[i] >= 0)
      *out++ = i;
}

TASK static void
histogram (const unsigned char *pixels, int n, int *bins)
{
  COUNT_CALL ();
  for (int i = 0; i < n; i++)
    bins[pixels[i]]++;
}

TASK static void
optional (int *x, const struct grid *settings)
{
  COUNT_CALL ();
  if (x[0] > 1000)
    x[settings->nx] = 0;
}

TASK static void
gather (const int *index, const int *from, int *to, int n, int size)
{
#pragma starpu reads from, size
  COUNT_CALL ();
  for (int i = 0; i < n; i++)
    to[i] = from[index[i]];
}

TASK static void
stated_tile (int *t, int m, int n, int ld, const int *where)
{
#pragma starpu writes t, m, strided(n, ld)
  COUNT_CALL ();
  t[where[0] * ld + where[1]] = 1;
}

TASK static void
stated_rows (int **rows, int count, int n, const int *where)
{
  for (int i = 0; i < count; i++)
    {
#pragma starpu writes rows[i], n
    }
  COUNT_CALL ();
  rows[where[0]][where[1]] = 1;
}

TASK static void
scatter (const int *index, int *to)
{
  COUNT_CALL ();
  for (int i = 0; i < 2; i++)
    to[index[i]] = 1; /* { dg-warning "write anywhere through 'to'" } */
}

static void
plain_pointers (void)
{
  halo (a, b, 10, 20);
  WRITING_RUNS (a[8], 0);
  WRITING_RUNS (a[21], 0);
  READING_RUNS (a[15], 0);
  WRITING_RUNS (b[9], 0);
  WRITING_RUNS (b[20], 0);
  WRITING_RUNS (a[20], 1);

  between (a + 4, a + 8);
  between (a + 8, a + 12);
  READING_RUNS (a[12], 0);
  READING_RUNS (a[8], 1);
  READING_RUNS (a[7], 1);

  filter (a, b, 10);
  READING_RUNS (b[10], 0);
  READING_RUNS (b[9], 1);

  unsigned char pixels[2] = { 1, 2 };
  histogram (pixels, 2, b);
  READING_RUNS (b[256], 0);
  READING_RUNS (b[255], 1);

  /* The body never reads through these pointers.  */
  optional (a, NULL);
  optional (a, (const struct grid *)(1UL << 40));
  READING_RUNS (a[0], 2);
}

static void
tiles (void)
{
  for (int j = 0; j < N; j += 8)
    tile (8, 8, N, a + j);
  READING_RUNS (a[8 * N], 0);
  READING_RUNS (a[7 * N + 17], 1);
  /* Another stride over the same bytes, and a plain range.  */
  tile (2, 2, 2 * N, a + 7);
  READING_RUNS (a[2 * N + 8], 3);
  between (a + N + 60, a + 2 * N + 1);
  READING_RUNS (a[2 * N], 2);
  READING_RUNS (a[24], 1);
#pragma starpu wait
  HAVE_RUN (3);

  triangle (8, N, a);
  READING_RUNS (a[N + 8], 0);
  READING_RUNS (a[7 * N + 7], 1);

  box (a, 8, 8, 2, 2, 2);
  READING_RUNS (a[(2 * 8 + 4) * 8 + 2], 0);
  READING_RUNS (a[(3 * 8 + 2) * 8 + 4], 0);
  READING_RUNS (a[(3 * 8 + 3) * 8 + 3], 1);
}

static void
structures (void)
{
  /* A local would be copied for the calls.  */
  static struct grid g;
  g = (struct grid){ 6, 6, a, b };
  sweep (&g, 1, 3);
  sweep (&g, 3, 5);
  HAVE_RUN (0);
  WRITING_RUNS (g.ny, 0);
  READING_RUNS (b[8 + 7], 0);
  READING_RUNS (b[3 * 8 + 1], 1);
  WRITING_RUNS (g.nx, 1);

  step (&g);
  READING_RUNS (a[0], 0);
  READING_RUNS (b[0], 1);
  /* The second's footprint waits for the first.  */
  step (&g);
  sweep (&g, 0, 1);
  HAVE_RUN (1);
  READING_RUNS (b[1], 1);

  int *rows[4] = { a + 300, a, b + 77, a + 100 };
  by_rows (rows, 0, 3, 10);
  READING_RUNS (a[100], 0);
  READING_RUNS (a[10], 0);
  READING_RUNS (b[86], 1);

  int start[] = { 0, 3, 3, 9, 12 };
  sparse (start, a, 1, 3);
  READING_RUNS (a[2], 0);
  READING_RUNS (a[9], 0);
  READING_RUNS (a[8], 1);
}

static void
statements (void)
{
  static int where[2] = { 1, 1 };
  gather (where, a, b, 2, 50);
  WRITING_RUNS (a[50], 0);
  WRITING_RUNS (a[49], 1);

  stated_tile (a, 4, 3, N, where);
  READING_RUNS (a[4], 0);
  READING_RUNS (a[3 * N], 0);
  READING_RUNS (a[2 * N + 3], 1);

  int *rows[2] = { a, b };
  stated_rows (rows, 2, 5, where);
  READING_RUNS (b[5], 0);
  READING_RUNS (a[4], 1);

  between (b, b + 1);
  scatter (where, a);
  READING_RUNS (b[N], 2);
}

int
main (void)
{
  plain_pointers ();
  tiles ();
  structures ();
  statements ();
}
