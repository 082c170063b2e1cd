/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Make a problem's data, and check what a contender made of them.  */

#include "problem.h"
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  TINY_TRIPS = 10
};

/* The tasks, run at once and by the short way.  */

static void
blend (int trips, const struct cell *a, const struct cell *b,
       const struct cell *c, struct cell *out)
{
  out->value = leap (trips, a->value + b->value + c->value);
}

static void
advance (int trips, struct cell *cell)
{
  cell->value = leap (trips, cell->value);
}

static void
fill (int trips, struct cell *cell)
{
  advance (trips, cell);
}

static void
merge (int trips, const struct cell *a, const struct cell *b, struct cell *out)
{
  out->value = leap (trips, a->value + b->value);
}

static void
follow (struct cell *cell)
{
  advance (cell->trips, cell);
}

#include "cell-graphs.h"

static void
allocate (struct problem *problem, int count, size_t bytes)
{
  problem->block_count = count;
  problem->block_bytes = bytes;
  if (posix_memalign (&problem->blocks, CACHE_LINE, count * bytes) != 0)
    {
      fprintf (stderr, "cannot allocate %zu bytes\n", count * bytes);
      exit (EXIT_FAILURE);
    }
  memset (problem->blocks, 0, count * bytes);
}

static void
make_cells (struct problem *problem, int count)
{
  allocate (problem, count, sizeof (struct cell));
  struct cell *cells = problem->blocks;
  for (int i = 0; i < count; i++)
    {
      cells[i].value = (uint64_t)i * i;
      cells[i].trips = i < TINY_CALLS ? TINY_TRIPS : problem->size;
    }
}

static double *
element (const struct matrix *a, int i, int j)
{
  int n = a->tile_order;
  return tile (a, i / n, j / n) + j % n * n + i % n;
}

static int
cholesky_tasks (int tiles)
{
  return tiles * (tiles + 1) * (tiles + 2) / 6;
}

/* The factor of this matrix is a triangle of ones, with no rounding.  */
static void
make_matrix (struct problem *problem)
{
  int n = problem->size;
  int tiles = 1;
  while (cholesky_tasks (tiles) < problem->tasks)
    tiles++;

  problem->tasks = cholesky_tasks (tiles);
  allocate (problem, tiles * (tiles + 1) / 2, sizeof (double) * n * n);
  problem->matrix = (struct matrix){ tiles, n, problem->blocks };
  for (int j = 0; j < tiles * n; j++)
    for (int i = j; i < tiles * n; i++)
      *element (&problem->matrix, i, j) = j + 1;
}

static bool
is_triangle_of_ones (const struct matrix *l)
{
  int order = l->tiles * l->tile_order;
  for (int j = 0; j < order; j++)
    for (int i = j; i < order; i++)
      if (*element (l, i, j) != 1)
        return false;
  return true;
}

struct problem
make_problem (enum graph graph, int size, int tasks)
{
  struct problem problem = { .graph = graph, .size = size, .tasks = tasks };

  switch (graph)
    {
    case STENCIL:
      problem.tasks += (STENCIL_WIDTH - tasks % STENCIL_WIDTH) % STENCIL_WIDTH;
      make_cells (&problem, 2 * STENCIL_WIDTH);
      break;
    case INDEPENDENT:
      make_cells (&problem, tasks);
      break;
    case CHAIN:
      make_cells (&problem, 1);
      break;
    case TREE:
      make_cells (&problem, 2 * tasks + 1);
      break;
    case CHANGING:
      problem.tasks += TINY_CALLS;
      make_cells (&problem, problem.tasks);
      break;
    default:
      make_matrix (&problem);
    }
  return problem;
}

bool
is_solved (const struct problem *problem)
{
  if (problem->graph == CHOLESKY)
    return is_triangle_of_ones (&problem->matrix);

  struct problem expected = *problem;
  make_cells (&expected, problem->block_count);
  submit_cell_graph (&expected);
  bool same = memcmp (problem->blocks, expected.blocks,
                      problem->block_count * problem->block_bytes)
              == 0;
  free (expected.blocks);
  return same;
}
