/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "matrix.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum
{
  DEFAULT_ORDER = 4096,
  DEFAULT_TILE_ORDER = 256,
  MAX_ORDER = 1 << 20,
  CACHE_LINE = 64
};

static void *
allocate (size_t bytes)
{
  void *memory;
  if (posix_memalign (&memory, CACHE_LINE, bytes) != 0)
    {
      fprintf (stderr, "cholesky: cannot allocate %zu bytes\n", bytes);
      exit (EXIT_FAILURE);
    }
  return memory;
}

/* Return a number in [-0.5, 0.5) that depends only on SEED.  */
static double
noise (uint64_t seed)
{
  seed *= 0x9e3779b97f4a7c15;
  seed = (seed ^ (seed >> 32)) * 0xd6e8feb86659fd93;
  return (double)(seed >> 11) * 0x1p-53 - 0.5;
}

/* The diagonal dominates, so the matrix is positive definite; being a formula,
   it need not be stored for the check.  */
double
original_element (int order, int i, int j)
{
  return noise ((uint64_t)i * order + j) + (i == j ? order : 0);
}

static double *
element (const struct matrix *a, int i, int j)
{
  int n = a->tile_order;
  return tile (a, i / n, j / n) + (size_t)(j % n) * n + i % n;
}

/* Return |A x - L L' x| / |A x| for a random x, which takes quadratic time
   where forming L L' would take as long as the factorisation.  */
static double
residual (const struct matrix *l, int order)
{
  struct
  {
    double x, ax, llx;
  } *row = allocate (order * sizeof *row);

  for (int i = 0; i < order; i++)
    {
      row[i].x = noise (~(uint64_t)i);
      row[i].ax = row[i].llx = 0;
    }

  for (int j = 0; j < order; j++)
    {
      double column_times_x = 0;
      for (int i = j; i < order; i++)
        {
          double a = original_element (order, i, j);
          row[i].ax += a * row[j].x;
          if (i != j)
            row[j].ax += a * row[i].x;
          column_times_x += *element (l, i, j) * row[i].x;
        }
      for (int i = j; i < order; i++)
        row[i].llx += *element (l, i, j) * column_times_x;
    }

  double error = 0;
  double norm = 0;
  for (int i = 0; i < order; i++)
    {
      error = hypot (error, row[i].ax - row[i].llx);
      norm = hypot (norm, row[i].ax);
    }
  free (row);
  return error / norm;
}

void
fill_tile (int order, int n, int row, int column, double *a)
{
  for (int j = column * n; j < (column + 1) * n; j++)
    for (int i = row * n; i < (row + 1) * n; i++)
      *a++ = i < j ? 0 : original_element (order, i, j);
}

double
wall_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Return the order that TEXT spells, or 0.  */
static int
parse_order (const char *text)
{
  char *end;
  long order = strtol (text, &end, 10);
  return *end == '\0' && order > 0 && order <= MAX_ORDER ? (int)order : 0;
}

struct matrix
allocate_matrix (int argc, char **argv)
{
  int order = argc > 1 ? parse_order (argv[1]) : DEFAULT_ORDER;
  int tile_order = argc > 2 ? parse_order (argv[2]) : DEFAULT_TILE_ORDER;
  if (argc > 3 || order == 0 || tile_order == 0 || order % tile_order != 0)
    {
      fprintf (stderr,
               "Usage: %s [ORDER [TILE-ORDER]]\n"
               "ORDER (%d) must be a multiple of TILE-ORDER (%d).\n",
               argv[0], DEFAULT_ORDER, DEFAULT_TILE_ORDER);
      exit (EXIT_FAILURE);
    }

  /* The parallelism is between tiles, not within them.  */
  openblas_set_num_threads (1);

  size_t count = (size_t)order * (order + tile_order) / 2;
  return (struct matrix){ order / tile_order, tile_order,
                          allocate (count * sizeof (double)) };
}

int
report_factorisation (int order, double elapsed, double error)
{
  int correct = error <= 4 * order * DBL_EPSILON;
  printf ("%.4f s, %.1f GFLOP/s, residual %.1e (%s)\n", elapsed,
          1e-9 * order * order * order / 3 / elapsed, error,
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
time_and_check_in (const struct matrix *a,
                   void (*factorise) (const struct matrix *))
{
  int order = order_of (a);
  for (int i = 0; i < a->tiles; i++)
    for (int j = 0; j <= i; j++)
      fill_tile (order, a->tile_order, i, j, tile (a, i, j));

  double start = wall_seconds ();
  factorise (a);
  double elapsed = wall_seconds () - start;
  return report_factorisation (order, elapsed, residual (a, order));
}

int
time_and_check (void (*factorise) (const struct matrix *), int argc,
                char **argv)
{
  struct matrix a = allocate_matrix (argc, argv);
  int status = time_and_check_in (&a, factorise);
  free (a.elements);
  return status;
}
