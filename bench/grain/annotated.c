/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graphs with plain annotations; without the plugin, sequential code.  */

#include "kernels.h"
#include "problem.h"

__attribute__ ((task)) static void
blend (int trips, const struct cell a[1], const struct cell b[1],
       const struct cell c[1], struct cell out[1])
{
  out->value = spin (trips, a->value + b->value + c->value);
}

__attribute__ ((task)) static void
fill (int trips, struct cell cell[1])
{
  cell->value = spin (trips, cell->value);
}

__attribute__ ((task)) static void
advance (int trips, struct cell cell[1])
{
  cell->value = spin (trips, cell->value);
}

__attribute__ ((task)) static void
merge (int trips, const struct cell a[1], const struct cell b[1],
       struct cell out[1])
{
  out->value = spin (trips, a->value + b->value);
}

__attribute__ ((task)) static void
follow (struct cell cell[1])
{
  cell->value = spin (cell->trips, cell->value);
}

__attribute__ ((task)) static void
potrf (int n, double a[n * n])
{
  tile_potrf (n, a);
}

__attribute__ ((task)) static void
trsm (int n, const double l[n * n], double a[n * n])
{
  tile_trsm (n, l, a);
}

__attribute__ ((task)) static void
syrk (int n, const double a[n * n], double c[n * n])
{
  tile_syrk (n, a, c);
}

__attribute__ ((task)) static void
gemm (int n, const double a[n * n], const double b[n * n], double c[n * n])
{
  tile_gemm (n, a, b, c);
}

#include "graphs.h"

void
start_runtime (const struct problem *problem)
{
  (void)problem;
#pragma starpu initialize
}

void
solve (const struct problem *problem)
{
  submit_graph (problem);
#pragma starpu wait
}

void
stop_runtime (const struct problem *problem)
{
  (void)problem;
#pragma starpu shutdown
}
