/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The loops of every graph, for a contender that has defined its tasks.  */

#ifndef BENCH_GRAIN_GRAPHS_H
#define BENCH_GRAIN_GRAPHS_H

#include "../cholesky-graph.h"
#include "cell-graphs.h"

static void
submit_graph (const struct problem *problem)
{
  if (problem->graph == CHOLESKY)
    submit_cholesky (&problem->matrix);
  else
    submit_cell_graph (problem);
}

#endif
