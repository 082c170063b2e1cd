/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A test problem for a sparse solver: Poisson's equation on a square grid.
   Nothing here is a task.  */

#ifndef POISSON_H
#define POISSON_H

#include <stdio.h>
#include <stdlib.h>

/* ROWS rows from FIRST_ROW on, in compressed sparse row form.  They touch
   WIDTH columns from FIRST_COLUMN on, and COLUMNS counts from there.  */
struct block
{
  int first_row, rows;
  int first_column, width;
  int *starts;
  int *columns;
  double *values;
};

static inline void *
zeros (size_t count, size_t size)
{
  void *memory = calloc (count, size);
  if (!memory && count > 0)
    {
      perror ("poisson");
      exit (EXIT_FAILURE);
    }
  return memory;
}

static inline void
append_entry (struct block *a, int row, int column, double value)
{
  int entry = a->starts[row - a->first_row + 1]++;
  a->columns[entry] = column - a->first_column;
  a->values[entry] = value;
}

/* Return the rows from BEGIN up to END for a grid of SIDE by SIDE points.  */
static inline struct block
poisson_block (int side, int begin, int end)
{
  int order = side * side;
  struct block a = { .first_row = begin, .rows = end - begin };

  a.first_column = begin < side ? 0 : begin - side;
  a.width = (end + side > order ? order : end + side) - a.first_column;
  a.starts = zeros (a.rows + 1, sizeof *a.starts);
  a.columns = zeros (5 * a.rows, sizeof *a.columns);
  a.values = zeros (5 * a.rows, sizeof *a.values);
  for (int row = begin; row < end; row++)
    {
      a.starts[row - begin + 1] = a.starts[row - begin];
      if (row >= side)
        append_entry (&a, row, row - side, -1);
      if (row % side > 0)
        append_entry (&a, row, row - 1, -1);
      append_entry (&a, row, row, 4);
      if (row % side < side - 1)
        append_entry (&a, row, row + 1, -1);
      if (row + side < order)
        append_entry (&a, row, row + side, -1);
    }
  return a;
}

static inline void
free_block (struct block *a)
{
  free (a->starts);
  free (a->columns);
  free (a->values);
}

/* The solution that the right-hand side is made from.  */
static inline double
known_solution (int row)
{
  return (double)(row * 37L % 101) / 100;
}

/* Computed from the grid, so that it checks the blocks too.  */
static inline double
right_hand_side (int side, int row)
{
  return 4 * known_solution (row)
         - (row >= side ? known_solution (row - side) : 0)
         - (row % side > 0 ? known_solution (row - 1) : 0)
         - (row % side < side - 1 ? known_solution (row + 1) : 0)
         - (row + side < side * side ? known_solution (row + side) : 0);
}

#endif
