/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Conjugate gradients on a sparse matrix, in blocks of rows.  Scalars go from
   task to task as buffers of one element.  The host waits only for the one
   that its convergence test reads, while the vectors' tasks run on.

   Usage: conjugate-gradient [GRID-SIDE [BLOCKS]]  */

#include "../arguments.h"
#include "poisson.h"

#include <math.h>

#define OUTPUT __attribute__ ((output))
#define SUM __attribute__ ((reduction ("+")))

static const double tolerance = 1e-10;

__attribute__ ((task)) static void
multiply (int rows, int entries, int width, const int starts[rows + 1],
          const int columns[entries], const double values[entries],
          const double x[width], OUTPUT double y[rows])
{
  for (int i = 0; i < rows; i++)
    {
      double sum = 0;
      for (int k = starts[i]; k < starts[i + 1]; k++)
        sum += values[k] * x[columns[k]];
      y[i] = sum;
    }
}

__attribute__ ((task)) static void
dot (int n, const double x[n], const double y[n], SUM double total[1])
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  total[0] += sum;
}

__attribute__ ((task)) static void
add_multiple (int n, double sign, const double alpha[1], const double x[n],
              double y[n])
{
  for (int i = 0; i < n; i++)
    y[i] += sign * alpha[0] * x[i];
}

__attribute__ ((task)) static void
turn (int n, const double beta[1], const double r[n], double p[n])
{
  for (int i = 0; i < n; i++)
    p[i] = r[i] + beta[0] * p[i];
}

/* This and the next clear the sum that they use, for the next iteration.  */
__attribute__ ((task)) static void
find_alpha (const double rho[1], double curvature[1], OUTPUT double alpha[1])
{
  alpha[0] = rho[0] / curvature[0];
  curvature[0] = 0;
}

__attribute__ ((task)) static void
find_beta (double rho[1], double next_rho[1], OUTPUT double beta[1],
           OUTPUT double residual[1])
{
  beta[0] = next_rho[0] / rho[0];
  residual[0] = sqrt (next_rho[0]);
  rho[0] = next_rho[0];
  next_rho[0] = 0;
}

/* Solve A X = R, where X starts as 0 and R ends as the residual.  Return the
   number of iterations.  */
static int
solve (int order, int blocks, const struct block a[], double *x, double *r)
{
  const struct block *end = a + blocks;
  double *p = zeros (order, sizeof *p);
  double *q = zeros (order, sizeof *q);
  double rho = 0, next_rho = 0, curvature = 0, alpha, beta;

  for (int i = 0; i < order; i++)
    {
      p[i] = r[i];
      rho += r[i] * r[i];
    }

  double residual = sqrt (rho);
  double goal = tolerance * residual;
  int iterations = 0;
  for (; residual > goal && iterations < 2 * order; iterations++)
    {
      for (const struct block *b = a; b < end; b++)
        {
          int i = b->first_row;
          multiply (b->rows, b->starts[b->rows], b->width, b->starts,
                    b->columns, b->values, &p[b->first_column], &q[i]);
          dot (b->rows, &p[i], &q[i], &curvature);
        }
      find_alpha (&rho, &curvature, &alpha);
      for (const struct block *b = a; b < end; b++)
        {
          int i = b->first_row;
          add_multiple (b->rows, -1, &alpha, &q[i], &r[i]);
          dot (b->rows, &r[i], &r[i], &next_rho);
        }
      find_beta (&rho, &next_rho, &beta, &residual);
      for (const struct block *b = a; b < end; b++)
        {
          int i = b->first_row;
          add_multiple (b->rows, 1, &alpha, &p[i], &x[i]);
          turn (b->rows, &beta, &r[i], &p[i]);
        }
    }

  free (p);
  free (q);
  return iterations;
}

int
main (int argc, char **argv)
{
  int side = size_argument (argc, argv, 1, 300, 10000);
  int blocks = size_argument (argc, argv, 2, 4, 1000);
  int order = side * side;
  struct block a[blocks];
  double *x = zeros (order, sizeof *x);
  double *r = zeros (order, sizeof *r);

  for (long b = 0; b < blocks; b++)
    a[b] = poisson_block (side, order * b / blocks, order * (b + 1) / blocks);
  for (int i = 0; i < order; i++)
    r[i] = right_hand_side (side, i);

  int iterations = solve (order, blocks, a, x, r);

  double squares = 0;
  for (int i = 0; i < order; i++)
    squares += pow (x[i] - known_solution (i), 2);
  double error = sqrt (squares / order);
  int correct = error < 1e-6;
  printf ("%d unknowns, %d iterations, error %.3e (%s)\n", order, iterations,
          error, correct ? "correct" : "WRONG");

  for (int b = 0; b < blocks; b++)
    free_block (&a[b]);
  free (x);
  free (r);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
