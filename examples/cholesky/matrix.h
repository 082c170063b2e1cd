/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A test problem for a Cholesky factorisation.  Nothing here is a task.  */

#ifndef MATRIX_H
#define MATRIX_H

#include <stddef.h>

/* The lower triangle of TILES by TILES tiles, each contiguous and
   column-major.  */
struct matrix
{
  int tiles;
  int tile_order;
  double *elements;
};

/* Return A's tile at ROW and COLUMN, where COLUMN <= ROW.  */
static inline double *
tile (const struct matrix *a, int row, int column)
{
  size_t index = (size_t)row * (row + 1) / 2 + column;
  return a->elements + index * a->tile_order * a->tile_order;
}

static inline int
order_of (const struct matrix *a)
{
  return a->tiles * a->tile_order;
}

/* Return a matrix of the size that the command line gives, or exit.  Its
   memory is untouched.  */
struct matrix allocate_matrix (int argc, char **argv);

/* The test matrix of ORDER, for J <= I.  */
double original_element (int order, int i, int j);

/* Set A to its tile of order N at ROW and COLUMN, with zeros above the
   diagonal.  */
void fill_tile (int order, int n, int row, int column, double *a)
    __attribute__ ((untracked));

double wall_seconds (void);

/* Print the time ELAPSED and the residual ERROR; return an exit status.  */
int report_factorisation (int order, double elapsed, double error);

/* Make A positive definite and run FACTORISE on it.  Print the time and the
   residual, and return an exit status.  */
int time_and_check_in (const struct matrix *a,
                       void (*factorise) (const struct matrix *));

/* Likewise in a matrix of the size that the command line gives.  */
int time_and_check (void (*factorise) (const struct matrix *), int argc,
                    char **argv);

#endif
