/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graphs as OpenMP tasks, which one thread of a team creates.  */

#include "kernels.h"
#include "problem.h"

#include "../openmp-tiles.h"

static void
blend (int trips, const struct cell *a, const struct cell *b,
       const struct cell *c, struct cell *out)
{
#pragma omp task depend(in : a[0], b[0], c[0]) depend(out : out[0])
  out->value = spin (trips, a->value + b->value + c->value);
}

static void
fill (int trips, struct cell *cell)
{
#pragma omp task
  cell->value = spin (trips, cell->value);
}

static void
advance (int trips, struct cell *cell)
{
#pragma omp task depend(inout : cell[0])
  cell->value = spin (trips, cell->value);
}

static void
merge (int trips, const struct cell *a, const struct cell *b, struct cell *out)
{
#pragma omp task depend(in : a[0], b[0]) depend(out : out[0])
  out->value = spin (trips, a->value + b->value);
}

static void
follow (struct cell *cell)
{
#pragma omp task
  cell->value = spin (cell->trips, cell->value);
}

#include "graphs.h"

void
start_runtime (const struct problem *problem)
{
  (void)problem;
  /* An empty region would be optimised away, and create no threads.  */
#pragma omp parallel
  {
#pragma omp barrier
  }
}

void
solve (const struct problem *problem)
{
#pragma omp parallel
#pragma omp single
  submit_graph (problem);
}

void
stop_runtime (const struct problem *problem)
{
  (void)problem;
}
