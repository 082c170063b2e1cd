/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The loops of the graphs on cells.  The file that includes this has defined
   blend, fill, advance, merge and follow, each of which submits a task in its
   own way.  No call of fill or follow depends on another call.  */

#ifndef BENCH_GRAIN_CELL_GRAPHS_H
#define BENCH_GRAIN_CELL_GRAPHS_H

#include "problem.h"

#include <stdlib.h>

/* Two rings of cells take turns as the input.  */
static void
submit_stencil (int trips, int steps, struct cell *cells)
{
  for (int step = 0; step < steps; step++)
    {
      const struct cell *in = &cells[step % 2 * STENCIL_WIDTH];
      struct cell *out = &cells[(step + 1) % 2 * STENCIL_WIDTH];
      for (int i = 0; i < STENCIL_WIDTH; i++)
        blend (trips, &in[(i + STENCIL_WIDTH - 1) % STENCIL_WIDTH], &in[i],
               &in[(i + 1) % STENCIL_WIDTH], &out[i]);
    }
}

static void
submit_cell_graph (const struct problem *problem)
{
  struct cell *cells = problem->blocks;
  int trips = problem->size;
  int tasks = problem->tasks;

  switch (problem->graph)
    {
    case STENCIL:
      submit_stencil (trips, tasks / STENCIL_WIDTH, cells);
      break;
    case INDEPENDENT:
      for (int i = 0; i < tasks; i++)
        fill (trips, &cells[i]);
      break;
    case CHAIN:
      for (int i = 0; i < tasks; i++)
        advance (trips, cells);
      break;
    case TREE:
      /* Level by level, from the leaves up.  */
      for (int i = tasks - 1; i >= 0; i--)
        merge (trips, &cells[2 * i + 1], &cells[2 * i + 2], &cells[i]);
      break;
    case CHANGING:
      for (int i = 0; i < tasks; i++)
        follow (&cells[i]);
      break;
    default:
      abort ();
    }
}

#endif
