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

/* Run FACTORISE on a positive definite matrix of the size that the command
   line gives, print the time and the residual, and return an exit status.  */
int time_and_check (void (*factorise) (const struct matrix *), int argc,
                    char **argv);

#endif
